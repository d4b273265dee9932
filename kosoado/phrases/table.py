"""A batch of parsed documents in one language as a table, with a row for each phrase."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.columns import Column
from kosoado.core.document import VERBAL, Document, Phrase, Sentence, Traits
from kosoado.core.terms import PARTIES
from kosoado.core.voices import Voices
from kosoado.db.folder import is_shipped
from kosoado.knowledge.base import KnowledgeBase

_CLIMB = 6  # steps from a phrase up to its predicate


class Table:
    """Where a phrase has no parent, predicate or the like, that array holds -1.

    A language subclasses this. It defines its own columns in `define_columns`, and overrides the plain
    answers at the end. No column changes once it is defined.
    """

    def __init__(self, documents: Sequence[Document], knowledge: KnowledgeBase) -> None:
        self.documents, self.knowledge, self.lang = documents, knowledge, documents[0].lang or ""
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
        self.host = (~is_aside).cumsum()[self.sentence]  # counts sentences; a parenthesis has its host's
        parents = np.array([phrase.parent for phrase in self.phrases])
        self.parent = np.where(parents < 0, -1, parents + self.sentence_start)

        distinct = Column.of(self.traits)
        self._derived: dict[Callable[[Table], Any], Any] = {}
        self._distinct = distinct.codes, dict(zip(Traits._fields, zip(*distinct.values, strict=True), strict=True))
        named = Column.of(zip(distinct.codes.tolist(), [phrase.name for phrase in self.phrases], strict=True))
        self.named = Column(named.codes, [(distinct.values[code], name) for code, name in named.values])
        self._columns: dict[str, Column] = {}
        self.is_noun = self.flag("noun")
        self.is_verbal = self["predicate_type"].isin(*VERBAL)
        self.predicate = self._nearest_above(self.is_verbal)
        self.define("parenthetical", is_aside[self.sentence])
        self.define("first_sentence", self.host == self.host[self.document_start])
        self.define("in_compound", np.array([*(not phrase.opens_bunsetsu for phrase in self.phrases[1:]), False]))
        is_own_clause = of(self.parent, self.is_verbal) & self["punctuation"].isin("comma")
        modifies_noun = of(self.parent, self.is_noun) & ~self.parsed("relation").isin("P")
        self.define("adnominal", self.is_verbal & modifies_noun & ~is_own_clause)
        self.define_columns()
        self.define("main", self.is_main)
        self.define("coordinated", self.mask_of(self.conjunct[self.conjunct >= 0]))
        self.define("quoted", self.quotation > 0)
        self.define("in_turn", self.voices.turn >= 0)
        self.define("party", self.party, ("", *(role.label for role in PARTIES)))

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = self._listed_by_user() if name == "listed_by_user" else self.parsed(name)
        return self._columns[name]

    def parsed(self, name: str) -> Column:
        """As syntax gave it; blank if syntax knows no such thing."""
        if name in ("relation", "name"):
            return Column.of([getattr(phrase, name) for phrase in self.phrases])
        codes, traits = self._distinct
        column = Column.of(traits.get(name) or [""] * len(traits["word"]))
        return Column(column.codes[codes], column.values)

    def define(self, name: str, codes: np.ndarray, values: Sequence[Any] = (False, True)) -> None:
        assert name not in self._columns, f"{name} has been read or defined already"
        self._columns[name] = Column(codes.astype(np.intp), list(values))

    def with_column(self, name: str, column: Column) -> Self:
        """A later stage's view of the table. This one stays as it is."""
        view = copy(self)
        view._columns = self._columns | {name: column}
        return view

    def derived[Derived](self, compute: Callable[[Table], Derived]) -> Derived:
        """What another module computes from the whole table, kept so that a long document's steps share it."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]

    def flag(self, name: str) -> np.ndarray:
        return self[name].is_set

    def mask_of(self, rows: np.ndarray) -> np.ndarray:
        mask = np.zeros(len(self.rows), bool)
        mask[rows] = True
        return mask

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
    def voices(self) -> Voices:
        """Turns and quotations are numbered through the whole table."""
        return Voices.joined(self.documents)

    @cached_property
    def quotation_start(self) -> np.ndarray:
        """Each quotation's first phrase, not counting those of a quotation inside it."""
        starts = np.zeros(sum(len(document.quotations) for document in self.documents) + 1, np.int64)
        starts[self.voices.quotation[::-1]] = self.rows[::-1]
        return starts

    @cached_property
    def main_predicate(self) -> np.ndarray:
        mains = np.flatnonzero(self.flag("main"))
        by_sentence = np.full(len(self.sentences), -1)
        by_sentence[self.sentence[mains]] = mains
        return by_sentence[self.sentence]

    @cached_property
    def previous_main_predicate(self) -> np.ndarray:
        before = np.searchsorted(self.host, self.host - 1)
        return np.where(self.flag("first_sentence"), -1, self.main_predicate[before])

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
    def first_conjunct(self) -> np.ndarray:
        """Of the coordination that each phrase ends; or the phrase itself."""
        first = self.rows.copy()
        np.minimum.at(first, self.last_conjunct, self.rows)
        return first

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
    def frame_id(self) -> np.ndarray:
        ids = self.knowledge.case_frames.ids
        return self["frame"].map(lambda name: ids.get(name, -1))

    @cached_property
    def entries(self) -> Column:
        """Each phrase's gazetteer entries."""
        if (gazetteers := self.knowledge.gazetteers).own:
            return Column.of(gazetteers.of_phrase(self.lang, *each) for each in self.in_sentences())
        entries = gazetteers.entries
        distinct = Column.of([entries(self.lang, traits.word, traits.lemma) for traits, _ in self.named.values])
        return Column(distinct.codes[self.named.codes], distinct.values)

    def _listed_by_user(self) -> Column:
        is_own = self.entries.map(lambda entries: any(not is_shipped(entry.file) for entry in entries))
        return Column(is_own | self.flag("term_type"), [False, True])

    def in_sentences(self) -> Iterator[tuple[Sentence, Phrase]]:
        return ((sentence, phrase) for sentence in self.sentences for phrase in sentence.phrases)

    @cached_property
    def _spellings(self) -> Column:
        naming, forms = self.knowledge.spellings.naming, self.knowledge.scopes[self.lang].citation_forms
        return Column.of(frozenset(naming(*each, forms)) for each in self.in_sentences())

    def is_spelt(self, *words: str) -> np.ndarray:
        """As one of these words of the user's rules."""
        return self._spellings.map(lambda own: not own.isdisjoint(words), bool)

    @cached_property
    def _gazetteers(self) -> Column:
        distinct = Column.of([frozenset(entry.gazetteer for entry in entries) for entries in self.entries.values])
        return Column(distinct.codes[self.entries.codes], distinct.values)

    def is_listed(self, *gazetteers: str) -> np.ndarray:
        return self._gazetteers.map(lambda own: not own.isdisjoint(gazetteers), bool)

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

    def define_columns(self) -> None:
        pass

    @cached_property
    def is_main(self) -> np.ndarray:
        return self.parent < 0

    @cached_property
    def is_subject(self) -> np.ndarray:
        return np.zeros(len(self.rows), bool)

    @cached_property
    def is_topic(self) -> np.ndarray:
        return self.is_subject & of(self.predicate, self.is_main)

    @cached_property
    def is_noun_phrase(self) -> np.ndarray:
        return self.is_noun

    @cached_property
    def is_genitive(self) -> np.ndarray:
        return np.zeros(len(self.rows), bool)

    @cached_property
    def is_parallel(self) -> np.ndarray:
        return self["relation"].isin("P")

    @cached_property
    def governor(self) -> np.ndarray:
        """The predicate that each phrase is a case component of."""
        return np.where(self.is_genitive, -1, self.predicate)

    @cached_property
    def conjunct(self) -> np.ndarray:
        """The next one. The last holds the particle and the dependency for all."""
        return np.full(len(self.rows), -1)

    @cached_property
    def quotation(self) -> np.ndarray:
        """0 outside any; inside, a value that tells the quotations apart."""
        return self.voices.quotation + 1

    @cached_property
    def party(self) -> np.ndarray:
        """1 for a word that means its own speaker or the speaker's side, and 2 for the addressee's."""
        return self.is_noun * (self["pronoun"].isin("first") + 2 * self["pronoun"].isin("second"))

    @cached_property
    def adjunct(self) -> np.ndarray:
        """The role that each phrase's particle gives it in its parent, beyond the core cases; or -1."""
        return np.full(len(self.rows), -1)

    @cached_property
    def opening(self) -> np.ndarray:
        """The phrase with which each one's compound or name begins."""
        return self.rows

    @cached_property
    def noun_id(self) -> np.ndarray:
        """In the thesaurus."""
        return np.zeros(len(self.rows), np.int64)

    @cached_property
    def overt_slot(self) -> np.ndarray:
        """The slot of a case frame that each phrase's particle names, or 0."""
        return np.zeros(len(self.rows), np.int64)

    @cached_property
    def compounds(self) -> Column:
        """Each phrase's compound, as the user's exact counts name it."""
        return self["lemma"]

    @cached_property
    def whole_predicates(self) -> Column:
        """Each phrase's frame, as those counts name it."""
        return self["frame"]

    def stem(self, sentence: Sentence, head: int, first: int) -> int:
        """The word with which a head begins."""
        return head
