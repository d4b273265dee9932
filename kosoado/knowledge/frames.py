"""Case frames and noun associations, looked up for many predicates at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kosoado.arrays import look_up, spread
from kosoado.db.store import Columns
from kosoado.knowledge.thesaurus import AGENT, ANY, Thesaurus

CASE_SLOTS = {
    "が": "ga",
    "を": "wo",
    "に": "ni",
    "で": "de",
    "と": "to",
    "から": "kara",
    "へ": "he",
    "より": "yori",
    "まで": "made",
}
# `all` counts the predicate itself; `topic` holds は-phrases, `head` the nouns that it modifies, `outer` those
# that it modifies with no gap left, and `no` the A of "AのB", with Bの in the predicate's place.
# `noun`, under EVERY_PREDICATE, counts each noun wherever it stands.
SLOTS = ("all", *CASE_SLOTS.values(), "topic", "head", "outer", "no", "noun")
SLOT = {name: index for index, name in enumerate(SLOTS)}
POOLED = 0  # the frame that sums all of a predicate's examples
EVERY_PREDICATE = "*"
MOST_FRAMES = 255
COMPARED = 10  # a slot's most frequent examples, to which a noun is compared
_AGENT_SHARE = 0.3


def pack(predicate: Any, frame: Any, slot: Any, noun: Any = ANY) -> np.ndarray:
    return np.asarray(((np.asarray(predicate, np.int64) << 8 | frame) << 4 | slot) << 26 | noun)


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    return keys >> 38, keys >> 30 & 255, keys >> 26 & 15, keys & (1 << 26) - 1


@dataclass(frozen=True)
class Slot:
    count: int
    agent: bool  # it takes the <agent> marker
    examples: dict[str, int]


@dataclass(frozen=True)
class CaseFrame:
    predicate: str
    voice: str
    number: int
    count: int
    slots: dict[str, Slot]


class Frames:
    """A slot is addressed by `pack(predicate, frame, slot)`. An unknown predicate is -1, and has nothing."""

    def __init__(self, predicates: Columns, examples: Columns, thesaurus: Thesaurus) -> None:
        self.names: list[str] = predicates["name"]
        self.ids = dict(zip(self.names, range(len(self.names)), strict=True))
        self.keys: np.ndarray = examples["key"]
        self.counts: np.ndarray = examples["count"]
        self._ranks: np.ndarray = examples["rank"]
        self._thesaurus = thesaurus

    def count(self, slots: np.ndarray, nouns: np.ndarray | int = ANY) -> np.ndarray:
        wanted, which = np.unique(slots | nouns, return_inverse=True)  # in order, the searches stay in the cache
        return look_up(self.keys, self.counts, wanted).astype(np.float32)[which]

    def last_frames(self, predicates: np.ndarray) -> np.ndarray:
        """Frames are numbered from 1, so this is also how many each predicate has."""
        if not len(self.keys):
            return np.zeros(len(predicates), np.int64)
        owners, frames, _, _ = unpack(self.keys[np.searchsorted(self.keys, pack(predicates + 1, 0, 0)) - 1])
        return np.where(owners == predicates, frames, 0)

    def examples(self, slots: np.ndarray) -> np.ndarray:
        """[slot, COMPARED] nouns, padded with `ANY`."""
        keys, ranks = self._compared
        owners, rows = spread(np.searchsorted(keys, slots), np.searchsorted(keys, slots + pack(0, 0, 1)))
        nouns = np.full((len(slots), COMPARED), ANY)
        nouns[owners, ranks[rows]] = unpack(keys[rows])[3]
        return nouns

    def takes_agents(self, slots: np.ndarray) -> np.ndarray:
        return np.asarray(self.count(slots, AGENT) >= _AGENT_SHARE * np.maximum(self.count(slots), 1))

    @cached_property
    def noun_counts(self) -> np.ndarray:
        """How often the corpus has each noun at all."""
        slot = pack(self.ids.get(EVERY_PREDICATE, -1), POOLED, SLOT["noun"])
        start, stop = np.searchsorted(self.keys, [slot + AGENT + 1, slot + pack(0, 0, 1)])
        return np.bincount(unpack(self.keys[start:stop])[3], self.counts[start:stop], len(self._thesaurus.words))

    @cached_property
    def noun_shares(self) -> np.ndarray:
        return np.asarray((self.noun_counts + 1) / (self.noun_counts + 1).sum(), np.float32)

    @cached_property
    def _compared(self) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(self._ranks < COMPARED)
        return self.keys[rows], self._ranks[rows]

    def of(self, name: str, first: int = 1, last: int = MOST_FRAMES) -> list[CaseFrame]:
        predicate = self.ids.get(name, -1)
        start, stop = np.searchsorted(self.keys, [pack(predicate, first, 0), pack(predicate, last, 0) + pack(0, 1, 0)])
        rows = start + np.argsort(-self.counts[start:stop].astype(np.int64), kind="stable")
        frames: dict[int, dict[int, dict[int, int]]] = {}
        for frame, slot, noun, count in np.stack([*unpack(self.keys[rows])[1:], self.counts[rows]], 1).tolist():
            frames.setdefault(frame, {}).setdefault(slot, {})[noun] = count
        lemma, _, voice = name.partition(":")
        return [
            CaseFrame(
                lemma,
                voice or "active",
                number,
                slots[0][ANY],
                {SLOTS[s]: self._slot(slots[s]) for s in sorted(slots) if s},
            )
            for number, slots in frames.items()
        ]

    def _slot(self, counts: dict[int, int]) -> Slot:
        examples = {self._thesaurus.words[noun]: count for noun, count in counts.items() if noun > AGENT}
        return Slot(counts[ANY], counts.get(AGENT, 0) >= _AGENT_SHARE * counts[ANY], examples)
