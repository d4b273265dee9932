"""A column of values, kept as a code for each row."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np


class Column:
    def __init__(self, codes: np.ndarray, values: list[Any]) -> None:
        self.codes, self.values = codes, values
        self._masks: dict[tuple[Hashable, ...], np.ndarray] = {}

    @classmethod
    def of(cls, values: Iterable[Hashable]) -> Column:
        codes: dict[Hashable, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(codes.__getitem__, values), np.intp), list(codes))

    def map(self, function: Callable[[Any], Any], kind: type = np.int64) -> np.ndarray:
        """`function` of each row's value, called once for each value."""
        return np.array([*map(function, self.values)], kind)[self.codes]

    def isin(self, *values: Hashable) -> np.ndarray:
        if (mask := self._masks.get(values)) is None:
            mask = self._masks[values] = self.map(set(values).__contains__, bool)
        return mask

    @cached_property
    def is_set(self) -> np.ndarray:
        return self.map(bool, bool)

    def at(self, row: int) -> Any:
        return self.values[self.codes[row]]
