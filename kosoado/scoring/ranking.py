"""The maximum-entropy ranker: the scores of the first pass, with what its likely links say about each other."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import first_that_holds, log_softmax, per_group
from kosoado.core.keys import pair_keys
from kosoado.core.terms import EXOPHORS, PARTIES, LocationClass
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.features import Features
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import FLOOR, Shortlist


class Referents(NamedTuple):
    """What each phrase is known to mean so far: the same number for the same entity."""

    of_phrase: np.ndarray
    speaker: np.ndarray | None = None  # of each phrase's utterance, once that is decided
    addressee: np.ndarray | None = None

    def of(self, shortlist: Shortlist) -> np.ndarray:
        """Of each candidate. Inside an utterance, the author and the reader are its parties."""
        referents = np.where(
            shortlist.candidate >= 0, self.of_phrase.take(shortlist.candidate, mode="clip"), shortlist.candidate
        )
        for exophor, parties in zip(PARTIES.values(), (self.speaker, self.addressee), strict=True):
            if parties is not None:
                referents = np.where(shortlist.candidate == exophor, parties[shortlist.anaphor], referents)
        return referents


class Ranking(NamedTuple):
    """For part of a shortlist."""

    shortlist: Shortlist
    pairs: Pairs
    referent: np.ndarray  # a question's candidates that mean the same have the same
    location: np.ndarray
    features: Features
    classes: dict[str, np.ndarray]  # the kinds of link that have a threshold and a calibration of their own
    is_pronoun: np.ndarray  # or a noun that leans as much: if it refers at all, its best candidate is taken

    def shares(self, settings: Settings) -> Iterator[tuple[str, np.ndarray]]:
        if settings.fitted_on:
            settings.fitted_on.known("features", self.features)
        for name, values in self.features.items():
            yield name, values * settings.by_role[name][self.shortlist.role]
        yield "edits", self.shortlist.edits
        yield "adapted", self.shortlist.adapted

    def scores(self, settings: Settings) -> np.ndarray:
        return np.asarray(sum(share for _, share in self.shares(settings)))

    def probabilities(self, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
        """Of each candidate, and of its referent by any candidate."""
        own = np.exp(log_softmax(self.scores(settings), self.shortlist.question))
        return own, by_referent(self.shortlist, self.referent, own)

    def by_class(self, values: dict[str, float]) -> np.ndarray:
        return first_that_holds(((mask, values[name]) for name, mask in self.classes.items()), 0.0)


type Ranker = Callable[[np.ndarray], Ranking]  # of some rows of the whole shortlist


def by_referent(shortlist: Shortlist, referent: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Summed over the candidates that answer a question alike."""
    keys = pair_keys(shortlist.question, referent)
    order, sums = keys.argsort(kind="stable"), np.empty_like(values)
    sums[order] = per_group(np.add, values[order], keys[order])
    return sums


def first_pass(shortlist: Shortlist, pairs: Pairs, for_entity: dict[str, np.ndarray]) -> Features:
    """`for_entity` has each model's probability of each candidate's referent."""
    scores = {name: getattr(shortlist, name) for name in for_entity}
    is_far = pairs.location == LocationClass.FAR
    cases = {
        "attached": pairs.is_attached,
        "an exophor": shortlist.is_link & ~pairs.in_text,
        "far": is_far,
        "no link": ~shortlist.is_link,
    }
    return {
        **scores,
        **{
            f"{name}, for the whole entity": np.log(values + np.exp(FLOOR)).astype(np.float32)
            for name, values in for_entity.items()
        },
        **{f"{name}, if {case}": values * mask for case, mask in cases.items() for name, values in scores.items()},
        **{f"exophor {exophor.label}": shortlist.candidate == exophor for exophor in EXOPHORS},
        "location in the text": pairs.in_text,
        "location attached": pairs.is_attached,
        "location far": is_far,
        "location in the sentence": pairs.in_text & (pairs.sentences_apart == 0),
        "rules": shortlist.rules,
    }
