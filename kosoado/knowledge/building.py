"""`kb build`: count a corpus's shards, then replace the store with one that holds them."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace as changed
from functools import partial
from pathlib import Path

from kosoado.core.files import replacing
from kosoado.core.workers import mapped
from kosoado.db.folder import STORE, Folder
from kosoado.db.layers import as_layer, store_of, without_frames
from kosoado.db.store import write_store
from kosoado.knowledge.corpus import Corpus, Shard
from kosoado.knowledge.counting import Framing, count_shard
from kosoado.knowledge.ledger import Ledger
from kosoado.knowledge.merging import add_counts


def build(
    folder: Folder,
    corpus: Corpus,
    framing: Framing,
    *,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], object] = str,
) -> int:
    """Returns how many sentences were added."""
    with folder.locked():
        work = folder.work("build")  # finished shards wait here until the store holds them
        store = without_frames(store_of(folder)) if replace else store_of(folder)
        ledger, added = Ledger(store), dict[str, str]()

        def uncounted() -> Iterator[Shard]:
            for shard in corpus.shards(ledger, work):
                added[name := shard.name] = Path(shard.corpus).name
                if not (work / f"{name}.npz").exists():
                    yield shard

        with mapped(
            partial(count_shard, framing), uncounted(), jobs or os.process_cpu_count() or 1, scheduler
        ) as counted:
            for done, (name, counts) in enumerate(counted, 1):
                with replacing(work / f"{name}.npz") as unfinished:
                    unfinished.write_bytes(counts)
                progress(f"Counted shard {done}, from {added[name]}")
        sentences: list[int] = []
        if added:
            progress("Clustering")
            store, sentences = add_counts(store, [work / f"{name}.npz" for name in added], work, framing.labels_of)
            sources = [
                {"hash": name, "corpus": added[name], "sentences": count}
                for name, count in zip(added, sentences, strict=True)
            ]
            store = changed(store, sources=store.sources + sources, counted=store.counted + ledger.rows)
            write_store(work / STORE, as_layer(store))
            (work / STORE).replace(folder.path / STORE)
        shutil.rmtree(work)
    return sum(sentences)
