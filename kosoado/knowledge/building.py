"""`kb build`: count a corpus's shards, then replace the store with one that holds them."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace as changed
from functools import partial
from pathlib import Path

from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.files import replacing
from kosoado.core.workers import mapped
from kosoado.db.folder import STORE, Folder
from kosoado.db.layers import as_layer, store_of, without_frames
from kosoado.db.store import Store, write_store
from kosoado.knowledge.corpus import Corpus, Shard
from kosoado.knowledge.counting import Framing, count_shard, notes_of, own_parser
from kosoado.knowledge.learnt import Learnt, learnt_from
from kosoado.knowledge.ledger import Ledger
from kosoado.knowledge.merging import add_counts


def build(
    folder: Folder,
    corpus: Corpus,
    framing: Framing,
    *,
    dictionary: Dictionary = NO_TERMS,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], object] = str,
    kept: Callable[[Store], Store] = as_layer,
) -> Learnt:
    """`kept` gives what is written of the whole store."""
    with folder.locked():
        work = folder.work("build")  # finished shards wait here until the store holds them
        store = without_frames(store_of(folder)) if replace else store_of(folder)
        ledger, added = Ledger(store), dict[str, str]()

        def uncounted() -> Iterator[Shard]:
            for shard in corpus.shards(ledger, work):
                added[name := shard.name] = Path(shard.corpus).name
                if not (work / f"{name}.npz").exists():
                    yield shard

        count_one = partial(count_shard, framing, dictionary, own_parser(folder, framing.grammar))
        with mapped(count_one, uncounted(), jobs or os.process_cpu_count() or 1, scheduler) as counted:
            for done, (name, counts) in enumerate(counted, 1):
                with replacing(work / f"{name}.npz") as unfinished:
                    unfinished.write_bytes(counts)
                progress(f"Counted shard {done}, from {added[name]}")
        learnt = Learnt()
        if added:
            progress("Clustering")
            before, shards = store, [work / f"{name}.npz" for name in added]
            compounds, problems = notes_of(shards)
            store, sentences = add_counts(store, shards, work, framing.labels_of)
            learnt = learnt_from(before, store, compounds, framing.genitive)
            learnt = learnt._replace(sentences=sum(sentences), problems=problems)
            sources = [
                {"hash": name, "corpus": added[name], "sentences": count}
                for name, count in zip(added, sentences, strict=True)
            ]
            store = changed(store, sources=store.sources + sources, counted=store.counted + ledger.rows)
            write_store(work / STORE, kept(store))
            (work / STORE).replace(folder.path / STORE)
        shutil.rmtree(work)
    return learnt._replace(problems=[*corpus.problems, *learnt.problems])
