"""Adds shards' counts to a store, one partition of the predicates at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from kosoado.core.arrays import group_starts, sum_by_key
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, MARKERS, Slot, pack, rank_examples, slot_keys, unpack
from kosoado.db.store import Store, no_usage
from kosoado.knowledge.classes import guessed_classes
from kosoado.knowledge.clustering import merge
from kosoado.knowledge.counting import PARTITIONS, Labeller, partition_of
from kosoado.knowledge.frames import Frames
from kosoado.knowledge.space import fit_space, fold_in
from kosoado.knowledge.thesaurus import Thesaurus
from kosoado.knowledge.usage import summed

# In a corpus of this many sentences, what is seen once is more often a parsing error than knowledge.
_LARGE_CORPUS = 200_000
_WELL_KNOWN = 20  # uses of a noun, from which its vector says how texts use it


class _Counts:
    """The shards' rows under one vocabulary, summed and spilt to disk by partition."""

    def __init__(self, shards: Sequence[Path], scratch: Path) -> None:
        ids = {marker: index for index, marker in enumerate(MARKERS)}
        self._files = [scratch / f"partition{index}" for index in range(PARTITIONS)]
        for file in self._files:
            file.write_bytes(b"")
        self.sentences, usage = [], [no_usage()]
        for path in shards:
            with np.load(path) as shard:
                self.sentences.append(int(shard["sentences"]))
                usage.append({"key": shard["usage_keys"], "count": shard["usage_counts"]})
                if sum(len(part["key"]) for part in usage[1:]) > len(usage[0]["key"]):  # bounds the memory
                    usage = [summed(*usage)]
                words = shard["words"].tobytes().decode().split("\n")
                ours = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
                for index, file in enumerate(self._files):
                    rows = shard[f"rows{index}"]
                    rows[:, ::2] = ours[rows[:, ::2]]
                    with file.open("ab") as stream:
                        stream.write(rows.tobytes())
        self.words, self.usage = list(ids), summed(*usage)

    def partitions(self) -> Iterator[np.ndarray]:
        """Rows of predicate, bundle, slot, noun and count."""
        for file in self._files:
            predicates, closest, key, slots, nouns, counts = (
                np.fromfile(file, np.int32).reshape(-1, 6).astype(np.int64).T
            )
            yield np.stack([predicates, closest * len(self.words) + key, slots, nouns, counts], 1)


def add_counts(store: Store, shards: Sequence[Path], scratch: Path, labels_of: Labeller) -> tuple[Store, list[int]]:
    """Also returns how many sentences each shard had."""
    counts = _Counts(shards, scratch)
    least = 2 if sum(counts.sentences) >= _LARGE_CORPUS else 1
    store, noun_ids = _add_nouns(store, counts, 4 * least - 3, labels_of)
    names, stored, vectors = store.predicates["name"], store.examples, store.nouns["vector"] / np.float32(127)
    predicate_ids = {name: index for index, name in enumerate(names)}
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
    examples = {"key": keys[order], "count": sums[order], "rank": ranks[order]}
    usage = summed(store.usage, {name: own[counts.usage["count"] >= least] for name, own in counts.usage.items()})
    return replace(store, predicates={"name": list(predicate_ids)}, examples=examples, usage=usage), counts.sentences


def _add_nouns(store: Store, counts: _Counts, least: int, labels_of: Labeller) -> tuple[Store, np.ndarray]:
    """Gives new nouns their vectors. Also returns each of the shards' words' noun, or -1."""
    thesaurus = Thesaurus(store.nouns, store.classes)
    pooled = [sum_by_key(pack(rows[:, 0], 0, rows[:, 2], rows[:, 3]), rows[:, 4]) for rows in counts.partitions()]
    keys, sums = map(np.concatenate, zip(*pooled, strict=True))
    predicates, _, slots, words = unpack(keys)
    is_use = (words > AGENT) & (predicates != [*counts.words, EVERY_PREDICATE].index(EVERY_PREDICATE))
    uses = np.bincount(words, sums * is_use, len(counts.words))
    new = [word for word, count in zip(counts.words, uses, strict=True) if count >= least and word not in thesaurus.ids]
    ids = thesaurus.ids | {word: len(thesaurus.ids) + index for index, word in enumerate(new)}
    noun_ids = np.array([ids.get(word, -1) for word in counts.words])

    is_use &= noun_ids[words] >= 0
    starts = group_starts(slot_keys(keys[is_use]))
    columns = np.repeat(np.arange(len(starts)), np.diff(starts, append=is_use.sum()))
    pairs = zip(predicates[is_use][starts].tolist(), slots[is_use][starts].tolist(), strict=True)
    contexts = [f"{Slot(slot).label} {counts.words[predicate]}" for predicate, slot in pairs]
    usage = sparse.csr_array(
        (sums[is_use].astype(float), (noun_ids[words[is_use]], columns)), (len(ids), len(contexts))
    )
    senses = np.pad(store.nouns["senses"], ((0, len(new)), (0, 0)))
    if (space := store.contexts)["name"]:
        folded = fold_in(space, list(map(labels_of, new)), usage[len(thesaurus.ids) :], contexts)
        vectors = np.concatenate([store.nouns["vector"], folded])
        in_texts = np.flatnonzero(Frames(store.predicates, store.examples, thesaurus).noun_counts >= _WELL_KNOWN)
        senses[len(thesaurus.ids) :, 0] = -guessed_classes(folded, thesaurus, in_texts)
    else:
        vectors, space = fit_space(thesaurus, list(map(labels_of, ids)), usage, contexts)
    return replace(store, nouns={"word": list(ids), "vector": vectors, "senses": senses}, contexts=space), noun_ids
