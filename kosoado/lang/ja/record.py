"""Japanese, as the engine is handed it."""

import re
from collections.abc import Iterable
from functools import partial

from kosoado.core.document import Document
from kosoado.core.findings import Span
from kosoado.discourse.entities import Conventions
from kosoado.knowledge.counting import Framing
from kosoado.lang.ja import edits, frames, script, tags, treebank
from kosoado.lang.ja.grammar import GRAMMAR
from kosoado.lang.ja.lists import LETTERS
from kosoado.lang.ja.ranker import JapaneseRanker
from kosoado.lang.ja.table import JapaneseTable
from kosoado.lang.ja.tasks import ARGUMENTS, NOUNS
from kosoado.language import Language, Schooling
from kosoado.models.windows import WindowStyle
from kosoado.output.formatting import Wording
from kosoado.rules.vocabulary import Scope
from kosoado.scoring.classifier import phrase_features
from kosoado.scoring.profile import Profile

_OTHER_SCRIPTS = re.compile(f"[^{LETTERS}]+")
_ATTRIBUTES = "subpos category domain frame tense modality benefactive adnominal in_compound parenthetical property"


def _agrees(document: Document, pronoun: Span, name: Span) -> bool:
    """彼 and 彼ら stand only for what could be called so."""
    ours, theirs = document.traits_at(pronoun.place), document.traits_at(name.place)
    is_person = theirs.agent or bool(document.phrase_at(name.place).name)
    is_plural = bool(name.members) or theirs.number == "pl"
    return not theirs.pronoun and (ours.pronoun != "third" or (is_person and is_plural >= (ours.number == "pl")))


def _read_knp(lines: Iterable[str], source: str, first_line: int) -> Iterable[Document]:
    from kosoado.lang.ja.knp import read_knp  # rhoknp is slow to import

    return read_knp(lines, source, first_line)


_PROFILE = Profile(
    "ja",
    JapaneseTable,
    (ARGUMENTS, NOUNS),
    partial(phrase_features, attributes=_ATTRIBUTES.split(), cases=[*"がをにのと"]),
    JapaneseRanker,
    ("argument", "zero", "exophoric zero", "direct", "indirect"),
    WindowStyle(224, 40, lambda _, sentence, words: [sentence.words[word].text for word in words], reparses=True),
    has_properties=True,
    has_vectors=True,
)
JAPANESE = Language(
    lambda text: 2 * len(_OTHER_SCRIPTS.sub("", text)),  # a word has about half the letters of one in an alphabet
    GRAMMAR,
    Scope(_PROFILE.roles, has_properties=True),
    _PROFILE,
    Conventions(
        is_empty_noun=lambda traits: traits.subpos == "形式名詞",
        longer_is_fuller=True,
        agrees=_agrees,
        bare_name=script.bare_name,
    ),
    Wording(edits.edits_of, edits.chips_of, tags.universal_tag, tags.dependencies, tags.knp_line),
    Schooling(widths=(64, 96, 48), parser_epochs=13, trains_encoder=True, examples_of=treebank.japanese_examples),
)
FRAMING = Framing(GRAMMAR, frames.examples_of, frames.labels_of, frames.noun_key, frames.is_agent, "の", _read_knp)
