"""Array operations on groups of consecutive rows."""

import numpy as np


def spread(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range, with the range that it came from."""
    sizes = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def group_starts(groups: np.ndarray) -> np.ndarray:
    is_first = np.ones(len(groups), bool)
    is_first[1:] = groups[1:] != groups[:-1]
    return np.flatnonzero(is_first)


def per_group(operation: np.ufunc, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row, `operation` over the rows of its group."""
    starts = group_starts(groups)
    return np.repeat(operation.reduceat(values, starts), np.diff(starts, append=len(groups)), axis=0)


def log_softmax(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    shifted = scores - per_group(np.maximum, scores, groups)
    return np.asarray(shifted - np.log(per_group(np.add, np.exp(shifted), groups)))


def best_rows(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each group's first row with its highest score."""
    rows = np.flatnonzero(scores == per_group(np.maximum, scores, groups))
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
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], values.dtype.type(default))


def sum_by_key(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(keys, kind="stable")
    starts = group_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(values[order], starts)


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6))


def of(others: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`mask` for each phrase's parent, predicate or the like; false where it has none."""
    return mask.take(others, mode="clip") & (others >= 0)
