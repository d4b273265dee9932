"""Fits a ranker's thresholds, and the map from its scores to probabilities."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from kosoado.core.arrays import group_starts, per_group
from kosoado.discourse.selection import Chosen, closest, log_odds
from kosoado.engine import Engine
from kosoado.scoring.settings import Settings
from kosoado.training.batches import Read
from kosoado.training.maxent import fit_maxent

_LEAST_THRESHOLD = 0.2


def with_thresholds(engine: Engine, held_out: list[Read], dev: list[Read], settings: Settings) -> Settings:
    """For calibrated probabilities, F1 peaks where the threshold is half of it."""
    maps, fitted = calibration(engine, held_out + dev, settings), {}
    for name, f1 in _f1(engine, held_out + dev, settings).items():
        slope, shift = maps[name]
        before_calibration = (log_odds(np.array(f1 / 2)) - shift) / slope
        fitted[name] = round(max(float(1 / (1 + np.exp(-before_calibration))), _LEAST_THRESHOLD), 2)
    settings = replace(settings, thresholds=settings.thresholds | fitted | dict(engine.language.schooling.thresholds))
    if engine.method.select is not closest or "zero" not in settings.thresholds:
        return settings
    limits = product((0, 0.05, 0.2, 0.4, 0.6), (0, 0.002, 0.01, 0.05, 0.2))
    grid = (replace(settings, least_similarity=similarity, least_class_score=score) for similarity, score in limits)
    return max(grid, key=lambda tried: _f1(engine, dev or held_out, tried)["zero"])


def _judged(engine: Engine, reads: list[Read], settings: Settings) -> Iterator[tuple[Chosen, np.ndarray, np.ndarray]]:
    """Each part's choices, with which candidates are right and which of the chosen ones have labels."""
    for batch, reading in reads:
        for chosen in engine.choose(reading, settings):
            shortlist = chosen.ranking.shortlist
            yield chosen, batch.right_in(shortlist), chosen.rows[batch.is_labelled(shortlist.take(chosen.rows))]


def _f1(engine: Engine, reads: list[Read], settings: Settings) -> dict[str, float]:
    """Over the questions that have candidates: near enough to the scorer's to set a threshold by."""
    counts: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for chosen, right, rows in _judged(engine, reads, settings):
        shortlist = chosen.ranking.shortlist
        is_wanted = ~per_group(np.logical_or, right & ~shortlist.is_link, shortlist.question)
        wanted = np.flatnonzero(right & is_wanted)
        wanted = wanted[group_starts(shortlist.question[wanted])]
        for name, mask in chosen.ranking.classes.items():
            optional = (right & mask & ~is_wanted)[rows].sum()
            counts[name] += 2 * (right & mask)[rows].sum(), mask[rows].sum() + mask[wanted].sum() + optional
    return {name: float(right / max(total, 1)) for name, (right, total) in counts.items()}


def calibration(engine: Engine, reads: list[Read], settings: Settings) -> dict[str, list[float]]:
    found: defaultdict[str, list[np.ndarray]] = defaultdict(list)
    for chosen, right, rows in _judged(engine, reads, settings):
        for name, mask in chosen.ranking.classes.items():
            found[name].append(
                np.column_stack([log_odds(chosen.probabilities), np.ones(len(right)), right])[rows[mask[rows]]]
            )
    fitted = {}
    for name, parts in found.items():
        links = np.concatenate(parts)
        features = np.stack([links[:, :2], 0 * links[:, :2]], 1).reshape(-1, 2)
        right = np.stack([links[:, 2] == 1, links[:, 2] == 0], 1).ravel()
        weights = fit_maxent(features, np.arange(len(right)) // 2, right, penalty=2, prior=np.array([1.0, 0]))
        fitted[name] = weights.round(3).tolist()
    return fitted
