"""An annotated document, as a dictionary in one of the formats of docs/training.md."""

from bisect import bisect_right
from typing import Any

type Gold = dict[str, Any]


def phrase_at(gold: Gold, offset: int) -> int:
    """The annotated phrase that holds a character."""
    runs = gold["runs"]
    return int(runs[max(bisect_right(runs, offset, key=lambda run: run[0]) - 1, 0)][1])
