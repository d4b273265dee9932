"""From ranked options to at most one link for each slot."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from kosoado.arrays import best_rows, look_up, per_group
from kosoado.engine.ranker import DIRECT, GA, INDIRECT, Ranking
from kosoado.engine.tournament import Outcome
from kosoado.terms import CASES, NONE, ROLES

_PAPER_SIMILARITY = 0.6
_HAS_SLOT = 0.4  # the square root of the share of a frame's examples that fill it
_BACKTRACKING = 3  # sentences


@dataclass(frozen=True)
class Variant:
    """The papers' configurations, and evidence to leave out. The defaults are the shipped methods."""

    search: Literal["closest", "best"] = "closest"
    distance: Literal["structure", "flat"] = "structure"
    scoring: Literal["classifier", "similarity", "both"] = "both"
    hindi: Literal["recency", "gazetteer", "manual", "learnt"] = "learnt"
    without: frozenset[str] = frozenset()


class Chosen(NamedTuple):
    ranking: Ranking
    rows: np.ndarray
    probabilities: np.ndarray  # of every option's referent


def groups_of(ranking: Ranking) -> dict[str, np.ndarray]:
    """The kinds of link that have a threshold and a calibration of their own."""
    role, pairs = ranking.options.role, ranking.pairs
    if pairs.table.lang == "hi":
        return {"pronoun": role == 0}
    is_case = role < len(CASES)
    return {
        "argument": is_case & pairs.is_attached,
        "zero": is_case & ~pairs.is_attached & pairs.in_text,
        "exophoric zero": is_case & ~pairs.in_text,
        "direct": role == DIRECT,
        "indirect": role == INDIRECT,
    }


def choose(ranking: Ranking, settings: dict[str, Any], *, order: np.ndarray | None = None, variant: Variant) -> Chosen:
    """The likeliest referent that passes its threshold. With `order`, zeros are searched for as in the paper."""
    options = ranking.options
    own, probabilities = ranking.probabilities(settings["weights"])
    groups = groups_of(ranking)
    thresholds = np.select(list(groups.values()), [settings["thresholds"][name] for name in groups])
    is_link = options.candidate != NONE
    passes = is_link & (probabilities >= thresholds)
    strength = probabilities + 1e-3 * own
    if "pronoun" in groups:  # most pronouns refer, so the question is only whether this one does
        passes = is_link & (per_group(np.add, own * is_link, options.slot) >= thresholds)
    elif order is not None:
        # An attached mention of the same entity is matched with the slot, which then is not vacant.
        is_zero = groups["zero"] & (own >= 0.2 * probabilities if variant.scoring != "similarity" else True)
        searched = _search(ranking, is_zero, passes, strength, order, settings, variant)
        passes = searched | (passes & ~groups["zero"])
        if variant.scoring == "similarity":
            passes &= ~groups["exophoric zero"]
            strength = strength + groups["argument"]
    best = best_rows(np.where(passes, strength, -1), options.slot)
    return Chosen(ranking, _one_slot_each(ranking, best[passes[best]], strength), probabilities)


def _search(
    ranking: Ranking,
    is_zero: np.ndarray,
    passes: np.ndarray,
    strength: np.ndarray,
    order: np.ndarray,
    settings: dict[str, Any],
    variant: Variant,
) -> np.ndarray:
    """Kawahara and Kurohashi, section 5: the first candidate in order that the classifier and the case frame accept."""
    options = ranking.options
    likelihood = order[options.role, ranking.location]
    if variant.scoring == "similarity":
        has_slot = (options.role == GA) | ((options.filled >= _HAS_SLOT) & (options.role != ROLES["ja"].index("ga2")))
        passes, strength = has_slot & (options.similarity >= _PAPER_SIMILARITY), options.similarity
    elif variant.scoring == "both":
        passes = passes & ((options.similarity >= settings["least similarity"]) | (options.edits > 0))
    if variant.distance == "structure":
        passes = passes & ((options.role == GA) | (likelihood >= settings["least class score"]) | (options.edits > 0))
    nearness = likelihood + 1e-6 * strength if variant.distance == "structure" else -abs(ranking.pairs.distance)
    best = best_rows(
        np.where(passes & is_zero, nearness if variant.search == "closest" else strength, -np.inf), options.slot
    )
    found = np.zeros(len(options), bool)
    found[best] = (passes & is_zero)[best]
    return found


def _one_slot_each(ranking: Ranking, rows: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """A phrase fills one case of a predicate at most: the one that it is likeliest to."""
    options = ranking.options
    is_case = (options.role[rows] < len(CASES)) & (options.candidate[rows] >= 0)
    cases = rows[is_case]
    keys = options.anaphor[cases] << 32 | options.candidate[cases]
    order = np.argsort(keys, kind="stable")
    return np.sort(np.concatenate([rows[~is_case], cases[order][best_rows(strength[cases][order], keys[order])]]))


def follow_tournaments(chosen: Chosen, outcome: Outcome) -> Chosen:
    """Under `classic`, a determined noun takes the link of its anaphora type, unless an edited rule has a say."""
    options = chosen.ranking.options
    types = look_up(outcome.anaphors, outcome.types.argmax(1), options.anaphor, -1)
    is_edited = per_group(np.logical_or, options.edits != 0, options.slot)
    governed = (types >= 0) & (options.role >= DIRECT) & ~is_edited
    is_chosen = np.zeros(len(options), bool)
    is_chosen[chosen.rows] = True
    is_typed = types == options.role - DIRECT
    # A noun that corefers can still belong to something, and any can be tied to an exophor or to its own modifier.
    is_free = (
        (options.candidate < 0)
        | (options.candidate > chosen.ranking.pairs.table.determiner[options.anaphor])
        | (types == 0)
    )
    is_chosen = np.where(governed, np.where(is_typed, options.tournament > 0, is_chosen & is_free), is_chosen)
    return chosen._replace(rows=np.flatnonzero(is_chosen))


def choose_by_recency(chosen: Chosen, variant: Variant) -> Chosen:
    """Lakhmani and others: the nearest noun before the pronoun, backtracking until its animacy fits."""
    options, pairs = chosen.ranking.options, chosen.ranking.pairs
    animacy = pairs.table["animacy"]
    passes = pairs.in_text & (pairs.distance > 0) & (pairs.sentences_apart <= _BACKTRACKING)
    strength = -1e-3 * abs(pairs.distance)
    if variant.hindi == "gazetteer":
        for kind, nouns in (("animate", ("animate", "organisation")), ("inanimate", ("inanimate",))):
            passes &= ~animacy.isin(kind)[pairs.anaphor] | animacy.isin(*nouns)[pairs.other]
    elif variant.hindi == "manual":
        passes, strength = np.ones(len(options), bool), strength + options.by_hand
    best = best_rows(np.where(passes, strength, -np.inf), options.slot)
    return chosen._replace(rows=best[(passes & pairs.in_text)[best]])


def calibrated(chosen: Chosen, settings: dict[str, Any]) -> np.ndarray:
    groups = groups_of(chosen.ranking)
    slope, shift = (
        np.select(list(groups.values()), [settings["calibration"][name][part] for name in groups]) for part in (0, 1)
    )
    return np.asarray(1 / (1 + np.exp(-slope * log_odds(chosen.probabilities) - shift)))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    bounded = probabilities.astype(float).clip(1e-3, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)))
