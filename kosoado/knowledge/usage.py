"""How often the user's own corpora have exactly this noun in this slot of this predicate.

Case frames pool a name with all names and a compound with its last word, and add the user's counts to the package's.
These counts do neither. They are kept under hashes of the words.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import look_up, sum_by_key
from kosoado.core.keys import pair_keys
from kosoado.db.examples import EVERY_PREDICATE, Slot
from kosoado.db.store import Columns

EVERY_NOUN = ""


class Use(NamedTuple):
    predicate: str  # the whole compound
    frame: str  # its last word
    slot: int
    compound: str
    head: str


def code_of(words: str) -> int:
    return zlib.crc32(words.encode(errors="replace")) >> 1


def slot_code(predicate: str, slot: int) -> int:
    """A passive's subject is the active's object."""
    name, _, voice = predicate.partition(":")
    if voice == "passive" and slot == Slot.GA:
        predicate, slot = name, Slot.WO
    return code_of(f"{predicate}\t{Slot(slot).label}")


def head_code(head: str) -> int:
    return code_of(f"\t{head}")


def usage_of(uses: Iterable[Use]) -> Columns:
    counts = Counter(pair for use in uses for pair in _counted_under(use))
    slots, nouns = np.array([*counts], np.int64).reshape(-1, 2).T
    return {"key": pair_keys(slots, nouns), "count": np.array([*counts.values()], np.uint32)}


def _counted_under(use: Use) -> Iterator[tuple[int, int]]:
    nouns = code_of(use.compound), head_code(use.head), code_of(EVERY_NOUN)
    for place in dict.fromkeys([(use.predicate, use.slot), (use.frame, use.slot), (EVERY_PREDICATE, Slot.ALL)]):
        code = slot_code(*place)
        yield from ((code, noun) for noun in nouns)


def summed(*parts: Columns) -> Columns:
    keys, counts = sum_by_key(*(np.concatenate([part[name] for part in parts]) for name in ("key", "count")))
    return {"key": keys, "count": counts}


class Usage:
    def __init__(self, columns: Columns) -> None:
        self._keys, self._counts = columns["key"], columns["count"]

    def __bool__(self) -> bool:
        return bool(len(self._keys))

    def count(self, slots: np.ndarray | int, nouns: np.ndarray | int) -> np.ndarray:
        """By their codes."""
        return look_up(self._keys, self._counts, np.atleast_1d(pair_keys(slots, nouns))).astype(np.float32)

    def kinds(self, slots: np.ndarray) -> np.ndarray:
        """How many different nouns each has had. A noun has two keys, and the slot's total has one."""
        starts, stops = (np.searchsorted(self._keys, pair_keys(each, 0)) for each in (slots, slots + 1))
        return np.asarray((stops - starts - 1).clip(0) / 2, np.float32)
