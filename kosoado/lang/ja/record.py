"""Japanese, as the engine is handed it."""

import re
from collections.abc import Iterable
from functools import partial

from kosoado.core.document import Document
from kosoado.core.findings import Span
from kosoado.discourse.conventions import Conventions
from kosoado.knowledge.counting import Framing
from kosoado.lang.ja import edits, events, fillers, frames, letters, mentions, script, tags, treebank
from kosoado.lang.ja.grammar import GRAMMAR
from kosoado.lang.ja.lists import CASE_PARTICLES, LETTERS, LISTS
from kosoado.lang.ja.ranker import JapaneseRanker
from kosoado.lang.ja.table import JapaneseTable
from kosoado.lang.ja.tasks import ARGUMENTS, NOUNS, QUOTATIONS
from kosoado.lang.ja.tree import clause_heads
from kosoado.lang.ja.words import citation_forms
from kosoado.language import Language, Schooling
from kosoado.models.passages import EncoderStyle
from kosoado.output.formatting import Wording
from kosoado.rules.vocabulary import Scope
from kosoado.scoring.classifier import phrase_features
from kosoado.scoring.profile import Profile

_OTHER_SCRIPTS = re.compile(f"[^{LETTERS}]+")
_ATTRIBUTES = "subpos category domain frame tense modality benefactive adnominal in_compound parenthetical property"
_VALUES = {name: words.split() for name, words in LISTS["attribute_values"].items()} | {"case": sorted(CASE_PARTICLES)}


def _agrees(document: Document, pronoun: Span, name: Span) -> bool:
    """彼 and 彼ら stand only for what could be called so."""
    ours, theirs = document.traits_at(pronoun.place), document.traits_at(name.place)
    is_person = theirs.agent or bool(document.phrase_at(name.place).name)
    is_plural = bool(name.members) or theirs.number == "pl"
    return not theirs.pronoun and (ours.pronoun != "third" or (is_person and is_plural >= (ours.number == "pl")))


def _uses(subword: str) -> bool:
    """The pretrained model has Chinese subwords too, and Shift_JIS tells most of them apart."""
    letters = subword.removeprefix("▁")
    is_writable = letters.encode("cp932", "ignore").decode("cp932") == letters
    return is_writable and (len(subword) == 1 or bool(re.search("[ぁ-ー一-鿿]", letters)))


def _read_knp(lines: Iterable[str], source: str, first_line: int) -> Iterable[Document]:
    from kosoado.lang.ja.knp import read_knp  # rhoknp is slow to import

    return read_knp(lines, source, first_line)


_PROFILE = Profile(
    "ja",
    JapaneseTable,
    (ARGUMENTS, NOUNS, QUOTATIONS),
    partial(phrase_features, attributes=_ATTRIBUTES.split(), cases=[*"がをにのと"]),
    JapaneseRanker,
    ("argument", "zero", "exophoric zero", "direct", "indirect", "utterance"),
    EncoderStyle(lambda _, sentence, words: [sentence.words[word].text for word in words], _uses, reparses=True),
    has_properties=True,
    has_adjuncts=True,
    has_vectors=True,
)
JAPANESE = Language(
    lambda text: 2 * len(_OTHER_SCRIPTS.sub("", text)),  # a word has about half the letters of one in an alphabet
    GRAMMAR,
    Scope(_PROFILE.roles, has_properties=True, citation_forms=citation_forms, values=_VALUES),
    _PROFILE,
    Conventions(
        mentions=mentions.mentions_of,
        names_differ=mentions.names_differ,
        trusts_marks=True,
        side_name=mentions.side_name,
        agrees=_agrees,
        bare_name=script.bare_name,
        correspondents=letters.correspondents,
    ),
    Wording(
        edits.edits_of,
        edits.chips_of,
        tags.universal_tag,
        tags.dependencies,
        tags.knp_line,
        events.clauses_of,
        fillers.stands_alone,
        clause_heads,
        threshold=0.6,
    ),
    Schooling(widths=(64, 96, 48), parser_epochs=13, examples_of=treebank.japanese_examples),
)
FRAMING = Framing(
    GRAMMAR,
    frames.examples_of,
    frames.uses_of,
    frames.compounds_of,
    frames.labels_of,
    frames.noun_key,
    frames.is_agent,
    "の",
    _read_knp,
)
