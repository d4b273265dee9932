"""Lazy batches, and lazy maps over worker processes."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")


def batched(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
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


def ordered_map(
    executor: Executor, function: Callable[[Item], Output], items: Iterable[Item], ahead: int
) -> Iterator[Output]:
    """Unlike `Executor.map`, reads only `ahead` items beyond the results that it has given."""
    running: deque[Future[Output]] = deque()
    for item in items:
        running.append(executor.submit(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
