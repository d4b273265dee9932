"""Selects each predicate's case frame, and measures how well each candidate fits its slots."""

from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import best_rows, group_starts, of, spread
from kosoado.core.terms import Role
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, POOLED, Slot, pack
from kosoado.knowledge.frames import AGENT_SHARE
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table

_SELECTS = 0.45  # how similar the closest case component must be to a frame's examples


class Fit(NamedTuple):
    """[pair, slot] each."""

    similarity: np.ndarray  # to the nearest of the frame's examples
    association: np.ndarray  # how much more often than by chance the corpus has this very noun there
    filled: np.ndarray  # how often the frame has the slot filled
    agents: np.ndarray  # how often by an agent


def select_frames(table: Table, predicates: np.ndarray) -> np.ndarray:
    """By the closest case component, under the paper's three conditions; otherwise `POOLED`."""
    frames = table.knowledge.case_frames
    closest = table.previous[predicates]
    slot = table.overt_slot[closest] * (of(closest, table.is_noun) & (table.parent[closest] == predicates))
    is_telling = (slot == Slot.WO) | (slot == Slot.NI) | ((slot > 0) & ~table.flag("agent")[closest])
    last = frames.last_frames(table.frame_id[predicates]) * is_telling
    owners, frame = spread(np.ones_like(last), last + 1)
    slots = pack(table.frame_id[predicates][owners], frame, slot[owners])
    filled = frames.count(slots)
    owners, frame, slots, filled = (each[filled > 0] for each in (owners, frame, slots, filled))
    nouns = table.noun_id[closest][owners]
    seen = frames.count(slots, nouns) * (nouns != ANY)
    similarity = np.maximum(
        table.knowledge.thesaurus.similarity(frames.examples(slots), nouns[:, None]).max(1), seen > 0
    )
    best = best_rows(similarity + 0.1 * np.log1p(seen) + 0.01 * np.log1p(filled), owners)
    selected = np.full(len(predicates), POOLED)
    selected[owners[best]] = np.where(similarity[best] >= _SELECTS, frame[best], POOLED)
    return selected


def fit_slots(pairs: Pairs, predicates: np.ndarray, frame: np.ndarray | int, wanted: list[Slot]) -> Fit:
    """`predicates` and `frame` are given for each distinct anaphor."""
    table, frames, thesaurus = pairs.table, pairs.table.knowledge.case_frames, pairs.table.knowledge.thesaurus
    _, owner = pairs.anaphors
    whole = pack(predicates, frame, Slot.ALL)[:, None]
    own, pooled = whole + pack(0, 0, np.array(wanted)), pack(predicates[:, None], POOLED, np.array(wanted))
    in_own = frames.count(own)
    slots = np.where(in_own >= 3, own, pooled)  # a slot that the frame has hardly seen says little
    filled = in_own / (frames.count(whole) + 2)
    in_all, by_agents = frames.count(slots), frames.count(slots, AGENT)
    agents = by_agents / (in_all + 1)
    of_an_agent = (by_agents >= AGENT_SHARE * np.maximum(in_all, 1)) * np.sqrt(agents)

    nouns = np.where(pairs.in_text, table.noun_id[pairs.other], ANY)
    is_agent = table.flag("agent")[pairs.other] & pairs.in_text
    similarity = np.maximum(_likeness(table, slots, owner, nouns), of_an_agent.take(owner, 0) * is_agent[:, None])
    return Fit(similarity, association(table, pooled, owner, nouns), filled.take(owner, 0), agents.take(owner, 0))


def _likeness(table: Table, slots: np.ndarray, owner: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """[noun, slot]: the cosine between each noun and the nearest example in each of its owner's slots."""
    column = np.arange(len(nouns)) - group_starts(owner)[owner]
    padded = np.full((len(slots), column.max(initial=0) + 1), ANY)
    padded[owner, column] = nouns
    examples = table.knowledge.case_frames.examples(slots.ravel()).reshape(*slots.shape, -1)
    return table.knowledge.thesaurus.nearest(examples, padded)[owner, :, column].clip(0, 1)


def association(table: Table, slots: np.ndarray, owner: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """Smoothed pointwise mutual information between each noun and its owner's slots; 0 where nothing is known."""
    frames = table.knowledge.case_frames
    result, has_noun = np.zeros((slots.shape[1], len(nouns)), np.float32), nouns != ANY
    for own, slot, total in zip(result, slots.T, frames.count(slots).T, strict=True):
        known = (has_noun & (total > 0)[owner]).nonzero()[0]
        owners, noun = owner[known], nouns[known]
        expected = total[owners] * frames.noun_shares[noun]
        own[known] = np.log((frames.count(slot[owners], noun) + 0.5) / (expected + 0.5))
    return result.T


def non_gapping(table: Table, nouns: np.ndarray) -> np.ndarray:
    """How often each noun heads a clause that has no gap left for it, as 可能性 does."""
    frames = table.knowledge.case_frames
    every = frames.ids.get(EVERY_PREDICATE, -1)
    outer, head = (frames.count(pack(every, POOLED, slot), nouns) for slot in (Slot.OUTER, Slot.HEAD))
    return np.asarray((nouns != ANY) * outer / (outer + head + 5))


def nearest_frames(
    table: Table, predicates: np.ndarray, roles: np.ndarray, candidates: np.ndarray
) -> list[dict[str, object] | None]:
    """Where the closest case component selects no frame, the one that fits all the predicate's links best."""
    frames, thesaurus = table.knowledge.case_frames, table.knowledge.thesaurus
    slots = np.array([Slot.TOPIC if role == Role.GA2 else Slot[Role(role).name] for role in roles])
    nouns = np.where(candidates >= 0, table.noun_id[candidates.clip(0)], ANY)
    selected, last = select_frames(table, predicates), frames.last_frames(table.frame_id[predicates])
    found: list[dict[str, object] | None] = []
    for own in np.split(np.arange(len(predicates)), np.flatnonzero(np.diff(predicates)) + 1):
        predicate, first = table.frame_id[predicates[own[0]]], own[0]
        frame = np.array([selected[first]]) if selected[first] != POOLED else np.arange(1, last[first] + 1)
        if not len(frame):
            found += [None] * len(own)
            continue
        examples = frames.examples(pack(predicate, frame[:, None], slots[own]).ravel()).reshape(
            len(frame), len(own), -1
        )
        similarity = thesaurus.similarity(examples, nouns[own, None]) + 1e-4 * (examples != ANY)
        best = (similarity.max(2).sum(1) + 0.01 * np.log1p(frames.count(pack(predicate, frame, 0)))).argmax()
        for row, nearest in zip(
            similarity[best], examples[best, np.arange(len(own)), similarity[best].argmax(1)], strict=True
        ):
            example = thesaurus.words[nearest] if nearest != ANY else None
            found.append(
                {
                    "predicate": frames.names[predicate],
                    "number": int(frame[best]),
                    "nearest_example": example,
                    "similarity": round(float(row.max()), 2),
                }
            )
    return found
