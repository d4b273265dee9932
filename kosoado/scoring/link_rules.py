"""The rules on (anaphor, candidate) pairs, with their learnt weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Exophor
from kosoado.models.matrix import Matrix
from kosoado.phrases.candidates import latest
from kosoado.phrases.pairs import Found, Pairs
from kosoado.rules.compiling import Condition, Rule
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
        self._side_by_side = Matrix(np.hstack(self.figures))
        self._needs_link = np.array([not _names_none(rule.when) for rule in self.rules], bool)
        self._favoured = [
            (rule, name) for rule in self.rules if values_of(rule)[0] > 0 for name in _entities_in(rule.when)
        ]

    def fired(self, conditions: Conditions, pairs: Pairs) -> np.ndarray:
        """[pair, rule]. A rule covers having no link only if it says so: to favour all is to favour none."""
        fired = np.zeros((len(self.rules), len(pairs)), bool)
        for index, rule in enumerate(self.rules):
            if (mask := conditions.of_pairs(rule.when, pairs)) is not pairs.nothing:
                fired[index] = mask
        fired[self._needs_link] &= pairs.candidate != Exophor.NONE
        return fired.astype(np.float32).T

    def named_candidates(self, conditions: Conditions, anaphors: np.ndarray) -> Iterator[Found]:
        """The nearest mention of each entity that a rule favours, however far away: an earlier one if there is any."""
        table = conditions.table
        for rule, name in self._favoured:
            tests = [conditions.of_phrases(test)[anaphors] for key, test in rule.when[1] if key == "anaphor"]
            own = anaphors[np.all([anaphors >= 0, *tests], 0)]
            mentions = np.flatnonzero(table.is_spelt(name) & table.is_noun)
            yield (earlier := latest(table, own, mentions, own, 1))
            others = np.setdiff1d(own, earlier[0])
            later = np.append(mentions, -1)[np.searchsorted(mentions, others, "right")]
            yield others, np.where(table.document[later] == table.document[others], later, -1)

    def verdicts(self, fired: np.ndarray) -> Verdicts:
        summed = (fired @ self._side_by_side).reshape(len(fired), len(self.figures), self.applies.shape[1])
        learnt, edited, by_hand, vetoes = summed.transpose(1, 0, 2)
        return Verdicts(learnt, edited, by_hand, vetoes > 0)


def _entities_in(condition: Condition) -> list[str]:
    key, operand = condition
    if key in ("all", "any"):
        return [name for part in operand for name in _entities_in(part)]
    return operand if key == "entity" else []


def _names_none(condition: list[object]) -> bool:
    key, operand = condition
    if key in ("all", "any"):
        assert isinstance(operand, list)
        return any(map(_names_none, operand))
    return key == "exophor" and isinstance(operand, list) and "none" in operand
