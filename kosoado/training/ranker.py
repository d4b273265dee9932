"""Fits what is stacked on the networks: the ranker, the location-class order, thresholds and calibration."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from kosoado.arrays import group_starts, per_group
from kosoado.document import Language
from kosoado.engine.engine import Engine, Reading, Settings
from kosoado.engine.entities import repeated_names
from kosoado.engine.evidence import matrix_of
from kosoado.engine.options import Options
from kosoado.engine.pairs import NOWHERE
from kosoado.engine.selection import Chosen, groups_of, log_odds
from kosoado.engine.tasks import TASKS
from kosoado.terms import NONE, PROPERTIES, ROLES
from kosoado.training import batches
from kosoado.training.batches import Batch, Labelled
from kosoado.training.maxent import fit_maxent
from kosoado.training.properties import fit_classes

_PENALTY = 8.0
_GROUPS = {"ja": ("argument", "zero", "exophoric zero", "direct", "indirect"), "hi": ("pronoun",)}
# A pronoun that probably refers to nothing has no likely antecedent either, so a high bar loses few right links.
_PRONOUN_THRESHOLD = 0.7


class Read(NamedTuple):
    batch: Batch
    reading: Reading

    def right(self, options: Options) -> np.ndarray:
        right = np.zeros(len(options), bool)
        for index, role in enumerate(ROLES[self.reading.table.lang]):
            rows = options.role == index
            right[rows] = self.batch.right(options.anaphor[rows], options.candidate[rows], role)
        return right

    def is_labelled(self, options: Options) -> np.ndarray:
        table = self.reading.table
        slots = zip(
            table.document[options.anaphor],
            options.anaphor - table.document_start[options.anaphor],
            options.role,
            strict=True,
        )
        answers = [item.answers for item in self.batch.items]
        return np.array(
            [answers[d].is_complete or (a, ROLES[table.lang][role]) in answers[d].links for d, a, role in slots], bool
        )


def untrained(engine: Engine, lang: Language) -> Settings:
    suffix = ", for the whole entity" if lang == "hi" else ""
    return {
        "weights": {role: {name + suffix: 1 / len(engine.scorers) for name in engine.scorers} for role in ROLES[lang]},
        "thresholds": dict.fromkeys(_GROUPS[lang], 0.35 if lang == "ja" else _PRONOUN_THRESHOLD),
        "calibration": dict.fromkeys(_GROUPS[lang], (1, 0)),
        "repeated name": 0.5,
        "least similarity": 0,
        "least class score": 0,
        "order": np.zeros((len(ROLES[lang]), NOWHERE + 1)).tolist(),
    }


def read_all(engine: Engine, items: Sequence[Labelled], lang: Language, settings: Settings) -> list[Read]:
    groups = list(batches.groups_of(items, 20_000))
    readings = [engine.read([item.document for item in group], lang, settings) for group in groups]
    return [Read(Batch(group, reading.table), reading) for group, reading in zip(groups, readings, strict=True)]


def train_ranker(
    engine: Engine, held_out: list[Read], dev: list[Read], lang: Language, start: Settings | None = None
) -> Settings:
    """Weights are fitted on documents that no network has seen, and pulled towards `start`; the rest, with dev."""
    prior = start or untrained(engine, lang)
    settings = dict(prior)
    if lang == "ja" and not start:
        settings["order"] = _location_order(held_out + dev)
    for _ in range(2):  # entities come from the ranker's own direct links, so it is fitted again on those
        settings["weights"] = _weights(engine, held_out, settings, prior, lang)
    if lang == "ja" and not start:
        settings["thresholds"] = _thresholds(engine, held_out + dev, settings)
        if engine.method == "classic":
            grid = [
                {"least similarity": a, "least class score": b}
                for a, b in product((0, 0.05, 0.2, 0.4, 0.6), (0, 0.002, 0.01, 0.05, 0.2))
            ]
            settings |= max(grid, key=lambda limits: _f1(engine, dev or held_out, settings | limits)["zero"])
    if lang == "hi" and not start:
        settings["repeated name"] = _repeated_names(held_out + dev)
    if dev:
        settings["calibration"] = _calibration(engine, dev, settings)
    if lang == "ja" and engine.method == "full" and (mixed := _property_weights(held_out + dev)):
        settings["property"] = mixed
    return settings


def _location_order(reads: list[Read]) -> list[list[float]]:
    """The paper's score for a class: the antecedents in it, over the candidates in it, for omitted arguments."""
    roles = ROLES["ja"]
    antecedents, candidates = np.zeros((2, len(roles), NOWHERE + 1))
    for read, task in product(reads, TASKS["ja"]):
        for pairs, role in product(task.pairs(read.reading.table), task.roles):
            right = read.batch.right(pairs.anaphor, pairs.candidate, role) & pairs.in_text
            counted = per_group(np.logical_or, right, pairs.anaphor) & ~per_group(
                np.logical_or, right & pairs.is_attached, pairs.anaphor
            )
            antecedents[roles.index(role)] += np.bincount(pairs.location[right & counted], minlength=NOWHERE + 1)
            candidates[roles.index(role)] += np.bincount(pairs.location[counted], minlength=NOWHERE + 1)
    return list((antecedents / (candidates + 5)).round(4).tolist())


