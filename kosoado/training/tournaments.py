"""Trains the tournaments and the anaphora type classifier."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from kosoado.core.arrays import group_starts, spread
from kosoado.core.gold import phrase_at
from kosoado.language import Language
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.tournament import TYPES, Contest, matches, play
from kosoado.scoring.trained import Models
from kosoado.training.batches import Batch, Labelled, in_batches
from kosoado.training.properties import fit_classes

_CROSS_SCALE = 0.15  # crosses are many and mostly noise, so they are penalised more than plain features
MODELS = ("direct", "indirect", "single")


class Cases(NamedTuple):
    contest: Contest
    types: np.ndarray
    right: np.ndarray  # for each candidate, under its anaphor's type
    folds: np.ndarray
    total: int  # of the corpus's items, those that the parser missed included


def cases_of(items: Sequence[Labelled], language: Language, models: Models) -> Cases:
    items = [item for item in items if item.gold.get("definite_nps")]
    contests, types, right, folds = [], [], [], []
    for group in in_batches(items, 20_000):
        table, profile = Batch.of(group, language, models).table, language.profile
        scorer = Scorer(
            Conditions(table), models.classifiers(profile), models.link_rules(profile), profile.phrase_features
        )
        golds = [group[document].gold for document in table.document.tolist()]
        anchors = [anchor for item in group for anchor in item.document.anchors()]
        theirs = list(map(phrase_at, golds, anchors, strict=True))
        for contest in scorer.contests(scorer.embed()):
            labels = [
                next((i for i in golds[row]["definite_nps"] if i["phrase"] == theirs[row]), None)
                for row in contest.anaphors
            ]
            contests.append(contest)
            types += [TYPES.index(label["type"]) if label else -1 for label in labels]
            accepted = [label["accept"] if label else () for label in labels]
            right += [
                str(theirs[row]) in accepted[owner]
                for owner, row in zip(contest.owner, contest.candidates, strict=True)
            ]
            folds += [zlib.crc32(golds[row]["id"].encode()) // 10 for row in contest.anaphors]
    offsets = np.cumsum([0, *(len(contest.anaphors) for contest in contests)])
    shifted = [
        contest._replace(owner=contest.owner + offset) for contest, offset in zip(contests, offsets, strict=False)
    ]
    parts: list[Any] = [np.concatenate(part) for part in zip(*(contest[:-1] for contest in shifted), strict=True)]
    joined = Contest._make([*parts, contests[0].names])._replace(
        lemmas=[lemma for contest in contests for lemma in contest.lemmas]
    )
    return Cases(
        joined, np.array(types), np.array(right), np.array(folds), sum(len(item.gold["definite_nps"]) for item in items)
    )


def _nearest_right(cases: Cases) -> np.ndarray:
    rows = np.flatnonzero(cases.right)
    rows = rows[group_starts(cases.contest.owner[rows])]
    nearest = np.full(len(cases.types), -1)
    nearest[cases.contest.owner[rows]] = rows
    return nearest


def _fit_tournament(cases: Cases, used: np.ndarray) -> np.ndarray:
    """The antecedent meets every wrong candidate."""
    from sklearn.linear_model import LogisticRegression

    contest, nearest = cases.contest, _nearest_right(cases)
    anaphors = np.flatnonzero(used & (nearest >= 0))
    owners, rivals = spread(np.searchsorted(contest.owner, anaphors), np.searchsorted(contest.owner, anaphors, "right"))
    winners, rivals = nearest[anaphors][owners][~cases.right[rivals]], rivals[~cases.right[rivals]]
    match = matches(contest, np.maximum(winners, rivals), np.minimum(winners, rivals))
    left, right = np.triu_indices(match.shape[1])
    scales = np.where(left == 0, 1, _CROSS_SCALE).astype(np.float32)
    crosses = np.zeros((match.shape[1], match.shape[1]))
    if len(set(winners > rivals)) == 2:
        model = LogisticRegression(alpha=10, fit_intercept=False, max_iter=200, tol=3e-4)
        crosses[left, right] = model.fit(match[:, left] * match[:, right] * scales, winners > rivals).coef_[0] * scales
    return crosses


def fit_tournaments(cases: Cases, used: np.ndarray, names: Sequence[str]) -> dict[str, np.ndarray]:
    by_type = {"direct": cases.types == 0, "indirect": cases.types == 1, "single": cases.types < 2}
    return {name: _fit_tournament(cases, used & by_type[name]) for name in names}


def fit_types(cases: Cases, used: np.ndarray, crosses: dict[str, np.ndarray], configuration: str) -> dict[str, Any]:
    """A tournament's true antecedent where the anaphor has its type, and otherwise a pseudo-antecedent: its winner."""
    contest, nearest = cases.contest, _nearest_right(cases)
    is_own = {"direct": cases.types == 0, "indirect": cases.types == 1, "single": cases.types < 2}
    winners = {name: play(contest, matrix) for name, matrix in crosses.items()}
    winners = {
        name: np.where(is_own[name] & (nearest >= 0) & ~cases.right[won], nearest, won) for name, won in winners.items()
    }
    rows = np.flatnonzero(used & (cases.types >= 0))
    heads = [lemma for lemma, count in sorted(Counter(contest.lemmas[row] for row in rows).items()) if count > 1]
    features = contest.type_features(configuration, winners)[rows]
    by_head = np.array(contest.lemmas)[rows, None] == np.array(heads, str)
    crossed = sparse.kron(
        sparse.csr_array(np.column_stack([features, 1.5 * by_head])), sparse.eye_array(len(TYPES)), "csr"
    )
    weights = fit_classes(crossed, cases.types[rows], penalty=4).reshape(-1, len(TYPES))
    return {
        "configuration": configuration,
        "tournaments": {name: matrix.round(4).tolist() for name, matrix in crosses.items()},
        "types": weights[: features.shape[1]].round(3).tolist(),
        "heads": dict(zip(heads, (1.5 * weights[features.shape[1] :]).round(3).tolist(), strict=True)),
    }


def train_tournaments(cases: Cases, configuration: str) -> dict[str, Any]:
    everything = cases.types >= 0
    crosses = fit_tournaments(cases, everything, MODELS[2:] if configuration == "sS/C" else MODELS[:2])
    return fit_types(cases, everything, crosses, configuration)
