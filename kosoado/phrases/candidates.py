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


class InMind:
    """At each point, the latest mentions of the pool's last few words: a protagonist outlasts much talk of others."""

    def __init__(self, table: Table, pool: np.ndarray, count: int) -> None:
        in_mind: dict[int, int] = {}  # lemmas, with their latest phrases
        lists = [[-1] * count]
        for row, lemma in zip(pool.tolist(), table.lemma[pool].tolist(), strict=True):
            in_mind.pop(lemma, None)
            in_mind[lemma] = row
            if len(in_mind) > count:
                del in_mind[next(iter(in_mind))]
            lists.append([*in_mind.values(), *lists[0]][:count])
        self._pool, self._lists, self._document_start = pool, np.array(lists), table.document_start

    def before(self, anaphors: np.ndarray, limits: np.ndarray) -> Found:
        found = self._lists[np.searchsorted(self._pool, limits)]
        is_own = found >= self._document_start[anaphors, None]
        return anaphors.repeat(found.shape[1]), np.where(is_own, found, -1).ravel()


def following(table: Table, anaphors: np.ndarray, pool: np.ndarray, count: int, sentences: int) -> Found:
    """The pool's first few phrases after each anaphor."""
    start = np.searchsorted(pool, anaphors, "right")
    owners, places = spread(start, np.minimum(start + count, len(pool)))
    ours, theirs = anaphors[owners], pool[places]
    is_near = (table.host[theirs] - table.host[ours] <= sentences) & (table.document[ours] == table.document[theirs])
    return ours[is_near], theirs[is_near]