def _weights(
    engine: Engine, reads: list[Read], settings: Settings, prior: Settings, lang: Language
) -> dict[str, dict[str, float]]:
    parts = []
    names: list[str] = []
    for number, read in enumerate(reads):
        for ranking, *_ in engine.decide(read.reading, settings):
            names, options = list(ranking.evidence), ranking.options
            parts.append(
                (matrix_of(ranking.evidence), (number << 32) + options.slot, options.role, read.right(options))
            )
    features, slots, roles, right = map(np.concatenate, zip(*parts, strict=True))
    weights = {}
    for index, role in enumerate(ROLES[lang]):
        own = roles == index
        centre = np.array([prior["weights"][role].get(name, 0) for name in names], float)
        fitted = fit_maxent(features[own].astype(float), slots[own], right[own], penalty=_PENALTY, prior=centre)
        weights[role] = {name: weight for name, weight in zip(names, fitted.round(3).tolist(), strict=True) if weight}
    return weights


def _answers(
    engine: Engine, reads: list[Read], settings: Settings
) -> list[tuple[Chosen, np.ndarray, np.ndarray, Read]]:
    """Each stage's decisions, with which options are right and which of the chosen ones have labels."""
    stages = [(chosen, read) for read in reads for chosen in engine.decide(read.reading, settings)]
    return [
        (c, read.right(c.ranking.options), c.rows[read.is_labelled(c.ranking.options.take(c.rows))], read)
        for c, read in stages
    ]


def _f1(engine: Engine, reads: list[Read], settings: Settings) -> dict[str, float]:
    """Over the slots that have options: near enough to the scorer's to set a threshold by."""
    counts: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for chosen, right, rows, _ in _answers(engine, reads, settings):
        options = chosen.ranking.options
        is_wanted = ~per_group(np.logical_or, right & (options.candidate == NONE), options.slot)
        wanted = np.flatnonzero(right & is_wanted)
        wanted = wanted[group_starts(options.slot[wanted])]
        for name, mask in groups_of(chosen.ranking).items():
            counts[name] += (
                2 * (right & mask)[rows].sum(),
                mask[rows].sum() + mask[wanted].sum() + (right & mask & ~is_wanted)[rows].sum(),
            )
    return {name: float(right / max(total, 1)) for name, (right, total) in counts.items()}


def _thresholds(engine: Engine, reads: list[Read], settings: Settings) -> dict[str, float]:
    """For calibrated probabilities, F1 peaks where the threshold is half of it."""
    return {name: round(max(f1 / 2, 0.2), 2) for name, f1 in _f1(engine, reads, settings).items()}


def _calibration(engine: Engine, reads: list[Read], settings: Settings) -> dict[str, list[float]]:
    found: defaultdict[str, list[np.ndarray]] = defaultdict(list)
    for chosen, right, rows, _ in _answers(engine, reads, settings):
        for name, mask in groups_of(chosen.ranking).items():
            found[name].append(
                np.column_stack([log_odds(chosen.probabilities), np.ones(len(right)), right])[rows[mask[rows]]]
            )
    calibration = {}
    for name, parts in found.items():
        links = np.concatenate(parts)
        features = np.stack([links[:, :2], 0 * links[:, :2]], 1).reshape(-1, 2)
        right = np.stack([links[:, 2] == 1, links[:, 2] == 0], 1).ravel()
        calibration[name] = (
            fit_maxent(features, np.arange(len(right)) // 2, right, penalty=2, prior=np.array([1.0, 0]))
            .round(3)
            .tolist()
        )
    return calibration


def _property_weights(reads: list[Read]) -> Settings:
    features, labels = [], []
    for batch, reading in reads:
        decided, model = reading.properties, reading.property_model
        assert decided and model and reading.encoded_properties is not None
        by_rules, by_encoder = decided.fired @ model.weights(), reading.encoded_properties[decided.rows]
        biases = np.broadcast_to(np.eye(len(PROPERTIES)), (*by_rules.shape, len(PROPERTIES)))
        features.append(
            np.concatenate([by_rules[..., None], by_encoder[..., None], biases], 2).reshape(-1, 2 + len(PROPERTIES))
        )
        labels.append(batch.properties(decided.rows))
    if (np.concatenate(labels) < 0).all():
        return {}
    rules, encoder, *bias = (
        fit_classes(
            np.concatenate(features), np.concatenate(labels), penalty=_PENALTY, prior=np.array([0.5, 0.5, 0, 0, 0])
        )
        .round(3)
        .tolist()
    )
    return {"rules": rules, "encoder": encoder, "bias": bias}


def _repeated_names(reads: list[Read]) -> float:
    """How often a pronoun whose labels list several mentions has a repeated name's earlier mention among them."""
    same, total = 1, 2
    for batch, reading in reads:
        for name, earlier in zip(*repeated_names(reading.table), strict=True):
            start, links = reading.table.document_start[name], batch.items[reading.table.document[name]].answers.links
            if chain := max((right for right in links.values() if name - start in right), key=len, default=None):
                same, total = same + int(earlier - start in chain), total + 1
    return round(same / total, 2)
