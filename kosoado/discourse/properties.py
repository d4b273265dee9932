"""The referential property follows the entities: a later mention, a name and a date are definite."""

import numpy as np

from kosoado.core.terms import PROPERTIES, Role
from kosoado.discourse.decisions import Decision
from kosoado.scoring.properties import Properties

# In log-odds, so that a user's rule can still outweigh them. A kind can be mentioned again too, and stays generic.
_LATER_MENTION, _NAME = 1.5, 3.0
_NAMES = ("person", "organization", "location", "artifact", "date")
_DEFINITE = PROPERTIES.index("definite")


def followed(decided: Properties, decisions: list[Decision]) -> Properties:
    table = decided.conditions.table
    is_repeated = np.zeros(len(table.rows))
    for each in decisions:
        if each.role == Role.DIRECT and (each.target >= 0 or each.party):
            is_repeated[each.anaphor] = each.score
    gains = np.zeros_like(decided.probabilities)
    gains[:, _DEFINITE] = np.maximum(_LATER_MENTION * is_repeated, _NAME * table["name"].isin(*_NAMES))[decided.rows]
    odds = decided.probabilities * np.exp(gains)
    return decided._replace(
        scores=decided.scores + gains, probabilities=odds / odds.sum(1, keepdims=True), by_discourse=gains
    )
