"""Array operations on groups of consecutive rows."""

from collections.abc import Iterable

import numpy as np


def spread(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range, with the range that it came from."""
    sizes = np.maximum(stops - starts, 0)
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def _group_bounds(groups: np.ndarray) -> np.ndarray:
    """Where each group starts, and then where the last one stops."""
    is_bound = np.empty(len(groups) + 1, bool)
    is_bound[0] = is_bound[-1] = True
    is_bound[1:-1] = groups[1:] != groups[:-1]
    return is_bound.nonzero()[0]


def group_starts(groups: np.ndarray) -> np.ndarray:
    return _group_bounds(groups)[:-1]


def per_group(operation: np.ufunc, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row, `operation` over the rows of its group."""
    bounds = _group_bounds(groups)
    return operation.reduceat(values, bounds[:-1]).repeat(bounds[1:] - bounds[:-1], 0)


def log_softmax(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    shifted = scores - per_group(np.maximum, scores, groups)
    return np.asarray(shifted - np.log(per_group(np.add, np.exp(shifted), groups)))


def best_rows(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each group's first row with its highest score."""
    rows = (scores == per_group(np.maximum, scores, groups)).nonzero()[0]
    return rows[group_starts(groups[rows])]


def ranks(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """0 for each group's highest score; of equal scores, the earlier row comes first."""
    order = np.lexsort((-scores, groups))
    positions = np.arange(len(order))
    result = np.empty(len(order), np.int64)
    result[order] = positions - per_group(np.minimum, positions, groups[order])
    return result


def look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray, default: float = 0) -> np.ndarray:
    """`keys` are sorted."""
    if not len(keys):
        return np.full(wanted.shape, default, values.dtype)
    at = keys[:-1].searchsorted(wanted)
    return np.where(keys[at] == wanted, values[at], values.dtype.type(default))


def sum_by_key(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = keys.argsort(kind="stable")
    starts = group_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(values[order], starts)


def first_that_holds(cases: Iterable[tuple[np.ndarray, float]], otherwise: float) -> np.ndarray:
    """For each row, the value of the first case whose mask holds, in the type of `otherwise`.

    `np.select` takes several times as long.
    """
    masks, values = zip(*cases, strict=True)
    priorities = np.arange(len(masks), 0, -1, dtype=np.uint8)
    by_priority = np.fromiter((otherwise, *values[::-1]), np.result_type(otherwise))
    return by_priority.take((np.array(masks) * priorities[:, None]).max(0))


def is_any_of(values: np.ndarray, few: Iterable[int]) -> np.ndarray:
    """`np.isin`, without its cost of setting up."""
    return (np.fromiter(few, np.int64)[:, None] == values).any(0)


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6))


def of(others: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`mask` for each phrase's parent, predicate or the like; false where it has none."""
    return mask.take(others, mode="clip") & (others >= 0)
