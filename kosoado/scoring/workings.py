"""What the first pass knew of the pairs that it kept, so that their reasons need no second scoring."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.keys import pair_keys


class Workings(NamedTuple):
    """For one task. Sorted by pair."""

    names: list[str]  # of the features
    keys: np.ndarray
    features: np.ndarray  # [pair, feature]
    is_active: np.ndarray  # [pair, unit] of the classifier
    fired: np.ndarray  # [pair, rule]
    vetoes: np.ndarray  # an anaphor, a candidate and a rule in each row, for all pairs, kept or not

    @classmethod
    def joined(cls, parts: Sequence[Workings]) -> Workings:
        names, *arrays = zip(*parts, strict=True)
        return cls(names[0], *map(np.concatenate, arrays))

    def rows_of(self, anaphors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        return self.keys.searchsorted(pair_keys(anaphors, candidates))
