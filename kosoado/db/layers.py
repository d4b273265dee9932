"""A folder's store as a layer over the package's: it holds only what its user's corpora added.

A layer names its own nouns and predicates, so it still fits when a later release ships other frames.
"""

from dataclasses import replace

import numpy as np

from kosoado.core.arrays import look_up, per_group, spread, sum_by_key
from kosoado.core.errors import KnowledgeError
from kosoado.db.examples import MARKERS, MOST_FRAMES, POOLED, pack, rank_examples, slot_keys, unpack
from kosoado.db.folder import SHIPPED, STORE, Folder
from kosoado.db.store import Columns, Store, no_usage, read_store


def store_of(folder: Folder) -> Store:
    store = read_store(path := folder.find(STORE))
    if not store.lies_on:
        return store
    base = read_store(SHIPPED / STORE)
    if store.lies_on["space"] != base.space:
        raise KnowledgeError(f"{path} lies on another release's thesaurus: delete it, and build your corpus again")
    return laid_over(base if "frames" in store.lies_on else without_frames(base), store)


def without_frames(store: Store) -> Store:
    examples = {name: values[:0] for name, values in store.examples.items()}
    return replace(store, predicates={"name": []}, examples=examples, sources=[], counted=[], usage=no_usage())


def laid_over(base: Store, layer: Store) -> Store:
    words, noun_ids = _extended(base.nouns["word"], layer.nouns["word"])
    names, predicate_ids = _extended(base.predicates["name"], layer.predicates["name"])
    is_new = noun_ids >= len(base.nouns["word"])
    nouns = {name: np.concatenate([base.nouns[name], layer.nouns[name][is_new]]) for name in ("vector", "senses")}
    predicates, frames, slots, own_nouns = unpack(layer.examples["key"])
    if layer.lies_on.get("frames", base.frames) != base.frames:
        frames = _numbered_after(base.examples["key"], predicate_ids[predicates], frames)
    keys = pack(predicate_ids[predicates], frames, slots, noun_ids[own_nouns])
    examples = _with_counts(base.examples, *sum_by_key(keys, layer.examples["count"]))
    return Store(
        nouns | {"word": words},
        base.classes,
        base.contexts,
        {"name": names},
        examples,
        base.sources + layer.sources,
        layer.counted,
        usage=layer.usage,
    )


def _extended(known: list[str], more: list[str]) -> tuple[list[str], np.ndarray]:
    ids = dict(zip(known, range(len(known)), strict=True))
    places = np.array([ids.setdefault(name, len(ids)) for name in more], np.int64)
    return list(ids), places


def last_frames(keys: np.ndarray, predicates: np.ndarray) -> np.ndarray:
    """Frames are numbered from 1, so this is also how many each predicate has."""
    if not len(keys):
        return np.zeros(len(predicates), np.int64)
    owners, frames, _, _ = unpack(keys[np.searchsorted(keys, pack(predicates + 1, 0, 0)) - 1])
    return np.where(owners == predicates, frames, 0)


def _numbered_after(base_keys: np.ndarray, predicates: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The frames that a layer added to are gone, so what it added to each becomes a frame of its own."""
    begun = (np.diff(pack(predicates, frames, 0), prepend=-1) != 0) & (frames != POOLED)
    places = begun.cumsum() - per_group(np.minimum, begun.cumsum() - begun, predicates)
    return np.where(frames == POOLED, POOLED, (last_frames(base_keys, predicates) + places).clip(max=MOST_FRAMES))


def _with_counts(examples: Columns, keys: np.ndarray, counts: np.ndarray) -> Columns:
    new = keys[look_up(examples["key"], examples["count"], keys) == 0]
    at = np.searchsorted(examples["key"], new)
    merged = {name: np.insert(values, at, new if name == "key" else 0) for name, values in examples.items()}
    merged["count"][np.searchsorted(merged["key"], keys)] += counts.astype(np.uint32)
    touched = np.unique(slot_keys(keys))
    _, rows = spread(*np.searchsorted(merged["key"], [touched, touched + pack(0, 0, 1)]))
    merged["rank"][rows] = rank_examples(merged["key"][rows], merged["count"][rows])
    return merged


def as_layer(store: Store) -> Store:
    """What a whole store has beyond the package's. One with a thesaurus of its own stays whole."""
    base = read_store(SHIPPED / STORE)
    if store.space != base.space or store.nouns["word"][: len(base.nouns["word"])] != base.nouns["word"]:
        return replace(store, usage=no_usage())
    keys, counts, lies_on = store.examples["key"], store.examples["count"], {"space": base.space}
    has_predicates = store.predicates["name"][: len(base.predicates["name"])] == base.predicates["name"]
    if has_predicates and (look_up(keys, counts, base.examples["key"]) >= base.examples["count"]).all():
        counts = counts - look_up(base.examples["key"], base.examples["count"], keys)
        lies_on["frames"] = base.frames
    predicates, frames, slots, nouns = unpack(keys[counts > 0])
    own_predicates = np.unique(predicates)
    own_nouns = np.union1d(nouns, np.r_[: len(MARKERS), len(base.nouns["word"]) : len(store.nouns["word"])])
    keys = pack(own_predicates.searchsorted(predicates), frames, slots, own_nouns.searchsorted(nouns))
    return Store(
        _rows(store.nouns, own_nouns),
        _rows(store.classes, own_nouns[:0]),
        _rows(store.contexts, own_nouns[:0]),
        _rows(store.predicates, own_predicates),
        {"key": keys, "count": counts[counts > 0], "rank": np.zeros(len(keys), np.uint8)},
        [source for source in store.sources if "frames" not in lies_on or source not in base.sources],
        store.counted,
        lies_on,
        store.usage,
    )


def _rows(columns: Columns, rows: np.ndarray) -> Columns:
    return {
        name: [values[row] for row in rows] if isinstance(values, list) else values[rows]
        for name, values in columns.items()
    }
