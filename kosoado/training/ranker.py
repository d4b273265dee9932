"""Fits the ranker that is stacked on the networks, and the location-class order."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from kosoado.core.arrays import per_group
from kosoado.core.keys import pair_keys
from kosoado.core.terms import CASES, PROPERTIES, LocationClass, Role
from kosoado.engine import Engine
from kosoado.scoring.features import matrix_of
from kosoado.scoring.settings import Settings
from kosoado.training import calibration
from kosoado.training.batches import Read
from kosoado.training.maxent import fit_maxent
from kosoado.training.properties import fit_classes

_PENALTY = 8.0


def untrained(engine: Engine) -> Settings:
    """Each model has an equal say: for the whole entity, where pronouns hand their probability on."""
    profile, models = engine.language.profile, engine.method.models
    suffixes = [""] if profile.roles[0] in CASES else [", for the whole entity", ", for a noun"]
    weights = {
        role.label: {name + suffix: 1 / len(models) for name in models for suffix in suffixes} for role in profile.roles
    }
    thresholds = dict.fromkeys(profile.link_classes, 0.35) | dict(engine.language.schooling.thresholds)
    return Settings(weights, thresholds, {name: [1, 0] for name in profile.link_classes})


def train_ranker(engine: Engine, held_out: list[Read], dev: list[Read], start: Settings | None) -> dict[str, Any]:
    """Weights are fitted on documents that no network has seen, and pulled towards `start`; the rest, with dev."""
    settings = prior = start or replace(untrained(engine), order=_location_order(held_out + dev))
    for _ in range(2):  # entities come from the ranker's own direct links, so it is fitted again on those
        weights, features = _weights(engine, held_out, settings, prior)
        settings = replace(settings, weights=weights)
    if not start:
        settings = calibration.with_thresholds(engine, held_out, dev, settings)
    if dev:
        settings = replace(settings, calibration=calibration.calibration(engine, dev, settings))
    return replace(settings, property=_property_weights(held_out + dev) or settings.property).to_json(features)


def _location_order(reads: list[Read]) -> np.ndarray:
    """The paper's score for a class: the antecedents in it, over the candidates in it, for omitted arguments."""
    antecedents, candidates = np.zeros((2, len(Role), len(LocationClass)))
    for (batch, reading), task in product(reads, reads[0][1].profile.tasks):
        for pairs, role in product(task.pairs(reading.table, batch.labelled(task)), task.roles):
            right = batch.right(pairs.anaphor, pairs.candidate, role) & pairs.in_text
            has_antecedent, is_attached = (
                per_group(np.logical_or, each, pairs.anaphor) for each in (right, right & pairs.is_attached)
            )
            counted = has_antecedent & ~is_attached
            antecedents[role] += np.bincount(pairs.location[right & counted], minlength=len(LocationClass))
            candidates[role] += np.bincount(pairs.location[counted], minlength=len(LocationClass))
    return (antecedents / (candidates + 5)).round(4).astype(np.float32)


def _weights(
    engine: Engine, reads: list[Read], settings: Settings, prior: Settings
) -> tuple[dict[str, dict[str, float]], list[str]]:
    parts, names = [], list[str]()
    for index, (batch, reading) in enumerate(reads):
        for ranking, *_ in engine.choose(reading, settings):
            names, shortlist = list(ranking.features), ranking.shortlist
            parts.append(
                (
                    matrix_of(ranking.features),
                    pair_keys(index, shortlist.question),
                    shortlist.role,
                    batch.right_in(shortlist),
                )
            )
    features, questions, roles, right = map(np.concatenate, zip(*parts, strict=True))
    weights = {}
    for role in engine.language.profile.roles:
        own, centre = roles == role, np.array([prior.weights[role.label].get(name, 0) for name in names], float)
        fitted = fit_maxent(features[own].astype(float), questions[own], right[own], penalty=_PENALTY, prior=centre)
        weights[role.label] = {
            name: weight for name, weight in zip(names, fitted.round(3).tolist(), strict=True) if weight
        }
    return weights, names


def _property_weights(reads: list[Read]) -> dict[str, Any] | None:
    features, labels = [], []
    for batch, reading in reads:
        decided, model, encoded = reading.properties, reading.property_model, reading.classes.get("property")
        if not (decided and model) or encoded is None:
            return None
        by_rules = decided.fired @ model.weights()
        biases = np.broadcast_to(np.eye(len(PROPERTIES)), (*by_rules.shape, len(PROPERTIES)))
        features.append(np.dstack([by_rules, encoded[decided.rows], biases]).reshape(-1, 2 + len(PROPERTIES)))
        labels.append(batch.properties(decided.rows))
    if (np.concatenate(labels) < 0).all():
        return None
    weights = fit_classes(
        np.concatenate(features), np.concatenate(labels), penalty=_PENALTY, prior=np.array([0.5, 0.5, 0, 0, 0])
    )
    rules, encoder, *bias = weights.round(3).tolist()
    return {"rules": rules, "encoder": encoder, "bias": bias}
