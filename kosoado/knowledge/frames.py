"""Case frames and noun associations, looked up for many predicates at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kosoado.core.arrays import look_up, spread
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, MOST_FRAMES, POOLED, Slot, pack, unpack
from kosoado.db.layers import last_frames
from kosoado.db.store import Columns
from kosoado.knowledge.thesaurus import Thesaurus

COMPARED = 10  # a slot's most frequent examples, to which a noun is compared
AGENT_SHARE = 0.3  # from which a slot takes the <agent> marker


@dataclass(frozen=True)
class Fillers:
    count: int
    agent: bool  # it takes the <agent> marker
    examples: dict[str, int]


@dataclass(frozen=True)
class CaseFrame:
    predicate: str
    voice: str
    number: int
    count: int
    slots: dict[str, Fillers]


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
        return look_up(self.keys, self.counts, slots | nouns).astype(np.float32)

    def last_frames(self, predicates: np.ndarray) -> np.ndarray:
        return last_frames(self.keys, predicates)

    def examples(self, slots: np.ndarray) -> np.ndarray:
        """[slot, COMPARED] nouns, padded with `ANY`."""
        keys, ranks = self._compared
        owners, rows = spread(np.searchsorted(keys, slots), np.searchsorted(keys, slots + pack(0, 0, 1)))
        nouns = np.full((len(slots), COMPARED), ANY)
        nouns[owners, ranks[rows]] = unpack(keys[rows])[3]
        return nouns

    @cached_property
    def noun_counts(self) -> np.ndarray:
        """How often the corpus has each noun at all."""
        slot = pack(self.ids.get(EVERY_PREDICATE, -1), POOLED, Slot.NOUN)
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
                {Slot(s).label: self._fillers(slots[s]) for s in sorted(slots) if s},
            )
            for number, slots in frames.items()
        ]

    def _fillers(self, counts: dict[int, int]) -> Fillers:
        examples = {self._thesaurus.words[noun]: count for noun, count in counts.items() if noun > AGENT}
        return Fillers(counts[ANY], counts.get(AGENT, 0) >= AGENT_SHARE * counts[ANY], examples)
