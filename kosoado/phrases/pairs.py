"""Anaphors with their candidates, and where each candidate stands."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from kosoado.core.arrays import first_that_holds, group_starts, of
from kosoado.core.keys import pair_keys, split_keys
from kosoado.core.terms import PARTIES, Exophor, Role
from kosoado.core.terms import LocationClass as Class
from kosoado.phrases.table import Table

type Found = tuple[np.ndarray, np.ndarray]  # anaphors and candidates, side by side


class Pairs:
    """Sorted by anaphor. A candidate below zero is an `Exophor`."""

    def __init__(self, table: Table, anaphor: np.ndarray, candidate: np.ndarray) -> None:
        self.table, self.anaphor, self.candidate = table, anaphor, candidate
        self.in_text = candidate >= 0
        self.other = np.where(self.in_text, candidate, anaphor)  # a valid row, whatever the candidate
        self.nothing = np.zeros(len(anaphor), bool)

    @classmethod
    def gather(cls, table: Table, anaphors: np.ndarray, found: Iterable[Found], exophors: Sequence[Exophor]) -> Pairs:
        ours, theirs = map(np.concatenate, zip(*found, strict=True))
        in_text = pair_keys(ours, theirs)[(ours != theirs) & (theirs >= 0)]
        keys = np.sort(np.append(in_text, pair_keys(anaphors[:, None], np.array(exophors))))
        return cls(table, *split_keys(keys[group_starts(keys)]))

    def __len__(self) -> int:
        return len(self.anaphor)

    def same(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((values[self.anaphor] == values[self.other]) & self.in_text)

    @cached_property
    def anaphors(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct anaphors, and which of them each pair has."""
        distinct = self.anaphor[group_starts(self.anaphor)]
        return distinct, distinct.searchsorted(self.anaphor)

    @cached_property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The earlier of each pair's rows, and the later."""
        return np.minimum(self.anaphor, self.other), np.maximum(self.anaphor, self.other)

    @cached_property
    def sentences_apart(self) -> np.ndarray:
        return np.asarray(self.table.host[self.anaphor] - self.table.host[self.other])

    @cached_property
    def distance(self) -> np.ndarray:
        """In phrases; negative where the candidate follows."""
        return np.asarray(self.table.rank[self.anaphor] - self.table.rank[self.other])

    @cached_property
    def is_dependent(self) -> np.ndarray:
        return np.asarray((self.table.parent[self.table.last_conjunct[self.other]] == self.anaphor) & self.in_text)

    @cached_property
    def is_attached(self) -> np.ndarray:
        return np.asarray(self.is_dependent | ((self.table.parent[self.anaphor] == self.candidate) & self.in_text))

    @cached_property
    def has_same_speaker(self) -> np.ndarray:
        """As far as labels and quotation marks tell."""
        return np.asarray(self.same(self.table.voices.speaker) & self.same(self.table.quotation))

    def is_party(self, role: Role) -> np.ndarray:
        """Whether the candidate is that party to the anaphor's utterance: its exophor, or a word such as 私."""
        party, speaker = self.table["party"], self.table.voices.speaker
        is_own_word, is_any_word = party.isin(role.label)[self.other], party.is_set[self.other] & self.in_text
        is_others_turn = (speaker[self.anaphor] >= 0) & (speaker[self.other] >= 0) & ~self.same(speaker)
        is_word = np.where(self.has_same_speaker, is_own_word, is_others_turn & ~is_own_word) & is_any_word
        return np.asarray(is_word | (self.candidate == PARTIES[role]))

    @cached_property
    def location(self) -> np.ndarray:
        """Kawahara and Kurohashi's Table 3. An anaphor that is no predicate counts from its own predicate."""
        table, anaphor = self.table, self.anaphor
        is_own = (table.flag("predicate_type") | table.is_main)[anaphor] | (table.predicate[anaphor] < 0)
        ours, theirs = (
            np.where(is_own, anaphor, table.predicate[anaphor]),
            table.governor[table.last_conjunct[self.other]],
        )
        return np.where(self.in_text, self.location_of(ours, theirs), Class.NOWHERE)

    def location_of(self, ours: np.ndarray, theirs: np.ndarray, *, is_zero: bool = False) -> np.ndarray:
        """The class of a candidate that is a case component of `theirs` (or of nothing, -1), seen from `ours`.

        With `is_zero`, the candidate is the predicate `theirs` itself, standing for a zero pronoun of its own.
        """
        table, apart = self.table, self.sentences_apart
        under_noun, is_under_main = table.derived(_clause_positions)
        above = table.predicate[ours]
        is_main, under_main = of(theirs, table.flag("main")), of(theirs, is_under_main)
        is_above = (theirs == above) & (theirs >= 0)
        is_child = (theirs >= 0) & (table.predicate[theirs] == ours) & ~under_noun[theirs]
        is_grandparent = (above >= 0) & (theirs >= 0) & (theirs == table.predicate[above])
        is_modified, is_conjoined = is_above & under_noun[ours], is_above & table.is_parallel[ours]
        one_before, two_before = apart == 1, apart == 2
        cases = [
            (apart > 2, Class.FAR),
            (two_before & is_main, Class.L18),
            (two_before & under_main, Class.L19),
            (two_before, Class.L20),
            (one_before & is_main, Class.L15),
            (one_before & under_main, Class.L16),
            (one_before, Class.L17),
            ((self.candidate == table.parent[self.anaphor]) & (not is_zero), Class.HEAD),
            ((theirs == ours) | (self.is_dependent & (not is_zero)), Class.OWN),
            (is_modified & is_main, Class.L7),
            (is_modified, Class.L8),
            (is_conjoined & is_main, Class.L3),
            (is_conjoined, Class.L4),
            (is_above & is_main, Class.L1),
            (is_above, Class.L2),
            (is_child & table.is_parallel[theirs], Class.L6),
            (is_child, Class.L5),
            (is_grandparent & is_main, Class.L9),
            (is_grandparent, Class.L10),
            (is_main, Class.L11),
            (under_main, Class.L12),
            (self.distance < 0, Class.L13),
        ]
        return first_that_holds(cases, Class.L14)


def _clause_positions(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Whether each phrase modifies a noun, and whether it heads a clause under the main one."""
    under_noun = table.flag("adnominal") | (~table.is_verbal & of(table.parent, table.is_noun))
    return under_noun, of(table.predicate, table.flag("main")) & ~under_noun
