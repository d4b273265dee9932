"""A determiner and its noun (Inoue and others): tournaments select antecedents, and a classifier the anaphora type."""

from typing import Any, NamedTuple

import numpy as np

from kosoado.core.arrays import group_starts
from kosoado.core.terms import Exophor
from kosoado.models.manifest import FittedOn

TYPES = ("direct", "indirect", "exophoric")
# Which tournaments' winners the type classifier sees. aC/S sees the anaphor alone, and cC/S every candidate at once.
CONFIGURATIONS = {
    "aC/S": (),
    "cC/S": (),
    "sS/C": ("single",),
    "dS/C": ("direct",),
    "iS/C": ("indirect",),
    "pS/C": ("direct", "indirect"),
}


class Contest(NamedTuple):
    """Some determined nouns, and for each the candidates before its determiner, nearest first."""

    anaphors: np.ndarray
    lemmas: list[str]
    own: np.ndarray  # [anaphor, feature]
    context: np.ndarray  # [anaphor, feature]
    owner: np.ndarray
    candidates: np.ndarray
    features: np.ndarray  # [candidate, feature]
    names: dict[str, list[str]]  # of the anaphors' features, and of the candidates'

    def arranged(self, fitted_on: FittedOn) -> Contest:
        """With its features in the order of a model's weights."""
        own, features = (
            [ours.index(name) for name in fitted_on.names(kind, ours)] for kind, ours in self.names.items()
        )
        context = self.context[:, [*features, *range(len(features), self.context.shape[1])]]
        return self._replace(own=self.own[:, own], features=self.features[:, features], context=context)

    def type_features(self, configuration: str, winners: dict[str, np.ndarray]) -> np.ndarray:
        padded = np.vstack([self.features, np.zeros(self.features.shape[1])])  # row -1: no candidate at all
        seen = [padded[winners[model]] for model in CONFIGURATIONS[configuration]]
        return np.column_stack(
            [self.own, *seen, *([self.context] if configuration == "cC/S" else []), np.ones(len(self.own))]
        )


class Outcome(NamedTuple):
    anaphors: np.ndarray
    types: np.ndarray  # [anaphor, type], probabilities
    antecedents: np.ndarray  # [anaphor, direct or indirect]; Exophor.NONE where there is no candidate


def play(contest: Contest, crosses: np.ndarray) -> np.ndarray:
    """Each anaphor's winning row, or -1. The nearest candidate meets the next, the winner the one after, and so on.

    A match is a quadratic form over [1, the earlier candidate, the later one], and the earlier wins if it is positive.
    """
    starts = group_starts(contest.owner)
    sizes = np.diff(starts, append=len(contest.owner))
    holders = starts.copy()
    for turn in range(1, sizes.max(initial=0)):
        playing = np.flatnonzero(sizes > turn)
        match = matches(contest, starts[playing] + turn, holders[playing])
        beaten = playing[np.einsum("mf,mf->m", match @ crosses, match) > 0]
        holders[beaten] = starts[beaten] + turn
    winners = np.full(len(contest.anaphors), -1)
    winners[contest.owner[starts]] = holders
    return winners


def matches(contest: Contest, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(earlier), np.float32), contest.features[earlier], contest.features[later]])


class Tournaments:
    def __init__(self, learnt: dict[str, Any], fitted_on: FittedOn | None = None) -> None:
        self._fitted_on = fitted_on
        self.configuration: str = learnt["configuration"]
        self._crosses = {name: np.array(matrix) for name, matrix in learnt["tournaments"].items()}
        self._types = np.array(learnt["types"])
        self._heads: dict[str, list[float]] = learnt["heads"]

    def resolve(self, contest: Contest) -> Outcome:
        contest = contest.arranged(self._fitted_on) if self._fitted_on else contest
        winners = {name: play(contest, crosses) for name, crosses in self._crosses.items()}
        heads = np.array([self._heads.get(lemma, [0] * len(TYPES)) for lemma in contest.lemmas])
        odds = np.exp(contest.type_features(self.configuration, winners) @ self._types + heads)
        models = ("single", "single") if self.configuration == "sS/C" else TYPES[:2]
        antecedents = np.stack([np.append(contest.candidates, Exophor.NONE)[winners[model]] for model in models], 1)
        odds[:, :2] *= antecedents != Exophor.NONE
        return Outcome(contest.anaphors, odds / odds.sum(1, keepdims=True), antecedents)
