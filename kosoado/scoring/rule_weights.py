"""What the maximum-entropy models share: how an edited rule counts."""

import numpy as np

from kosoado.rules.compiling import Rule

EDIT_SCALE = 1.0  # log-odds for each point of value
VETOED = -1e4
RuleWeights = dict[str, dict[str, list[float]]]  # by rule id: its "weights", and the "values" that it had in training


def learnt_weights(rules: list[Rule], learnt: RuleWeights, width: int) -> np.ndarray:
    weights = [learnt[rule.id]["weights"] if rule.id in learnt else [] for rule in rules]
    return np.array([row if len(row) == width else [0] * width for row in weights], np.float32).reshape(-1, width)


def edits(rules: list[Rule], learnt: RuleWeights, width: int) -> np.ndarray:
    """The change in each rule's values since training, scaled. All of a new rule's value is change."""
    now = np.array([values_of(rule) for rule in rules], np.float32).reshape(-1, width)
    then = [learnt[rule.id]["values"] if rule.id in learnt else [] for rule in rules]
    return np.asarray(
        EDIT_SCALE
        * (now - np.array([row if len(row) == width else [0] * width for row in then], np.float32).reshape(-1, width))
    )


def values_of(rule: Rule) -> list[float]:
    return [value for _, value in rule.outcomes]
