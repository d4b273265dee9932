"""The rules on (anaphor, candidate) pairs, with their learnt weights."""

from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Exophor
from kosoado.models.matrix import Matrix
from kosoado.phrases.pairs import Pairs
from kosoado.rules.compiling import Rule
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.rule_weights import RuleWeights, edits, learnt_weights, values_of
from kosoado.scoring.tasks import Task


class Verdicts(NamedTuple):
    """[pair, role] each."""

    learnt: np.ndarray
    edited: np.ndarray
    by_hand: np.ndarray
    vetoed: np.ndarray


class LinkRules:
    def __init__(self, rules: list[Rule], lang: str, task: Task, learnt: RuleWeights) -> None:
        self.rules = [
            rule for rule in rules if rule.lang == lang and any(role.label in rule.roles for role in task.roles)
        ]
        self.applies = np.array(
            [[role.label in rule.roles for role in task.roles] for rule in self.rules], np.float32
        ).reshape(-1, len(task.roles))
        figures = np.array([[values_of(rule)[0], not rule.outcomes[0][0]] for rule in self.rules], np.float32).reshape(
            -1, 2
        )
        columns = learnt_weights(self.rules, learnt, 1), edits(self.rules, learnt, 1), figures[:, :1], figures[:, 1:]
        self.figures = Verdicts(*(column * self.applies for column in columns))  # [rule, role] each
        self._is_veto = figures[:, 1] > 0

    def fired(self, conditions: Conditions, pairs: Pairs) -> np.ndarray:
        """[pair, rule]. A rule covers having no link only if it says so: to favour all is to favour none."""
        fired = np.zeros((len(self.rules), len(pairs)), np.float32)
        is_link = pairs.candidate != Exophor.NONE
        for index, rule in enumerate(self.rules):
            fired[index] = conditions.of_pairs(rule.when, pairs) & (is_link | _names_none(rule.when))
        return fired.T

    def verdicts(self, fired: np.ndarray) -> Verdicts:
        learnt, edited, by_hand, vetoes = np.hsplit(fired @ Matrix(np.hstack(self.figures)), len(self.figures))
        return Verdicts(learnt, edited, by_hand, vetoes > 0)


def _names_none(condition: list[object]) -> bool:
    key, operand = condition
    if key in ("all", "any"):
        assert isinstance(operand, list)
        return any(map(_names_none, operand))
    return key == "exophor" and isinstance(operand, list) and "none" in operand
