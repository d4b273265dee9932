"""Whether each Japanese noun phrase is generic, definite or indefinite (Murata and others)."""

from typing import Any, Literal, NamedTuple

import numpy as np

from kosoado.engine.conditions import Conditions
from kosoado.engine.matrix import Matrix
from kosoado.engine.maxent import VETOED, edits, learnt_weights, values_of
from kosoado.engine.table import Table, of
from kosoado.rules.language import Rule
from kosoado.terms import PROPERTIES

Scoring = Literal["manual", "maxent", "balanced"]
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


def noun_phrases(table: Table) -> np.ndarray:
    ends_compound = ~(table.flag("in_compound") & of(table.next, table.is_noun | table.is_verbal)) | (
        table.conjunct >= 0
    )
    refers = ~table["subpos"].isin("形式名詞", "副詞的名詞") & ~table["pronoun"].isin("determiner")
    return np.flatnonzero(table.is_noun & ends_compound & refers)


def fired_rules(rules: list[Rule], conditions: Conditions, rows: np.ndarray) -> np.ndarray:
    return (
        np.array([conditions.of_phrases(rule.when) for rule in rules], bool).reshape(len(rules), -1)[:, rows].T
        if rules
        else np.zeros((len(rows), 0), bool)
    )


def set_properties(table: Table, rows: np.ndarray, classes: np.ndarray) -> None:
    codes = np.zeros(len(table.rows), np.int32)
    codes[rows] = classes + 1
    table.set("property", codes, ("", *PROPERTIES))


class PropertyModel:
    def __init__(self, rules: list[Rule], learnt: dict[str, Any], scoring: Scoring) -> None:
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
        table: Table,
        conditions: Conditions,
        encoded: np.ndarray | None = None,
        stacked: dict[str, Any] | None = None,
    ) -> Properties:
        """`encoded` has the encoder's scores for every phrase, and `stacked` the weights that mix them in."""
        rows = noun_phrases(table)
        weights, bias, sharpness, by_encoder = self.weights(stacked), self._bias, self._sharpness, None
        if encoded is not None and stacked:
            by_encoder = stacked["encoder"] * (encoded[rows] - encoded[rows].mean(1, keepdims=True))
            bias, sharpness = by_encoder + np.array(stacked["bias"], np.float32), 1
        classes = np.full(len(rows), -1)
        for _ in range(_ROUNDS):
            fired = fired_rules(self.rules, conditions, rows)
            counts = fired.astype(np.float32)
            scores = counts @ Matrix(weights) + bias
            vetoed = counts @ self._impossible > 0
            allowed = np.where(vetoed & ~vetoed.all(1, keepdims=True), VETOED, scores)
            if (allowed.argmax(1) == classes).all():
                break
            classes = allowed.argmax(1)
            set_properties(table, rows, classes)
        odds = np.exp(sharpness * (allowed - allowed.max(1, keepdims=True)))
        return Properties(rows, fired, scores, odds / odds.sum(1, keepdims=True), weights, by_encoder)
