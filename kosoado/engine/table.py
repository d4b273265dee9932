"""A batch of parsed documents in one language as a table, with a row for each phrase."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from kosoado.document import Document, Language, Traits
from kosoado.engine import hindi_columns
from kosoado.knowledge.base import KnowledgeBase
from kosoado.knowledge.thesaurus import is_agent, noun_key
from kosoado.rules.gazetteers import Entry

VERBAL = ("verb", "adjective", "copula")
_CLIMB = 6  # steps from a phrase up to its predicate


class Column:
    def __init__(self, codes: np.ndarray, values: list[Any]) -> None:
        self.codes, self.values = codes, values
        self._masks: dict[tuple[Hashable, ...], np.ndarray] = {}

    @classmethod
    def of(cls, values: Iterable[Hashable]) -> Column:
        listed = values if isinstance(values, tuple | list) else list(values)
        codes = {value: code for code, value in enumerate(dict.fromkeys(listed))}
        return cls(np.fromiter(map(codes.__getitem__, listed), np.int32, len(listed)), list(codes))

    def map(self, function: Callable[[Any], Any], kind: type = np.int64) -> np.ndarray:
        """`function` of each row's value, called once for each value."""
        return np.asarray(np.array([function(value) for value in self.values], kind)[self.codes])

    def isin(self, *values: Hashable) -> np.ndarray:
        if values not in self._masks:
            self._masks[values] = self.map(set(values).__contains__, bool)
        return self._masks[values]

    @cached_property
    def is_set(self) -> np.ndarray:
        return self.map(bool, bool)

    def at(self, row: int) -> Any:
        return self.values[self.codes[row]]


