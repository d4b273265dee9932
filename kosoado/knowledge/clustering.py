"""Bundles of examples to case frames: similar bundles merge, with each other or into the store's frames."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from kosoado.core.arrays import group_starts, look_up, ranks, sum_by_key, unit
from kosoado.core.keys import pair_keys, split_keys
from kosoado.db.examples import AGENT, ANY, CASE_SLOTS, MOST_FRAMES, POOLED, Slot, pack, slot_keys, unpack

_SAME_USAGE = 0.4  # the cosine from which two bundles are one frame
_SUBJECT_WEIGHT = 0.5  # most senses take an agent, so a subject says less about which is meant
_CLUSTERED = 200  # a predicate's largest bundles; the others join the frames that these make
_NEW_FRAMES = 24
_EXAMPLES = 30  # that one build adds to a frame's slot
_TYPICAL = 3  # examples that a frame's slot keeps however rare they are


def merge(
    old: tuple[np.ndarray, np.ndarray], rows: np.ndarray, vectors: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """The store's (keys, counts) for some predicates, with `rows` added.

    A row is a predicate, its bundle, a slot, a noun and a count; bundle 0 has no closest case component.
    New examples seen fewer than `least` times are pruned, and the store's own never are.
    """
    old_keys, old_counts = old
    predicates, bundles, slots, nouns, counts = rows.T
    frames = np.zeros(len(rows), np.int64)
    bundled = bundles > 0
    frames[bundled] = _frames(old, rows[bundled], vectors, least)
    framed = frames > 0
    keys, sums = sum_by_key(
        np.concatenate([pack(predicates, POOLED, slots, nouns), pack(predicates, frames, slots, nouns)[framed]]),
        np.concatenate([counts, counts[framed]]),
    )
    _, frames, _, nouns = unpack(keys)
    is_example = nouns > AGENT
    places = ranks(sums * is_example, slot_keys(keys))
    is_frequent = (sums >= least) & ((frames == POOLED) | ~is_example | (places < _EXAMPLES))
    is_typical = (frames != POOLED) & (places < _TYPICAL) & (look_up(keys, sums, slot_keys(keys)) >= least)
    wanted = is_frequent | is_typical | (look_up(old_keys, old_counts, keys) > 0)
    # Markers are kept with their slot, and a slot for as long as it is frequent enough itself.
    wanted |= ~is_example & look_up(keys, wanted, slot_keys(keys))
    return sum_by_key(np.concatenate([old_keys, keys[wanted]]), np.concatenate([old_counts, sums[wanted]]))


def _frames(old: tuple[np.ndarray, np.ndarray], rows: np.ndarray, vectors: np.ndarray, least: int) -> np.ndarray:
    """Each row's frame, or 0. The store's frames stand among the bundles, before the new ones."""
    stored = np.stack([*unpack(old[0]), old[1]], 1)
    stored = stored[(stored[:, 1] != POOLED) & np.isin(stored[:, 0], rows[:, 0])]
    predicates, bundles, slots, nouns, counts = np.concatenate([stored, rows + np.array([0, MOST_FRAMES, 0, 0, 0])]).T
    identities, owners = np.unique(pair_keys(predicates, bundles), return_inverse=True)
    sizes = np.bincount(owners, counts * (slots == 0), len(identities))
    is_case = (slots > 0) & (slots <= len(CASE_SLOTS)) & (nouns != ANY)
    cells = (owners * len(CASE_SLOTS) + slots - 1)[is_case], nouns[is_case]
    weights = np.where(slots == Slot.GA, _SUBJECT_WEIGHT, 1) * counts
    usage = sparse.csr_array(
        (weights[is_case].astype(np.float32), cells), (len(identities) * len(CASE_SLOTS), len(vectors))
    )
    profiles = unit((usage @ vectors).reshape(len(identities), len(CASE_SLOTS) * vectors.shape[1]))
    predicates, bundles = split_keys(identities)
    is_stored = bundles <= MOST_FRAMES
    frames = np.zeros(len(identities), np.int64)
    starts = group_starts(predicates).tolist()
    for start, stop in zip(starts, [*starts[1:], len(identities)], strict=False):
        new = start + int(is_stored[start:stop].sum())
        if new > start or sizes[new:stop].sum() >= 2 * least - 1:
            frames[new:stop] = _cluster(profiles[start:new], profiles[new:stop], sizes[new:stop], 2 * least - 1)
    return frames[owners[len(stored) :]]


def _cluster(stored: np.ndarray, profiles: np.ndarray, sizes: np.ndarray, least: int) -> np.ndarray:
    frames = _nearest(profiles, stored)
    left = np.flatnonzero(frames == 0)
    seeds = left[np.argsort(-sizes[left], kind="stable")[:_CLUSTERED]]
    if not len(seeds):
        return frames
    clusters = np.zeros(1, np.int64)
    if len(seeds) > 1:
        distances = (1 - profiles[seeds] @ profiles[seeds].T)[np.tri(len(seeds), k=-1, dtype=bool).T].clip(0)
        clusters = fcluster(linkage(distances, "average"), 1 - _SAME_USAGE, "distance") - 1
    totals = np.bincount(clusters, sizes[seeds])
    largest = np.argsort(-totals, kind="stable")[
        : min(_NEW_FRAMES, MOST_FRAMES - len(stored), int((totals >= least).sum()))
    ]
    members = clusters == largest[:, None]
    joined = _nearest(profiles[left], unit((members * sizes[seeds]).astype(np.float32) @ profiles[seeds]))
    frames[left] = np.where(joined > 0, len(stored) + joined, 0)
    frame, seed = np.argwhere(members).T
    frames[seeds[seed]] = len(stored) + 1 + frame
    return frames


def _nearest(profiles: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The number of the most similar frame, or 0 if none is similar enough."""
    return np.asarray(np.column_stack([np.full(len(profiles), _SAME_USAGE), profiles @ frames.T]).argmax(1))
