"""Lazy batches."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


def batched[Item](items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """A batch makes a great many objects and keeps them, so looking for cycles among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def slices(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))