class Table:
    """Where a phrase has no parent, predicate or the like, that array holds -1."""

    def __init__(self, documents: Sequence[Document], lang: Language, knowledge: KnowledgeBase) -> None:
        self.documents, self.lang, self.knowledge = documents, lang, knowledge
        self.sentences = [sentence for document in documents for sentence in document.sentences]
        self.phrases = [phrase for sentence in self.sentences for phrase in sentence.phrases]
        self.traits = [phrase.shape.traits for phrase in self.phrases]
        self.rows = np.arange(len(self.phrases))
        sizes = np.array([len(sentence.phrases) for sentence in self.sentences])
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.sentence_stop = sizes.cumsum()[self.sentence]
        self.sentence_start = self.sentence_stop - sizes[self.sentence]
        self.document = np.repeat(np.arange(len(documents)), [len(each.sentences) for each in documents])[self.sentence]
        self.document_start = np.searchsorted(self.document, self.document)
        is_aside = np.array([sentence.parenthetical for sentence in self.sentences])
        self.number = (~is_aside).cumsum()[self.sentence]  # of the sentence; a parenthesis has its host's
        parents = np.array([phrase.parent for phrase in self.phrases])
        self.parent = np.where(parents < 0, -1, parents + self.sentence_start)

        distinct = Column.of(self.traits)
        self._derived: dict[Callable[[Table], Any], Any] = {}
        self._distinct = distinct.codes, dict(zip(Traits._fields, zip(*distinct.values, strict=True), strict=True))
        self._named = Column.of(zip(distinct.codes.tolist(), [phrase.name for phrase in self.phrases], strict=True))
        self._named.values[:] = [(distinct.values[code], name) for code, name in self._named.values]
        self._columns = {
            "relation": Column.of([phrase.relation for phrase in self.phrases]),
            "name": Column.of([phrase.name for phrase in self.phrases]),
        }
        for name in ("animacy", "verb_gender", "property"):
            self.set(name, np.zeros(len(self.rows), np.int32), [""])
        self.is_noun = self.flag("noun")
        self.is_verbal = self["predicate_type"].isin(*VERBAL)
        self.predicate = self._nearest_above(self.is_verbal)
        self.set("parenthetical", is_aside[self.sentence])
        self.set("first_sentence", self.number == self.number[self.document_start])
        self.set("main", (self.parent < 0) | ((self.predicate < 0) & self.is_verbal & (lang == "hi")))
        self.set("in_compound", np.array([*(not phrase.opens_bunsetsu for phrase in self.phrases[1:]), False]))
        self.set(
            "adnominal",
            self.is_verbal
            & of(self.parent, self.is_noun)
            & ~self["relation"].isin("P")
            & ~(of(self.parent, self.is_verbal) & self["punctuation"].isin("comma")),
        )
        if lang == "ja":
            self._add_japanese_columns()
        else:
            hindi_columns.add_columns(self)
        self.set("quoted", self.quotation > 0)

    def _add_japanese_columns(self) -> None:
        self.set("agent", self._named.map(lambda named: is_agent(*named), bool))
        # The conjunct after this one, which holds the particle and the dependency for both.
        self.conjunct = np.where(
            self["relation"].isin("P") & self.is_noun & of(self.parent, self.is_noun) & ~self.is_verbal, self.parent, -1
        )
        self.set("coordinated", self.has_child(self.conjunct >= 0))
        opens = self["bracket"].isin("open")
        latest_open = np.maximum.accumulate(np.where(opens, self.rows, -1))
        closes = np.maximum.accumulate(np.where(self["bracket"].isin("close"), self.rows, -1))
        is_open = (latest_open > np.append(-1, closes[:-1])) & (latest_open >= self.document_start)
        self.quotation = np.where(is_open & (self.number - self.number[latest_open] < 12), latest_open + 1, 0)

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            codes, traits = self._distinct
            column = Column.of(traits[name])
            self._columns[name] = Column(column.codes[codes], column.values)
        return self._columns[name]

    def set(self, name: str, codes: np.ndarray, values: Sequence[Any] = (False, True)) -> None:
        self._columns[name] = Column(codes.astype(np.int32), list(values))

    def derived[Derived](self, compute: Callable[[Table], Derived]) -> Derived:
        """What another module computes from the whole table, kept so that a long document's steps share it."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]

    def flag(self, name: str) -> np.ndarray:
        return self[name].is_set

    def has_child(self, mask: np.ndarray) -> np.ndarray:
        return self.count_children(mask) > 0

    def count_children(self, mask: np.ndarray) -> np.ndarray:
        return np.bincount(self.parent[mask] + 1, minlength=len(mask) + 1)[1:]

    def _nearest_above(self, mask: np.ndarray) -> np.ndarray:
        above = self.parent
        for _ in range(_CLIMB):
            above = np.where((above < 0) | mask[above], above, self.parent[above])
        return np.where(of(above, mask), above, -1)

    @cached_property
    def main_predicate(self) -> np.ndarray:
        mains = np.flatnonzero(self.flag("main"))
        by_sentence = np.full(len(self.sentences), -1)
        by_sentence[self.sentence[mains]] = mains
        return by_sentence[self.sentence]

    @cached_property
    def previous_main_predicate(self) -> np.ndarray:
        host = np.searchsorted(self.number, self.number - 1)
        return np.where(self.flag("first_sentence"), -1, self.main_predicate[host])

    @cached_property
    def previous(self) -> np.ndarray:
        return np.where(self.rows > self.sentence_start, self.rows - 1, -1)

    @cached_property
    def next(self) -> np.ndarray:
        return np.where(self.rows + 1 < self.sentence_stop, self.rows + 1, -1)

    @cached_property
    def compound_start(self) -> np.ndarray:
        return np.maximum.accumulate(np.where(of(self.previous, self.flag("in_compound")), 0, self.rows))

    @cached_property
    def last_conjunct(self) -> np.ndarray:
        last = self.rows
        for _ in range(_CLIMB * 4):
            if not (has_more := self.conjunct[last] >= 0).any():
                break
            last = np.where(has_more, self.conjunct[last], last)
        return last

    @cached_property
    def rank(self) -> np.ndarray:
        """In text order, where a parenthesis stands inside its sentence."""
        starts = [sentence.starts[phrase.start] for sentence in self.sentences for phrase in sentence.phrases]
        return np.lexsort((np.array(starts), self.document)).argsort()

    @cached_property
    def lemma(self) -> np.ndarray:
        """Equal only within a document."""
        return self.document * len(self["lemma"].values) + self["lemma"].codes

    @cached_property
    def noun_id(self) -> np.ndarray:
        id_of = self.knowledge.thesaurus.id_of
        return self._named.map(lambda named: id_of(noun_key(*named)) if named[0].noun else 0)

    @cached_property
    def frame_id(self) -> np.ndarray:
        ids = self.knowledge.case_frames.ids
        return self["frame"].map(lambda name: ids.get(name, -1))

    @cached_property
    def modified_id(self) -> np.ndarray:
        """Where the store keeps the A of "AのB" for each noun as B."""
        ids, words = self.knowledge.case_frames.ids, self.knowledge.thesaurus.words
        own = self["lemma"].map(lambda lemma: ids.get(f"{lemma}の", -1))
        return np.where(
            own >= 0, own, Column.of(self.noun_id.tolist()).map(lambda noun: ids.get(f"{words[noun]}の", -1))
        )

    @cached_property
    def letters(self) -> np.ndarray:
        """A bit for each letter of the head, to compare many at once."""
        return self["word"].map(lambda word: sum({1 << ord(letter) % 61 for letter in word}))

    @cached_property
    def is_topic(self) -> np.ndarray:
        if self.lang == "hi":
            return np.asarray(self.is_subject & of(self.predicate, self.flag("main")))
        return np.asarray(self.is_noun & self["particle"].isin("は", "とは", "も", "って"))

    @cached_property
    def is_subject(self) -> np.ndarray:
        return np.asarray(
            self.is_noun & (self["case"].isin("が") if self.lang == "ja" else self["relation"].isin("k1", "k4a"))
        )

    @cached_property
    def entries(self) -> Column:
        """Each phrase's gazetteer entries."""
        entries = self.knowledge.gazetteers.entries
        found: list[tuple[Entry, ...]] = [
            entries(self.lang, traits.word, traits.lemma) for traits, _ in self._named.values
        ]
        distinct = Column.of(found)
        return Column(distinct.codes[self._named.codes], distinct.values)

    def is_listed(self, *gazetteers: str) -> np.ndarray:
        return self.entries.map(lambda entries: any(entry.gazetteer in gazetteers for entry in entries), bool)

    @cached_property
    def determiner(self) -> np.ndarray:
        """The この, その or あの that modifies each noun."""
        found = np.full(len(self.rows) + 1, -1)
        rows = np.flatnonzero(self["pronoun"].isin("determiner"))
        found[self.parent[rows]] = rows
        return np.where(self.is_noun, found[:-1], -1)

    @cached_property
    def by_lemma(self) -> np.ndarray:
        return np.argsort(self.lemma, kind="stable")

    @cached_property
    def previous_mention(self) -> np.ndarray:
        return self.latest_same(self.is_noun)

    @cached_property
    def next_mention(self) -> np.ndarray:
        """Past the table's end where there is none."""
        found = np.full(len(self.rows) + 1, len(self.rows))
        found[self.previous_mention[self.is_noun]] = self.rows[self.is_noun]
        return found[:-1]

    @cached_property
    def earlier_mentions(self) -> np.ndarray:
        return self.by_lemma.argsort() - np.searchsorted(self.lemma[self.by_lemma], self.lemma)

    def latest_same(self, mask: np.ndarray) -> np.ndarray:
        """The nearest earlier phrase with the same lemma for which `mask` holds."""
        order = self.by_lemma
        latest = np.append(-1, np.maximum.accumulate(np.where(mask[order], self.rows, -1))[:-1])
        found = np.empty_like(order)
        found[order] = np.where((latest >= 0) & (self.lemma[order[latest]] == self.lemma[order]), order[latest], -1)
        return found


def of(others: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`mask` for each phrase's parent, predicate or the like; false where it has none."""
    return np.asarray(mask.take(others, mode="clip") & (others >= 0))
