"""Inoue and others' comparison of selection models and configurations."""

from typing import Any

import numpy as np

from kosoado.evaluation.metrics import percent
from kosoado.scoring.tournament import CONFIGURATIONS, TYPES, Tournaments, play
from kosoado.training.tournaments import MODELS, Cases, fit_tournaments, fit_types


def cross_validate(cases: Cases, folds: int = 10) -> dict[str, Any]:
    """The paper's Tables 2 and 3. Documents are split; an item that the parser misses counts as wrong."""
    contest, known = cases.contest, cases.types >= 0
    selected = {name: np.zeros(len(known), bool) for name in MODELS}
    typed = {name: np.full(len(known), -1) for name in CONFIGURATIONS}
    for fold in range(folds):
        tested = known & (cases.folds % folds == fold)
        crosses = fit_tournaments(cases, known & ~tested, MODELS)
        for name, matrix in crosses.items():
            selected[name][tested] = np.append(cases.right, False)[play(contest, matrix)][tested]
        for name in CONFIGURATIONS:
            typed[name][tested] = (
                Tournaments(fit_types(cases, known & ~tested, crosses, name)).resolve(contest).types.argmax(1)[tested]
            )
    separate = np.where(cases.types == 0, selected["direct"], selected["indirect"])

    kinds = {"direct": cases.types == 0, "indirect": cases.types == 1, "overall": known & (cases.types < 2)}
    figures: dict[str, Any] = {
        "items": {"all": cases.total, **{name: int((cases.types == i).sum()) for i, name in enumerate(TYPES)}}
    }
    for name, found in (("single", selected["single"]), ("separate", separate)):
        figures[f"selection, {name}"] = {
            kind: percent((found & mask).sum(), mask.sum()) for kind, mask in kinds.items()
        }
    for name, guesses in typed.items():
        hits = known & (guesses == cases.types)
        found = (selected["single"] if name == "sS/C" else separate) | (cases.types == 2)
        figures[name] = {
            kind: percent(2 * (hits & (guesses == i)).sum(), (guesses == i).sum() + (cases.types == i).sum())
            for i, kind in enumerate(TYPES)
        }
        figures[name] |= {
            "definite_np_type": percent(hits.sum(), cases.total),
            "definite_np": percent((hits & found).sum(), cases.total),
        }
    return figures
