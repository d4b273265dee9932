"""Fits the layer of corrections. The networks stay as they are, so this needs no torch."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kosoado.core.arrays import best_rows, per_group
from kosoado.core.terms import ROLES
from kosoado.db.folder import SHIPPED
from kosoado.engine import Engine
from kosoado.scoring.corrections import Cues, Layer, anaphor_cues, candidate_cues, places_of
from kosoado.training.batches import Labelled, parse_gold
from kosoado.training.maxent import Anchor, fit_maxent
from kosoado.training.questions import Questions, groups_of, questions_of

_PENALTY = 0.15
_HOLDS = 1, 0.2, 0.05  # the weight of an ordinary text's question, against a correction's
_ENOUGH = 0.9  # of the held-out corrections right, for the hold to be loosened no further
_FOLDS = 4
_LEAST_WEIGHT = 0.002
_STEPS = 40


class Fitted(NamedTuple):
    layers: dict[str, Layer]  # by role
    tally: Counter[
        str
    ]  # of the labels: "all", "reachable", and those that are right "before" and "after" when held out


def train_corrections(engine: Engine, items: Sequence[Labelled]) -> Fitted:
    """The scores of ordinary text are held where they are, so the weights go to what sets the user's cases apart."""
    labelled = Counter(role for item in items for _, role in item.answers.links)
    roles = [role for role in engine.language.profile.roles if role.label in labelled]
    corrected = list(questions_of(engine, items, roles))
    ordinary = list(questions_of(engine, _ordinary_texts(engine), roles, unlabelled=True))
    layers, tally = {}, Counter(all=sum(count for name, count in labelled.items() if ROLES[name] in roles))
    for role in dict.fromkeys(part.role for part in corrected):
        own, others = ([part for part in parts if part.role == role] for parts in (corrected, ordinary))
        layers[role.label] = _layer(own, others, tally)
    return Fitted(layers, tally)


def _ordinary_texts(engine: Engine) -> list[Labelled]:
    path = SHIPPED / "anchor" / f"{engine.language.code}.txt"
    texts = path.read_text("utf-8").split("\n\n") if path.exists() else []
    return parse_gold([{"text": text} for text in texts], engine.language, engine.models)


def _layer(own: list[Questions], others: list[Questions], tally: Counter[str]) -> Layer:
    ours, theirs = (_names([cues(part.pairs) for part in own]) for cues in (anaphor_cues, candidate_cues))
    features, groups = _features(own, ours, theirs), groups_of(own)
    scores, right = (np.concatenate([getattr(part, name) for part in own]) for name in ("scores", "right"))
    of_others = _features(others, ours, theirs) if others else None
    is_telling = right.copy()  # only an answer's cues, and its strongest rival's, get a weight
    is_telling[best_rows(np.where(right, -np.inf, scores), groups)] = True

    def fitted(rows: np.ndarray, hold: float) -> tuple[np.ndarray, np.ndarray]:
        """Columns, and their weights."""
        used, anchor = np.unique(features[is_telling & rows].indices), None
        if of_others is not None:
            usual = np.concatenate([part.scores for part in others])
            anchor = Anchor(of_others[:, used], groups_of(others), usual, hold)
        return used, fit_maxent(
            features[:, used], groups, right & rows, penalty=_PENALTY, offsets=scores, anchor=anchor, steps=_STEPS
        )

    def right_when_held_out(hold: float) -> int:
        folds, held_out = _folds(own, groups), scores.astype(float)
        for fold in np.unique(folds):
            used, weights = fitted(folds != fold, hold)
            held_out += (folds == fold) * (features[:, used] @ weights)
        return int(right[best_rows(held_out, groups)].sum())

    # Cases that share little can be learnt only if ordinary text may move a little too.
    reachable, right_by_hold = len(np.unique(groups[per_group(np.logical_or, right, groups)])), {}
    for hold in _HOLDS:
        right_by_hold[hold] = right_when_held_out(hold)
        if right_by_hold[hold] >= _ENOUGH * reachable:
            break
    hold = max(right_by_hold, key=right_by_hold.__getitem__)
    tally.update(reachable=reachable, before=int(right[best_rows(scores, groups)].sum()), after=right_by_hold[hold])
    layer: Layer = {}
    names = list(ours), list(theirs)
    for column, weight in zip(*(each.tolist() for each in fitted(np.ones(len(groups), bool), hold)), strict=True):
        if abs(weight) >= _LEAST_WEIGHT:
            layer.setdefault(names[0][column // len(theirs)], {})[names[1][column % len(theirs)]] = round(weight, 3)
    return layer


def _folds(parts: list[Questions], groups: np.ndarray) -> np.ndarray:
    """Whole documents are held out, if there are enough."""
    documents = [
        id(part.pairs.table.documents[at]) for part in parts for at in part.pairs.table.document[part.pairs.anaphor]
    ]
    places = {document: place for place, document in enumerate(dict.fromkeys(documents))}
    return (np.array([*map(places.get, documents)]) if len(places) >= _FOLDS else groups) % _FOLDS


def _names(parts: list[Cues]) -> dict[str, int]:
    found = {cue.values[code] for cues in parts for cue in cues for code in np.unique(cue.codes)} - {""}
    return {name: place for place, name in enumerate(sorted(found))}


def _features(parts: list[Questions], ours: dict[str, int], theirs: dict[str, int]) -> sparse.csr_array:
    """A column for each cue of an anaphor with each cue of a candidate."""
    first, second = (
        np.concatenate([places_of(cues(part.pairs), names) for part in parts])
        for cues, names in ((anaphor_cues, ours), (candidate_cues, theirs))
    )
    cells = [
        (rows := np.flatnonzero((a < len(ours)) & (c < len(theirs))), a[rows] * len(theirs) + c[rows])
        for a, c in product(first.T, second.T)
    ]
    rows, columns = map(np.concatenate, zip(*cells, strict=True))
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(first), len(ours) * len(theirs)))


def added(first: dict[str, Layer], second: dict[str, Layer]) -> dict[str, Layer]:
    """Layers by role, as one."""
    total: dict[str, Layer] = {}
    for role, layer in (*first.items(), *second.items()):
        for ours, weights in layer.items():
            own = total.setdefault(role, {}).setdefault(ours, {})
            own |= {theirs: round(own.get(theirs, 0) + weight, 3) for theirs, weight in weights.items()}
    return total
