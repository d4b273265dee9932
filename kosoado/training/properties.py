"""Fits the three scorings of the referential property."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from kosoado.core.errors import InputError
from kosoado.core.terms import PROPERTIES
from kosoado.knowledge.base import KnowledgeBase
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.profile import Profile
from kosoado.scoring.properties import PropertyModel, PropertyScoring, fired_rules, with_properties
from kosoado.scoring.rule_weights import values_of
from kosoado.training.batches import Batch, Labelled
from kosoado.training.maxent import fit_maxent

_CLASSES = len(PROPERTIES)
_PENALTY = 3.0


def fit_classes(features: np.ndarray | sparse.csr_array, labels: np.ndarray, **options: Any) -> np.ndarray:
    """`features` has a row for each class of each phrase."""
    right = (labels[:, None] == np.arange(_CLASSES)).ravel()
    return fit_maxent(features, np.repeat(np.arange(len(labels)), _CLASSES), right, **options)


def train_properties(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    profile: Profile,
    knowledge: KnowledgeBase,
    start: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """With `start`, weights are pulled towards those, so that a few labels adjust the model and do not erase it."""
    rules = [rule for rule in knowledge.rules if not rule.roles]
    batch, checked = (
        Batch(items, profile.table([item.document for item in items], knowledge)) for items in (train, dev or train)
    )
    conditions = Conditions(batch.table)
    rows = np.flatnonzero(batch.table.is_noun_phrase)
    labels = batch.properties(rows)
    known = labels >= 0
    if not known.any():
        raise InputError("no labelled span ends in a noun phrase: check the offsets, which count code points")
    shares = np.bincount(labels[known], minlength=_CLASSES) / known.sum()
    learnt: dict[str, Any] = {"manual": {"bias": [0] * _CLASSES, "rules": {}, "sharpness": 1}}
    scorings: tuple[PropertyScoring, ...] = ("maxent", "balanced")
    for scoring in scorings:
        importance = 1 / (_CLASSES * shares[labels[known]]) if scoring == "balanced" else np.ones(known.sum())
        prior = None
        if start:
            prior = np.append(PropertyModel(rules, start, scoring).weights().ravel(), start[scoring]["bias"])
        # Rules see earlier decisions: at first the labels stand in for those, and then the model's own do.
        conditions = with_properties(conditions, rows, labels)
        for _ in range(2):
            fired = np.column_stack([fired_rules(rules, conditions, rows[known]), np.ones(known.sum())])
            features = sparse.kron(sparse.csr_array(fired), sparse.eye_array(_CLASSES), "csr")
            weights = fit_classes(
                features, labels[known], penalty=_PENALTY, importance=importance.repeat(_CLASSES), prior=prior
            )
            *by_rule, bias = weights.reshape(-1, _CLASSES).round(3).tolist()
            by_id = {
                rule.id: {"weights": row, "values": values_of(rule)} for rule, row in zip(rules, by_rule, strict=True)
            }
            learnt[scoring] = {"bias": bias, "rules": by_id, "sharpness": 1}
            conditions = PropertyModel(rules, learnt, scoring).decide(conditions).conditions
    for scoring in ("manual", *scorings):
        learnt[scoring]["sharpness"] = _sharpness(PropertyModel(rules, learnt, scoring), checked)
    return learnt | {"fitted on": {"properties": PROPERTIES}}


def _sharpness(model: PropertyModel, batch: Batch) -> float:
    decided = model.decide(Conditions(batch.table))
    weight = fit_classes(decided.scores.reshape(-1, 1), batch.properties(decided.rows), penalty=1, prior=np.ones(1))
    return round(max(float(weight[0]), 0.05), 3)
