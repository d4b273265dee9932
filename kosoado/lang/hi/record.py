"""Hindi, as the engine is handed it."""

import re
from collections.abc import Iterator
from functools import partial

from kosoado.core.document import Document, Sentence, Word
from kosoado.core.prose import unmarked
from kosoado.discourse.conventions import Conventions
from kosoado.lang.hi import dialogue, edits, entities, events, lists, script
from kosoado.lang.hi.grammar import GRAMMAR
from kosoado.lang.hi.ranker import ranker
from kosoado.lang.hi.table import HindiTable
from kosoado.lang.hi.tasks import NOUNS, PRONOUNS
from kosoado.language import Language, Schooling
from kosoado.models.passages import EncoderStyle
from kosoado.output.conllu import BY_TAG
from kosoado.output.formatting import Wording
from kosoado.rules.vocabulary import Scope
from kosoado.scoring.classifier import phrase_features
from kosoado.scoring.profile import Profile

_OTHER_SCRIPTS = re.compile(f"[^{lists.LETTERS}]+")
_VALUES: dict[str, list[str]] = {"name": ["name"], "script": ["latin", "devanagari"]} | {
    name: [] for name in ("subpos", "category", "domain", "frame", "tense", "modality", "benefactive", "property")
}
_ATTRIBUTES = "animacy gender verb_gender person"


def _spelt(document: Document, sentence: Sentence, words: range) -> list[str]:
    """The encoder was pretrained on the spelling that people write, not on folded words."""
    texts = (unmarked(document.text[sentence.starts[word] : sentence.ends[word]]) for word in words)
    return ["।" if sentence.words[word].text == "।" else f" {text}" for word, text in zip(words, texts, strict=True)]


def _citation_forms(word: Word) -> list[str]:
    """The treebank's lemma of a verb is its stem, and people write the infinitive."""
    if word.pos in ("VM", "VAUX"):
        return [word.lemma, f"{word.lemma}ना"]
    return [word.lemma]


def _universal_tag(word: Word) -> str:
    return lists.UNIVERSAL_TAGS.get(word.pos, "X")


def _dependencies(sentence: Sentence) -> Iterator[tuple[int, str]]:
    for word, parent, relation in zip(sentence.words, sentence.word_parents, sentence.word_relations, strict=True):
        by_tag = BY_TAG.get(_universal_tag(word), "dep") if word.pos != "VM" else "dep"
        yield (
            parent,
            "root" if parent < 0 else lists.UNIVERSAL_RELATIONS.get(relation, "obl" if relation[0] == "k" else by_tag),
        )


_PROFILE = Profile(
    "hi",
    HindiTable,
    (PRONOUNS, NOUNS),
    partial(
        phrase_features, attributes=_ATTRIBUTES.split(), cases=["ने", "को", "से", "का"], speech_verbs="hi/speech-verbs"
    ),
    ranker,
    ("pronoun", "noun"),
    EncoderStyle(_spelt, re.compile("▁?[\u0900-\u097f]+").fullmatch, looks_ahead=True),
)
HINDI = Language(
    lambda text: len(_OTHER_SCRIPTS.sub("", text)),
    GRAMMAR,
    Scope(
        _PROFILE.roles,
        False,
        lists.dictionary_forms,
        lists.LISTS["exclusive_gazetteers"],
        lists.LISTS["overruling_gazetteers"],
        _citation_forms,
        _VALUES,
    ),
    _PROFILE,
    Conventions(
        entities.referents,
        entities.mentions_of,
        entities.names_differ,
        dialogue.guess_parties,
        agrees=entities.agrees,
        bare_name=script.bare_name,
    ),
    Wording(
        edits.edits_of,
        universal_tag=_universal_tag,
        dependencies=_dependencies,
        clauses=events.clauses_of,
        stands_alone=edits.stands_alone,
        threshold=0.8,
    ),
    # A window has few labels. A pronoun that probably refers to nothing has no likely antecedent either,
    # so a high threshold loses few right links.
    Schooling((48, 192, 48), 30, 0.3, 3000, parser_epochs=9, thresholds={"pronoun": 0.7}),
)
