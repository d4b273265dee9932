"""Adds shards' counts to a store, one partition of the predicates at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sqlalchemy import Connection

from kosoado.arrays import group_starts, sum_by_key
from kosoado.db import schema
from kosoado.db.store import read_columns, write_columns
from kosoado.knowledge.clustering import merge, rank_examples
from kosoado.knowledge.counting import PARTITIONS, partition_of
from kosoado.knowledge.frames import EVERY_PREDICATE, SLOTS, pack, unpack
from kosoado.knowledge.space import fit_space, fold_in
from kosoado.knowledge.thesaurus import AGENT, ANY, MARKERS, Thesaurus

# In a corpus of this many sentences, what is seen once is more often a parsing error than knowledge.
_LARGE_CORPUS = 200_000


class _Counts:
    """The shards' rows under one vocabulary, summed and spilt to disk by partition."""

    def __init__(self, shards: Sequence[Path], scratch: Path) -> None:
        ids = {marker: index for index, marker in enumerate(MARKERS)}
        self._files = [scratch / f"partition{index}" for index in range(PARTITIONS)]
        for file in self._files:
            file.write_bytes(b"")
        self.sentences = []
        for path in shards:
            with np.load(path) as shard:
                self.sentences.append(int(shard["sentences"]))
                words = shard["words"].tobytes().decode().split("\n")
                ours = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
                for index, file in enumerate(self._files):
                    rows = shard[f"rows{index}"]
                    rows[:, ::2] = ours[rows[:, ::2]]
                    with file.open("ab") as stream:
                        stream.write(rows.tobytes())
        self.words = list(ids)

    def partitions(self) -> Iterator[np.ndarray]:
        """Rows of predicate, bundle, slot, noun and count."""
        for file in self._files:
            predicates, closest, key, slots, nouns, counts = (
                np.fromfile(file, np.int32).reshape(-1, 6).astype(np.int64).T
            )
            yield np.stack([predicates, closest << 28 | key, slots, nouns, counts], 1)


def add_counts(connection: Connection, shards: Sequence[Path], scratch: Path) -> list[int]:
    """Returns how many sentences each shard had."""
    counts = _Counts(shards, scratch)
    least = 2 if sum(counts.sentences) >= _LARGE_CORPUS else 1
    noun_ids, vectors = _add_nouns(connection, counts, 4 * least - 3)
    names = read_columns(connection, schema.predicates)["name"]
    predicate_ids = {name: index for index, name in enumerate(names)}
    stored = read_columns(connection, schema.examples)
    stored_partitions = np.array([partition_of(name) for name in names], np.uint8)[unpack(stored["key"])[0]]
    merged = []
    for index, rows in enumerate(counts.partitions()):
        predicates, sizes = sum_by_key(rows[:, 0], rows[:, 4] * (rows[:, 2] == 0))
        ours = np.full(len(counts.words), -1)
        for predicate, size in zip(predicates.tolist(), sizes.tolist(), strict=True):
            name = counts.words[predicate]
            if size >= 3 * least - 2 or name in predicate_ids or name == EVERY_PREDICATE:
                ours[predicate] = predicate_ids.setdefault(name, len(predicate_ids))
        totals = rows[(rows[:, 2] > 0) & (rows[:, 3] != AGENT)] * np.array([1, 1, 1, ANY, 1])
        rows = np.concatenate([rows, totals])
        rows[:, 0], rows[:, 3] = ours[rows[:, 0]], noun_ids[rows[:, 3]]
        own = stored_partitions == index
        old = stored["key"][own], stored["count"][own].astype(np.int64)
        keys, sums = merge(old, rows[(rows >= 0).all(1)], vectors, least)
        merged.append((keys, sums.astype(np.uint32), rank_examples(keys, sums)))
    keys, sums, ranks = map(np.concatenate, zip(*merged, strict=True))
    order = np.argsort(keys, kind="stable")
    write_columns(connection, schema.predicates, {"name": list(predicate_ids)})
    write_columns(connection, schema.examples, {"key": keys[order], "count": sums[order], "rank": ranks[order]})
    return counts.sentences


def _add_nouns(connection: Connection, counts: _Counts, least: int) -> tuple[np.ndarray, np.ndarray]:
    """Gives new nouns their vectors. Returns each of the shards' words' noun, or -1, and all the vectors."""
    nouns = read_columns(connection, schema.nouns)
    thesaurus = Thesaurus(nouns, read_columns(connection, schema.classes))
    pooled = [sum_by_key(pack(rows[:, 0], 0, rows[:, 2], rows[:, 3]), rows[:, 4]) for rows in counts.partitions()]
    keys, sums = map(np.concatenate, zip(*pooled, strict=True))
    predicates, _, slots, words = unpack(keys)
    is_use = (words > AGENT) & (predicates != [*counts.words, EVERY_PREDICATE].index(EVERY_PREDICATE))
    uses = np.bincount(words, sums * is_use, len(counts.words))
    new = [word for word, count in zip(counts.words, uses, strict=True) if count >= least and word not in thesaurus.ids]
    ids = thesaurus.ids | {word: len(thesaurus.ids) + index for index, word in enumerate(new)}
    noun_ids = np.array([ids.get(word, -1) for word in counts.words])

    is_use &= noun_ids[words] >= 0
    starts = group_starts(keys[is_use] >> 26)
    columns = np.repeat(np.arange(len(starts)), np.diff(starts, append=is_use.sum()))
    pairs = zip(predicates[is_use][starts].tolist(), slots[is_use][starts].tolist(), strict=True)
    contexts = [f"{SLOTS[slot]} {counts.words[predicate]}" for predicate, slot in pairs]
    usage = sparse.csr_array(
        (sums[is_use].astype(float), (noun_ids[words[is_use]], columns)), (len(ids), len(contexts))
    )
    space = read_columns(connection, schema.contexts)
    if space["name"]:
        vectors = np.concatenate([nouns["vector"], fold_in(space, new, usage[len(thesaurus.ids) :], contexts)])
    else:
        vectors, space = fit_space(thesaurus, list(ids), usage, contexts)
        write_columns(connection, schema.contexts, space)
    senses = np.pad(nouns["senses"], ((0, len(new)), (0, 0)))
    write_columns(connection, schema.nouns, {"word": list(ids), "vector": vectors, "senses": senses})
    return noun_ids, vectors / np.float32(127)
