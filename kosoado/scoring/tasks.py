"""What a task's anaphors and candidates are, and which features count."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.batching import slices
from kosoado.core.terms import Exophor, Role
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features
from kosoado.scoring.tournament import Contest

# Steps bound the memory that a long document takes. Each also reads whole columns, so their number is bounded too.
_ANAPHORS_A_STEP, _MOST_STEPS = 768, 160


class Task(NamedTuple):
    name: str
    roles: tuple[Role, ...]
    anaphors: Callable[[Table], np.ndarray]
    candidates: Callable[[Table, np.ndarray], list[Found]]
    features: Callable[[Pairs], Features]
    exophors: tuple[Exophor, ...] = (Exophor.NONE,)
    # Direct links lead backwards, so entities have no cycles.
    leads_forward: Callable[[Pairs], np.ndarray] = lambda pairs: pairs.candidate > pairs.anaphor
    keeps_all: bool = False  # the ranker sees every candidate, and not only the likely ones
    contest: Callable[[Pairs, Features, np.ndarray, np.ndarray], Contest] | None = None  # for determined nouns

    def pairs(self, table: Table, anaphors: np.ndarray | None = None) -> Iterator[Pairs]:
        anaphors = np.flatnonzero(self.anaphors(table)) if anaphors is None else anaphors
        for some in slices(len(anaphors), max(_ANAPHORS_A_STEP, len(anaphors) // _MOST_STEPS)):
            yield Pairs.gather(table, anaphors[some], self.candidates(table, anaphors[some]), self.exophors)

    def possible(self, pairs: Pairs) -> np.ndarray:
        """[pair, role]."""
        return ~(self.leads_forward(pairs)[:, None] & (np.array(self.roles) == Role.DIRECT))
