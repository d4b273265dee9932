"""From ranked candidates to at most one link for each question."""

from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import best_rows, look_up, per_group
from kosoado.core.keys import pair_keys
from kosoado.core.terms import Role
from kosoado.scoring.ranking import Ranking
from kosoado.scoring.settings import Settings
from kosoado.scoring.tournament import TYPES, Outcome

_SURELY, _LENIENCE = 0.85, 2


class Chosen(NamedTuple):
    ranking: Ranking
    rows: np.ndarray
    probabilities: np.ndarray  # of every candidate's referent
    own: np.ndarray  # of every candidate

    def calibrated(self, settings: Settings) -> np.ndarray:
        slope, shift = (
            self.ranking.by_class({name: own[part] for name, own in settings.calibration.items()}) for part in (0, 1)
        )
        return 1 / (1 + np.exp(-slope * log_odds(self.probabilities) - shift))


class Standing(NamedTuple):
    """Where each candidate stands before one is taken."""

    ranking: Ranking
    own: np.ndarray
    probabilities: np.ndarray  # of its referent
    passes: np.ndarray
    strength: np.ndarray
    is_zero: np.ndarray  # in the text, and not attached
    fills_vacancy: np.ndarray  # a zero, and no attached mention of its entity is matched with the slot

    @classmethod
    def of(cls, ranking: Ranking, settings: Settings) -> Standing:
        shortlist, nothing = ranking.shortlist, np.zeros(len(ranking.shortlist), bool)
        own, probabilities = ranking.probabilities(settings)
        # Most pronouns refer, so the question is only whether this one does.
        refers = per_group(np.add, own * shortlist.is_link, shortlist.question)
        confidence = np.where(ranking.is_pronoun, refers, probabilities)
        # A verb nearly always has a subject, so its best candidate is worth giving on less.
        is_verb = ranking.pairs.table["predicate_type"].isin("verb")[shortlist.anaphor]
        needs_subject = (shortlist.role == Role.GA) & is_verb
        confidence = np.where(needs_subject & (refers > _SURELY), _LENIENCE * confidence, confidence)
        passes, is_zero = (
            shortlist.is_link & (confidence >= ranking.by_class(settings.thresholds)),
            ranking.classes.get("zero", nothing),
        )
        return cls(
            ranking,
            own,
            probabilities,
            passes,
            probabilities + 1e-3 * own,
            is_zero,
            is_zero & (own >= 0.2 * probabilities),
        )

    def with_one_zero(self, acceptable: np.ndarray, by: np.ndarray) -> Standing:
        """Of each question's zeros, only the first acceptable one stays in the running."""
        first = best_rows(np.where(acceptable, by, -np.inf), self.ranking.shortlist.question)
        passes = self.passes & ~self.is_zero
        passes[first] |= acceptable[first]
        return self._replace(passes=passes)

    def best(self) -> Chosen:
        """The strongest that passes. A phrase fills one case of a predicate at most: its likeliest."""
        shortlist = self.ranking.shortlist
        rows = best_rows(np.where(self.passes, self.strength, -1), shortlist.question)
        rows = rows[self.passes[rows]]
        is_case = (shortlist.is_case & self.ranking.pairs.in_text)[rows]
        keys = pair_keys(shortlist.anaphor, shortlist.candidate)
        cases = rows[is_case][np.argsort(keys[rows[is_case]], kind="stable")]
        rows = np.concatenate([rows[~is_case], cases[best_rows(self.strength[cases], keys[cases])]])
        return Chosen(self.ranking, np.sort(rows), self.probabilities, self.own)


def likeliest(ranking: Ranking, settings: Settings, _: Outcome) -> Chosen:
    return Standing.of(ranking, settings).best()


def closest(ranking: Ranking, settings: Settings, outcome: Outcome) -> Chosen:
    """Kawahara and Kurohashi, section 5: the first zero in order that the classifier and the case frame accept."""
    standing = Standing.of(ranking, settings)
    acceptable = (
        standing.passes & standing.fills_vacancy & fits_frame(ranking, settings) & in_likely_class(ranking, settings)
    )
    return follow_tournaments(standing.with_one_zero(acceptable, nearness(standing, settings)).best(), outcome)


def fits_frame(ranking: Ranking, settings: Settings) -> np.ndarray:
    return (ranking.shortlist.similarity >= settings.least_similarity) | ranking.shortlist.is_favoured


def in_likely_class(ranking: Ranking, settings: Settings) -> np.ndarray:
    role = ranking.shortlist.role
    return (
        (role == Role.GA)
        | (settings.order[role, ranking.location] >= settings.least_class_score)
        | ranking.shortlist.is_favoured
    )


def nearness(standing: Standing, settings: Settings) -> np.ndarray:
    return settings.order[standing.ranking.shortlist.role, standing.ranking.location] + 1e-6 * standing.strength


def follow_tournaments(chosen: Chosen, outcome: Outcome) -> Chosen:
    """A determined noun takes the link of its anaphora type, unless an edited rule has a say."""
    if not len(outcome.anaphors):
        return chosen
    shortlist, determiner = chosen.ranking.shortlist, chosen.ranking.pairs.table.determiner
    types = look_up(outcome.anaphors, outcome.types.argmax(1), shortlist.anaphor, -1)
    is_direct, is_indirect = types == TYPES.index("direct"), types == TYPES.index("indirect")
    governed = (
        (types >= 0)
        & ~shortlist.is_case
        & ~per_group(np.logical_or, (shortlist.edits != 0) | shortlist.is_favoured, shortlist.question)
    )
    is_chosen = np.zeros(len(shortlist), bool)
    is_chosen[chosen.rows] = True
    is_typed = np.where(shortlist.role == Role.DIRECT, is_direct, is_indirect)
    # A noun that corefers can still belong to something, and any can be tied to an exophor or to its own modifier.
    is_free = (shortlist.candidate < 0) | (shortlist.candidate > determiner[shortlist.anaphor]) | is_direct
    is_chosen = np.where(governed, np.where(is_typed, shortlist.tournament > 0, is_chosen & is_free), is_chosen)
    return chosen._replace(rows=np.flatnonzero(is_chosen))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    bounded = probabilities.astype(float).clip(1e-3, 1 - 1e-3)
    return np.log(bounded / (1 - bounded))
