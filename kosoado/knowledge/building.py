"""`kb build`: count a corpus's shards with Dask, then replace the store with one that holds them."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select

from kosoado.batching import ordered_map
from kosoado.db import schema
from kosoado.db.folder import MANIFEST, STORE, Folder
from kosoado.db.store import open_store
from kosoado.errors import InputError, KnowledgeError
from kosoado.files import STANDARD_STREAM, ending_of, replacing
from kosoado.knowledge.counting import Shard, count_shard, shards_of
from kosoado.knowledge.merging import add_counts
from kosoado.syntax.cleaning import language_of
from kosoado.syntax.lines import Lines

WORK = ".build"  # finished shards, kept until the store holds them


class Built(NamedTuple):
    sentences: int
    shards: int
    known_shards: int  # left out, since the store has them already


def build(
    folder: Folder,
    files: Sequence[Path],
    *,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    encoding: str | None = None,
    lines: Lines = "auto",
    progress: Callable[[str], object] = str,
) -> Built:
    work = folder.path / WORK
    with folder.locked():
        with open_store(folder.find(STORE)) as connection:
            known = set() if replace else set(connection.scalars(select(schema.sources.c.hash)))
        work.mkdir(exist_ok=True)
        added: dict[str, str] = {}
        skipped = 0

        def uncounted() -> Iterator[Shard]:
            nonlocal skipped
            for shard in _japanese_shards(files, encoding, lines):
                if (name := shard.hash) in known or name in added:
                    skipped += 1
                    continue
                added[name] = Path(shard.corpus).name
                if not (work / f"{name}-{lines}.npz").exists():
                    yield shard

        with _cluster(jobs, scheduler) as client:
            ahead = 2 * max(sum(client.nthreads().values()), 2)
            for done, (name, counts) in enumerate(
                ordered_map(client.get_executor(), count_shard, uncounted(), ahead), 1
            ):
                with replacing(work / f"{name}-{lines}.npz") as partial:
                    partial.write_bytes(counts)
                progress(f"Counted shard {done}, from {added[name]}")
        progress("Clustering")
        sentences = (
            _replace_store(folder, added, [work / f"{name}-{lines}.npz" for name in added], replace) if added else 0
        )
        shutil.rmtree(work)
    return Built(sentences, len(added), skipped)


def corpus_files(corpora: Sequence[Path]) -> list[Path]:
    found = []
    for corpus in corpora:
        files = (
            sorted(file for file in corpus.rglob("*") if ending_of(file) in (".txt", ".knp"))
            if corpus.is_dir()
            else [corpus]
        )
        if not files or not (corpus.exists() or corpus == STANDARD_STREAM):
            raise InputError(f"no corpus at {corpus}: give text or KNP files, or a folder of .txt or .knp files")
        found += files
    return found


def _japanese_shards(files: Iterable[Path], encoding: str | None, lines: Lines) -> Iterator[Shard]:
    found = False
    for file in files:
        for shard in shards_of(file, encoding, lines):
            if language_of(shard.text) == "ja":
                found = True
                yield shard
    if not found:
        raise InputError("the corpus holds no Japanese text, and case frames are for Japanese; nothing was changed")


@contextmanager
def _cluster(jobs: int | None, scheduler: str | None) -> Iterator[Any]:
    import dask
    from distributed import Client

    jobs = jobs or os.cpu_count() or 1
    local = {"n_workers": jobs, "threads_per_worker": 1, "processes": jobs > 1, "memory_limit": None}
    quiet = {"dashboard_address": None, "silence_logs": logging.CRITICAL, "host": "127.0.0.1" if jobs > 1 else None}
    with dask.config.set({"distributed.worker.profile.enabled": False, "distributed.admin.tick.limit": "1h"}):
        try:
            client = Client(scheduler, timeout=15) if scheduler else Client(**local, **quiet)
        except (OSError, ValueError) as error:
            raise KnowledgeError(f"cannot start or reach the Dask scheduler {scheduler or ''}: {error}") from None
        with client:
            yield client


def _replace_store(folder: Folder, added: dict[str, str], shards: list[Path], replace: bool) -> int:
    """The work is done on a copy, so a build that fails or is killed leaves the store as it was."""
    copy = folder.path / WORK / STORE
    copy.with_name(f"{STORE}-journal").unlink(missing_ok=True)
    shutil.copyfile(folder.find(STORE), copy)
    with open_store(copy, "rw") as connection:
        for table in (schema.sources, schema.predicates, schema.examples) if replace else ():
            connection.execute(table.delete())
        sentences = add_counts(connection, shards, folder.path / WORK)
        rows = [
            {"hash": name, "corpus": added[name], "sentences": count}
            for name, count in zip(added, sentences, strict=True)
        ]
        connection.execute(schema.sources.insert(), rows)
    folder.own(MANIFEST)
    copy.replace(folder.path / STORE)
    return sum(sentences)
