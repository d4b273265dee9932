"""Selects each predicate's case frame, and measures how well each candidate fits its slots."""

from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import best_rows, group_starts, of, spread
from kosoado.core.keys import PairSums
from kosoado.core.terms import CASES, Role
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, POOLED, Slot, pack
from kosoado.knowledge.frames import AGENT_SHARE
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table

_SELECTS = 0.45  # how similar the closest case component must be to a frame's examples
_SLOT_OF_CASE = np.array([Slot.TOPIC if role == Role.GA2 else Slot[role.name] for role in CASES])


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
    table, frames = pairs.table, pairs.table.knowledge.case_frames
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
    shares, known = np.zeros(len(nouns), np.float32), nouns != ANY
    outer, head = frames.count(pack(every, POOLED, np.array([[Slot.OUTER], [Slot.HEAD]])), nouns[known])
    shares[known] = outer / (outer + head + 5)
    return shares


def nearest_frames(
    table: Table, predicates: np.ndarray, roles: np.ndarray, candidates: np.ndarray
) -> list[dict[str, object] | None]:
    """Where the closest case component selects no frame, the one that fits all the predicate's links best."""
    frames, thesaurus = table.knowledge.case_frames, table.knowledge.thesaurus
    distinct, owner = np.unique(predicates, return_inverse=True)
    ids, selected = table.frame_id[distinct], select_frames(table, distinct)
    is_open = selected == POOLED
    first, stop = np.where(is_open, 1, selected), np.where(is_open, frames.last_frames(ids), selected) + 1
    # Each link is tried in each frame that its predicate may have.
    link, frame = spread(first[owner], stop[owner])
    nouns = np.where(candidates >= 0, table.noun_id[candidates.clip(0)], ANY)
    examples = frames.examples(pack(ids[owner[link]], frame, _SLOT_OF_CASE[roles[link]]))
    similarity = thesaurus.similarity(examples, nouns[link, None]) + 1e-4 * (examples != ANY)
    fit, nearest = similarity.max(1), examples[np.arange(len(link)), similarity.argmax(1)]
    in_all = PairSums(owner[link], frame, fit).of(owner[link], frame)
    best = best_rows(in_all + 0.01 * np.log1p(frames.count(pack(ids[owner[link]], frame, Slot.ALL))), link)
    found: list[dict[str, object] | None] = [None] * len(predicates)
    for own, number, example, figure in zip(
        *(each[best].tolist() for each in (link, frame, nearest, fit)), strict=True
    ):
        found[own] = {
            "predicate": frames.names[ids[owner[own]]],
            "number": number,
            "nearest_example": thesaurus.words[example] if example != ANY else None,
            "similarity": round(figure, 2),
        }
    return found
