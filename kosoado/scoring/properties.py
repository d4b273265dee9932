"""Whether each noun phrase is generic, definite or indefinite (Murata and others)."""

from typing import Any, Literal, NamedTuple

import numpy as np

from kosoado.core.columns import Column
from kosoado.core.terms import PROPERTIES
from kosoado.models.matrix import Matrix
from kosoado.rules.compiling import Rule
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.rule_weights import VETOED, edits, learnt_weights, values_of

PropertyScoring = Literal["manual", "maxent", "balanced"]
# Decisions feed the rules of later phrases. Deciding all at once and repeating gives the left-to-right answer
# for every chain of decisions up to this long.
_ROUNDS = 6


class Properties(NamedTuple):
    rows: np.ndarray
    fired: np.ndarray  # [phrase, rule]
    scores: np.ndarray  # [phrase, class], before vetoes
    probabilities: np.ndarray
    weights: np.ndarray  # [rule, class]
    by_encoder: np.ndarray | None  # its part of the scores
    conditions: Conditions  # on a table that has the properties
    by_discourse: np.ndarray | None = None  # the entities' part of the scores


def fired_rules(rules: list[Rule], conditions: Conditions, rows: np.ndarray) -> np.ndarray:
    masks = np.array([conditions.of_phrases(rule.when) for rule in rules], bool)
    return masks.reshape(len(rules), len(conditions.table.rows)).take(rows, 1).T


def with_properties(conditions: Conditions, rows: np.ndarray, classes: np.ndarray) -> Conditions:
    codes = np.zeros(len(conditions.table.rows), np.intp)
    codes[rows] = classes + 1
    return conditions.given(Column(codes, ["", *PROPERTIES]))


class PropertyModel:
    def __init__(self, rules: list[Rule], learnt: dict[str, Any], scoring: PropertyScoring) -> None:
        self.rules = [rule for rule in rules if not rule.roles]
        width, model = len(PROPERTIES), learnt[scoring]
        self._impossible = np.array(
            [[not possible for possible, _ in rule.outcomes] for rule in self.rules], np.float32
        ).reshape(-1, width)
        self._bias = np.array(model["bias"], np.float32)
        self._sharpness = model["sharpness"]  # maps scores to probabilities
        self._edits = edits(self.rules, model["rules"], width)
        self._learnt = learnt_weights(self.rules, model["rules"], width)
        if scoring == "manual":
            self._learnt = np.array([values_of(rule) for rule in self.rules], np.float32).reshape(-1, width)
            self._edits[:] = 0

    def weights(self, stacked: dict[str, float] | None = None) -> np.ndarray:
        return np.asarray(self._learnt * (stacked["rules"] if stacked else 1) + self._edits)

    def decide(
        self,
        conditions: Conditions,
        encoded: np.ndarray | None = None,
        stacked: dict[str, Any] | None = None,
    ) -> Properties:
        """`encoded` has the encoder's scores for every phrase, and `stacked` the weights that mix them in."""
        rows = np.flatnonzero(conditions.table.is_noun_phrase)
        weights, bias, sharpness, by_encoder = self.weights(stacked), self._bias, self._sharpness, None
        if encoded is not None and stacked:
            by_encoder = stacked["encoder"] * (encoded[rows] - encoded[rows].mean(1, keepdims=True))
            bias, sharpness = by_encoder + np.array(stacked["bias"], np.float32), 1
        classes, matrix = np.full(len(rows), -1), Matrix(weights)
        for _ in range(_ROUNDS):
            fired = fired_rules(self.rules, conditions, rows)
            counts = fired.astype(np.float32)
            scores = counts @ matrix + bias
            vetoed = counts @ self._impossible > 0
            allowed = np.where(vetoed & ~vetoed.all(1, keepdims=True), VETOED, scores)
            if (allowed.argmax(1) == classes).all():
                break
            classes = allowed.argmax(1)
            conditions = with_properties(conditions, rows, classes)
        odds = np.exp(sharpness * (allowed - allowed.max(1, keepdims=True)))
        return Properties(rows, fired, scores, odds / odds.sum(1, keepdims=True), weights, by_encoder, conditions)
