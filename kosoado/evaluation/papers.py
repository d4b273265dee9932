"""The papers' configurations, and evidence to leave out, as methods that are handed to the engine."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from kosoado.core.arrays import best_rows
from kosoado.core.terms import Role
from kosoado.discourse import selection
from kosoado.discourse.methods import Method
from kosoado.discourse.selection import Chosen, Standing
from kosoado.knowledge.base import KnowledgeBase
from kosoado.knowledge.thesaurus import Thesaurus
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.features import Features
from kosoado.scoring.ranking import Ranking
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.settings import Settings
from kosoado.scoring.tasks import Task
from kosoado.scoring.tournament import Outcome

_PAPER_SIMILARITY = 0.6
_HAS_SLOT = 0.4  # the square root of the share of a frame's examples that fill it
_BACKTRACKING = 3  # sentences


def kawahara(method: Method, search: str, distance: str, scoring: str) -> Method:
    """Kawahara and Kurohashi's twelve ways to search for a zero's antecedent."""

    def select(ranking: Ranking, settings: Settings, outcome: Outcome) -> Chosen:
        standing, shortlist = Standing.of(ranking, settings), ranking.shortlist
        acceptable, strength = standing.passes & standing.fills_vacancy, standing.strength
        if scoring == "similarity":
            has_slot = (shortlist.role == Role.GA) | ((shortlist.filled >= _HAS_SLOT) & (shortlist.role != Role.GA2))
            acceptable, strength = (
                standing.is_zero & has_slot & (shortlist.similarity >= _PAPER_SIMILARITY),
                shortlist.similarity,
            )
        elif scoring == "both":
            acceptable &= selection.fits_frame(ranking, settings)
        nearness = -abs(ranking.pairs.distance)
        if distance == "structure":
            acceptable &= selection.in_likely_class(ranking, settings)
            nearness = selection.nearness(standing._replace(strength=strength), settings)
        standing = standing.with_one_zero(acceptable, nearness if search == "closest" else strength)
        if scoring == "similarity":  # which knows no exophors, and leaves attached arguments alone
            is_exophoric, is_attached = (
                shortlist.is_case & each for each in (~ranking.pairs.in_text, ranking.pairs.is_attached)
            )
            standing = standing._replace(
                passes=standing.passes & ~is_exophoric, strength=standing.strength + is_attached
            )
        return selection.follow_tournaments(standing.best(), outcome)

    return method._replace(select=select)


def lakhmani(method: Method, way: str) -> Method:
    """The nearest noun before a pronoun; backtracking until its animacy fits; or the rules' own values."""

    def select(ranking: Ranking, settings: Settings, outcome: Outcome) -> Chosen:
        chosen, pairs = method.select(ranking, settings, outcome), ranking.pairs
        if "pronoun" not in ranking.classes:
            return chosen
        passes = pairs.in_text & (pairs.distance > 0) & (pairs.sentences_apart <= _BACKTRACKING)
        animacy, strength = pairs.table["animacy"], -1e-3 * abs(pairs.distance)
        if way == "gazetteer":
            for kind, nouns in (("animate", ("animate", "organisation")), ("inanimate", ("inanimate",))):
                passes &= ~animacy.isin(kind)[pairs.anaphor] | animacy.isin(*nouns)[pairs.other]
        elif way == "manual":
            passes, strength = np.ones(len(pairs), bool), strength + ranking.shortlist.by_hand
        best = best_rows(np.where(passes, strength, -np.inf), ranking.shortlist.question)
        return chosen._replace(rows=best[(passes & pairs.in_text)[best]])

    return method._replace(select=select)


class _PartialScorer(Scorer):
    def __init__(self, *parts: Any, kinds: Collection[str], keeps_all: bool) -> None:
        super().__init__(*parts)
        self._kinds, self._keeps_all = kinds, keeps_all

    def features(self, task: Task, pairs: Pairs) -> Features:
        return _blanked(task.features(pairs), self._kinds)

    def opinions(self, *given: Any) -> Sequence[np.ndarray]:
        """One model stands in for the other, so that the ranker's weights keep their scale."""
        classic, encoder = super().opinions(*given)
        classic = encoder if "classifier" in self._kinds else classic
        return classic, classic if "context" in self._kinds else encoder

    def keeps_all(self, task: Task, pairs: Pairs) -> bool:
        return self._keeps_all or task.keeps_all


def _blanked(features: Features, kinds: Collection[str]) -> Features:
    return {
        name: np.zeros(len(values), np.float32) if name.startswith(tuple(kinds)) else values
        for name, values in features.items()
    }


def without(method: Method, knowledge: KnowledgeBase, kinds: Collection[str], *, keeps_all: bool = False) -> Method:
    """Takes the thesaurus and the link rules out of `knowledge` itself, since they reach the scores in many ways."""
    if "thesaurus" in kinds:
        nouns = knowledge.store.nouns
        knowledge.thesaurus = Thesaurus(
            nouns | {name: 0 * nouns[name] for name in ("senses", "vector")}, knowledge.store.classes
        )
    if "rules" in kinds:
        knowledge.rules = [rule for rule in knowledge.rules if not rule.roles]

    def select(ranking: Ranking, settings: Settings, outcome: Outcome) -> Chosen:
        hidden = ["location class" if kind == "location" else kind for kind in kinds]
        return method.select(ranking._replace(features=_blanked(ranking.features, hidden)), settings, outcome)

    return method._replace(select=select, scorer=partial(_PartialScorer, kinds=kinds, keeps_all=keeps_all))
