"""Other processes, on this machine or on a cluster, behind one executor."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from typing import Any

from kosoado.core.errors import KosoadoError

type Call = Callable[[Callable[[Any], Any], Any], Any]  # runs a function on an item in some worker, and waits for it
_PATIENCE = 5  # seconds, for a scheduler to answer and for it to have a worker


@contextmanager
def mapped[Item, Output](
    function: Callable[[Item], Output], items: Iterator[Item], jobs: int, scheduler: str | None = None
) -> Iterator[Iterator[Output]]:
    """The results in order, reading only a few items ahead. One item alone is not worth starting a process for."""
    first = list(islice(items, 2 if jobs > 1 else 0))
    if len(first) < 2 and not scheduler:
        yield map(function, chain(first, items))
        return
    executor = None
    try:
        with _cluster(scheduler) if scheduler else _processes(jobs) as (call, size):
            executor = ThreadPoolExecutor(size)
            yield executor.map(partial(call, function), chain(first, items), buffersize=3 * size)
    finally:
        if executor:
            executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Call, int]]:
    """Each worker has a pipe of its own: `ProcessPoolExecutor` shares one, and hangs if a worker dies in mid-reply."""
    context = multiprocessing.get_context("spawn")  # the default, a fork server, listens on a socket
    idle: SimpleQueue[Connection] = SimpleQueue()
    workers = []

    def call(function: Callable[[Any], Any], item: Any) -> Any:
        pipe = idle.get()
        try:
            pipe.send((function, item))
            result, error = pipe.recv()
        except EOFError, OSError:
            raise KosoadoError("a job was killed, perhaps for want of memory: try fewer --jobs") from None
        finally:
            idle.put(pipe)
        if error:
            raise error
        return result

    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(theirs,), daemon=True)
            worker.start()
            workers.append(worker)
            theirs.close()
            idle.put(ours)
        yield call, jobs
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            function, item = pipe.recv()
            try:
                reply: tuple[Any, Exception | None] = function(item), None
            except Exception as error:
                reply = None, error
            pipe.send(reply)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Call, int]]:
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError:
        raise KosoadoError('--scheduler needs Dask: install kosoado with its "cluster" extra') from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        raise KosoadoError(f"the Dask scheduler {address} does not answer ({error})") from None

    def threads() -> int:
        with suppress(TimeoutError):
            client.wait_for_workers(1, _PATIENCE)
        if count := sum(client.nthreads().values()):
            return count
        raise KosoadoError(f"the Dask scheduler {address} has no workers: start some with `dask worker {address}`")

    def call(function: Callable[[Any], Any], item: Any) -> Any:
        try:
            future = client.submit(function, item, pure=False)
            while True:
                with suppress(TimeoutError):
                    return future.result(_PATIENCE)
                threads()
        except KosoadoError:
            raise
        except KilledWorker:
            raise KosoadoError("a shard killed every worker that took it, perhaps for want of memory") from None
        except Exception as error:  # a lost scheduler, or workers without kosoado, show as errors of many kinds
            raise KosoadoError(f"the cluster at {address} failed ({error!r}): run this again to resume") from None

    with client:
        yield call, 2 * threads()  # a worker's next item travels while it works
