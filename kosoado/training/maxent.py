"""Fits a maximum-entropy choice among each group's rows."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from kosoado.core.arrays import group_starts, log_softmax, per_group


class Anchor(NamedTuple):
    """Groups whose probabilities should stay what their `offsets` make them."""

    features: sparse.csr_array
    groups: np.ndarray
    offsets: np.ndarray
    importance: float  # of each, against a labelled group


def fit_maxent(
    features: np.ndarray | sparse.csr_array,
    groups: np.ndarray,
    right: np.ndarray,
    *,
    penalty: float,
    importance: np.ndarray | None = None,
    prior: np.ndarray | None = None,
    offsets: np.ndarray | None = None,
    anchor: Anchor | None = None,
    steps: int = 400,
) -> np.ndarray:
    """Maximises the summed probability of each group's right rows; weights are pulled towards `prior`.

    `offsets` are scores that the rows have already.
    """
    centre = np.zeros(features.shape[1]) if prior is None else prior
    usable = per_group(np.logical_or, right, groups) if len(groups) else right
    if not usable.any():
        return centre
    features, groups, right = features[usable], groups[usable], right[usable]
    scale = np.ones(len(groups)) if importance is None else importance[usable]
    starts, base = group_starts(groups), 0 if offsets is None else offsets[usable]
    anchored = np.exp(log_softmax(anchor.offsets.astype(float), anchor.groups)) if anchor else 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = np.exp(log_softmax(features @ weights + base, groups)) + 1e-300
        mass = per_group(np.add, probabilities * right, groups)
        gradient = features.T @ (scale * probabilities * (1 - right / mass))
        change = weights - centre
        value = penalty / 2 * change @ change - scale[starts] @ np.log(mass[starts])
        if anchor:
            moved = log_softmax(anchor.features @ weights + anchor.offsets, anchor.groups)
            value -= anchor.importance * anchored @ moved
            gradient += anchor.features.T @ (np.exp(moved) - anchored) * anchor.importance
        return value, gradient + penalty * change

    return np.asarray(optimize.minimize(loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x)
