"""Two whole numbers as one, so that pairs can be sorted, searched and summed as arrays."""

from typing import Any

import numpy as np

from kosoado.core.arrays import look_up, sum_by_key

_BITS = 32
_MIDDLE = 1 << _BITS - 1  # added to the second, which may be below zero


def pair_keys(first: Any, second: Any) -> np.ndarray:
    """They sort by `first`, and then by `second`."""
    return (np.asarray(first, np.int64) << _BITS) + _MIDDLE + second


def split_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> _BITS, (keys & (1 << _BITS) - 1) - _MIDDLE


class PairSums:
    """The sum of the values that each pair has."""

    def __init__(self, first: np.ndarray, second: np.ndarray, values: np.ndarray) -> None:
        self._keys, self._sums = sum_by_key(pair_keys(first, second), values)

    def of(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return look_up(self._keys, self._sums, pair_keys(first, second))
