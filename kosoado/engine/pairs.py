"""Anaphors with their candidates, and where each candidate stands."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from kosoado.arrays import spread
from kosoado.engine.table import Table, of
from kosoado.rules.vocabulary import LOCATIONS
from kosoado.terms import SPECIALS

LOCATION = {name: index for index, name in enumerate(LOCATIONS)}
NOWHERE = len(LOCATIONS)  # the location of an exophor, and of no link
Found = tuple[np.ndarray, np.ndarray]  # anaphors and candidates, side by side


class Pairs:
    """Sorted by anaphor. A candidate below zero is one of `SPECIALS`."""

    def __init__(self, table: Table, anaphor: np.ndarray, candidate: np.ndarray) -> None:
        self.table, self.anaphor, self.candidate = table, anaphor, candidate
        self.in_text = candidate >= 0
        self.other = np.where(self.in_text, candidate, anaphor)  # a valid row, whatever the candidate

    @classmethod
    def gather(cls, table: Table, anaphors: np.ndarray, found: Iterable[Found], specials: int) -> Pairs:
        owners, kinds = spread(np.zeros_like(anaphors), np.full_like(anaphors, specials))
        ours, theirs = map(np.concatenate, zip(*found, strict=True))
        keep = (ours != theirs) & (theirs >= 0)
        keys = np.concatenate(
            [ours[keep] << 32 | theirs[keep] + len(SPECIALS), anaphors[owners] << 32 | len(SPECIALS) - 1 - kinds]
        )
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls(table, keys >> 32, (keys & (1 << 32) - 1) - len(SPECIALS))

    def __len__(self) -> int:
        return len(self.anaphor)

    def same(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((values[self.anaphor] == values[self.other]) & self.in_text)

    @cached_property
    def anaphors(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct anaphors, and which of them each pair has."""
        is_first = np.diff(self.anaphor, prepend=-1) != 0
        return self.anaphor[is_first], is_first.cumsum() - 1

    @cached_property
    def sentences_apart(self) -> np.ndarray:
        return np.asarray(self.table.number[self.anaphor] - self.table.number[self.other])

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
    def location(self) -> np.ndarray:
        """Kawahara and Kurohashi's Table 3. An anaphor that is no predicate counts from its own predicate."""
        table, anaphor = self.table, self.anaphor
        last = table.last_conjunct[self.other]
        is_predicate = table.flag("predicate_type") | table.flag("main")
        is_component = (
            of(table.parent, is_predicate) & ~table.flag("in_compound")
            if table.lang == "ja"
            else ~table["relation"].isin("r6")
        )
        governor = table.parent if table.lang == "ja" else table.predicate
        theirs = np.where(is_component[last], governor[last], -1)
        ours = np.where(is_predicate[anaphor] | (table.predicate[anaphor] < 0), anaphor, table.predicate[anaphor])
        return np.where(self.in_text, self.location_of(ours, theirs), NOWHERE)

    def location_of(self, ours: np.ndarray, theirs: np.ndarray, *, is_zero: bool = False) -> np.ndarray:
        """The class of a candidate that is a case component of `theirs` (or of nothing, -1), seen from `ours`.

        With `is_zero`, the candidate is the predicate `theirs` itself, standing for a zero pronoun of its own.
        """
        table, apart = self.table, self.sentences_apart
        is_parallel = table["relation"].isin("P", "ccof")
        under_noun = table.flag("adnominal") | (~table.is_verbal & of(table.parent, table.is_noun))
        above = table.predicate[ours]
        is_main = of(theirs, table.flag("main"))
        under_main = of(theirs, of(table.predicate, table.flag("main")) & ~under_noun)
        is_above = (theirs == above) & (theirs >= 0)
        beyond = is_main * 1 + (under_main & ~is_main) * 2
        by_sentence = np.array([LOCATION["L17"], LOCATION["L15"], LOCATION["L16"]])[beyond] + 3 * (apart - 1)
        cases = [
            (apart > 2, LOCATION["far"]),
            (apart > 0, by_sentence),
            ((self.candidate == table.parent[self.anaphor]) & (not is_zero), LOCATION["head"]),
            ((theirs == ours) | (self.is_dependent & (not is_zero)), LOCATION["own"]),
            (is_above & under_noun[ours], LOCATION["L8"] - is_main),
            (is_above, LOCATION["L2"] - is_main + 2 * is_parallel[ours]),
            (
                (theirs >= 0) & (table.predicate[theirs] == ours) & ~under_noun[theirs],
                LOCATION["L5"] + is_parallel[theirs],
            ),
            ((above >= 0) & (theirs >= 0) & (theirs == table.predicate[above]), LOCATION["L10"] - is_main),
            (is_main, LOCATION["L11"]),
            (under_main, LOCATION["L12"]),
            (self.distance < 0, LOCATION["L13"]),
        ]
        return np.select([mask for mask, _ in cases], [value for _, value in cases], LOCATION["L14"])


def nearby(
    table: Table, anaphors: np.ndarray, pool: np.ndarray, *, sentences: int, before: int, after: int
) -> tuple[Found, np.ndarray]:
    """The pool's phrases in each anaphor's sentence and the few before it; and where that stretch starts."""
    start = np.maximum(
        np.searchsorted(table.number, table.number[anaphors] - sentences), table.document_start[anaphors]
    )
    here = np.searchsorted(pool, anaphors)
    first = np.maximum(np.searchsorted(pool, start), here - before)
    owners, places = spread(first, np.minimum(np.searchsorted(pool, table.sentence_stop[anaphors]), here + after))
    return (anaphors[owners], pool[places]), np.minimum(np.append(pool, len(table.rows))[first], anaphors)


def latest(table: Table, anaphors: np.ndarray, pool: np.ndarray, limits: np.ndarray, count: int) -> Found:
    """The pool's last few phrases before each limit, however far back in the document."""
    stop = np.searchsorted(pool, limits)
    owners, places = spread(np.maximum(np.searchsorted(pool, table.document_start[anaphors]), stop - count), stop)
    return anaphors[owners], pool[places]


def earliest(table: Table, anaphors: np.ndarray, pool: np.ndarray, count: int) -> Found:
    """The pool's first few phrases in the document, which often name what it is about."""
    start = np.searchsorted(pool, table.document_start[anaphors])
    owners, places = spread(start, np.minimum(start + count, np.searchsorted(pool, anaphors)))
    return anaphors[owners], pool[places]
