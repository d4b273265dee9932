"""Ways to find an anaphor's candidates in a pool of phrases."""

import numpy as np

from kosoado.core.arrays import spread
from kosoado.phrases.pairs import Found
from kosoado.phrases.table import Table


def nearby(
    table: Table, anaphors: np.ndarray, pool: np.ndarray, *, sentences: int, before: int, after: int
) -> tuple[Found, np.ndarray]:
    """The pool's phrases in each anaphor's sentence and the few before it; and where that stretch starts."""
    start = np.maximum(np.searchsorted(table.host, table.host[anaphors] - sentences), table.document_start[anaphors])
    here = np.searchsorted(pool, anaphors)
    first = np.maximum(np.searchsorted(pool, start), here - before)
    owners, places = spread(first, np.minimum(np.searchsorted(pool, table.sentence_stop[anaphors]), here + after))
    return (anaphors[owners], pool[places]), np.minimum(np.append(pool, len(table.rows))[first], anaphors)


def latest(table: Table, anaphors: np.ndarray, pool: np.ndarray, limits: np.ndarray, count: int) -> Found:
    """The pool's last few phrases before each limit, however far back in the document."""
    stop = np.searchsorted(pool, limits)
    owners, places = spread(np.maximum(np.searchsorted(pool, table.document_start[anaphors]), stop - count), stop)
    return anaphors[owners], pool[places]


def earliest(table: Table, anaphors: np.ndarray, pool: np.ndarray, count: int) -> Found:
    """The pool's first few phrases in the document, which often name what it is about."""
    start = np.searchsorted(pool, table.document_start[anaphors])
    owners, places = spread(start, np.minimum(start + count, np.searchsorted(pool, anaphors)))
    return anaphors[owners], pool[places]
