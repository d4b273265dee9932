"""Which Hindi nouns are one entity, and which pronouns its name can stand in for."""

from functools import lru_cache

import numpy as np

from kosoado.core.document import Document
from kosoado.core.findings import Span
from kosoado.core.text import fold
from kosoado.discourse.entities import chains_of
from kosoado.phrases.table import Table


def referents(table: Table, *_: np.ndarray) -> np.ndarray:
    """Only pronouns have links, so nouns are one by their name or their lemma."""
    first_mention = table.by_lemma[np.searchsorted(table.lemma[table.by_lemma], table.lemma)]
    entities = np.where(table.flag("name"), chains_of(len(table.rows), *table.derived(repeated_names)), first_mention)
    return np.where(table.flag("coordinated"), table.rows, entities)


def repeated_names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Hindi names, each with the latest earlier name that holds all its words: लालू after लालू प्रसाद यादव."""
    latest: dict[tuple[int, str], list[tuple[int, frozenset[str], bool]]] = {}
    links = []
    is_person = ~table["animacy"].isin("inanimate", "organisation")
    for row in np.flatnonzero(table.flag("name") & table.is_noun & ~table.flag("pronoun")).tolist():
        phrase, document = table.phrases[row], int(table.document[row])
        own = table.sentences[table.sentence[row]].words[
            phrase.start + phrase.shape.first : phrase.start + phrase.shape.head + 1
        ]
        words = frozenset(word.text for word in own)
        for earlier, theirs, both_people in reversed(latest.get((document, own[-1].text), [])[-8:]):
            # Only a person goes by part of a name: भारत is not भारत सरकार.
            if words == theirs or (words < theirs and both_people and is_person[row]):
                links.append((row, earlier))
                words = theirs
                break
        for word in words:
            latest.setdefault((document, word), []).append((row, words, bool(is_person[row])))
    anaphors, antecedents = np.array(links, np.int64).reshape(-1, 2).T
    return anaphors, antecedents


def agrees(document: Document, pronoun: Span, name: Span) -> bool:
    """The verb agrees with the pronoun, and an honoured noun cannot be told from a mistaken one."""
    ours, theirs = document.traits_at(pronoun.place), document.traits_at(name.place)
    plural = is_plural(document, name)
    differs = ours.number and plural != (ours.number == "pl") and (theirs.word != theirs.lemma or not plural)
    return not theirs.pronoun and bool(name.members or is_invariant(document, name) or not differs)


def is_plural(document: Document, noun: Span) -> bool:
    return document.traits_at(noun.place).number == "pl" or fold(noun.prose).endswith(("ों", "ओं"))


def is_invariant(document: Document, noun: Span) -> bool:
    """A word that stays as it is before a postposition is a name, whatever its tag."""
    traits = document.traits_at(noun.place)
    is_fixed = traits.word.endswith("ा") and traits.number != "pl" and traits.word in _before_postpositions(document)
    return bool(document.phrase_at(noun.place).name or traits.suffix or traits.script == "latin" or is_fixed)


@lru_cache(1)
def _before_postpositions(document: Document) -> set[str]:
    traits = (phrase.shape.traits for sentence in document.sentences for phrase in sentence.phrases)
    return {each.word for each in traits if each.noun and each.case}
