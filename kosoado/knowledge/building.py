"""`kb build`: count a corpus's shards, then replace the store with one that holds them."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from kosoado.db import schema
from kosoado.db.folder import MANIFEST, STORE, Folder
from kosoado.db.store import open_store
from kosoado.files import replacing
from kosoado.knowledge.corpus import Corpus, Shard
from kosoado.knowledge.counting import count_shard
from kosoado.knowledge.ledger import Ledger
from kosoado.knowledge.merging import add_counts
from kosoado.workers import mapped


def build(
    folder: Folder,
    corpus: Corpus,
    *,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], object] = str,
) -> int:
    """Returns how many sentences were added."""
    with folder.locked():
        work = folder.work("build")  # finished shards wait here until the store holds them
        with open_store(folder.find(STORE)) as connection:
            ledger = Ledger(None if replace else connection)
        added: dict[str, str] = {}

        def uncounted() -> Iterator[Shard]:
            for shard in corpus.shards(ledger, work):
                added[name := shard.name] = Path(shard.corpus).name
                if not (work / f"{name}.npz").exists():
                    yield shard

        with mapped(count_shard, uncounted(), jobs or os.process_cpu_count() or 1, scheduler) as counted:
            for done, (name, counts) in enumerate(counted, 1):
                with replacing(work / f"{name}.npz") as partial:
                    partial.write_bytes(counts)
                progress(f"Counted shard {done}, from {added[name]}")
        progress("Clustering")
        sentences = _replace_store(folder, work, added, ledger, replace) if added else 0
        shutil.rmtree(work)
    return sentences


def _replace_store(folder: Folder, work: Path, added: dict[str, str], ledger: Ledger, replace: bool) -> int:
    """The work is done on a copy, so a build that fails or is killed leaves the store as it was."""
    copy = work / STORE
    copy.with_name(f"{STORE}-journal").unlink(missing_ok=True)
    shutil.copyfile(folder.find(STORE), copy)
    with open_store(copy, "rw") as connection:
        schema.metadata.create_all(connection)
        for table in (schema.sources, schema.counted, schema.predicates, schema.examples) if replace else ():
            connection.execute(table.delete())
        sentences = add_counts(connection, [work / f"{name}.npz" for name in added], work)
        rows = [
            {"hash": name, "corpus": added[name], "sentences": count}
            for name, count in zip(added, sentences, strict=True)
        ]
        connection.execute(schema.sources.insert(), rows)
        connection.execute(schema.counted.insert(), ledger.rows)
    folder.own(MANIFEST)
    copy.replace(folder.path / STORE)
    return sum(sentences)
