"""Fits a maximum-entropy choice among each group's rows."""

import numpy as np
from scipy import optimize, sparse

from kosoado.core.arrays import group_starts, log_softmax, per_group


def fit_maxent(
    features: np.ndarray | sparse.csr_array,
    groups: np.ndarray,
    right: np.ndarray,
    *,
    penalty: float,
    importance: np.ndarray | None = None,
    prior: np.ndarray | None = None,
) -> np.ndarray:
    """Maximises the summed probability of each group's right rows; weights are pulled towards `prior`."""
    centre = np.zeros(features.shape[1]) if prior is None else prior
    usable = per_group(np.logical_or, right, groups) if len(groups) else right
    if not usable.any():
        return centre
    features, groups, right = features[usable], groups[usable], right[usable]
    scale = np.ones(len(groups)) if importance is None else importance[usable]
    starts = group_starts(groups)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = np.exp(log_softmax(features @ weights, groups)) + 1e-300
        mass = per_group(np.add, probabilities * right, groups)
        gradient = features.T @ (scale * probabilities * (1 - right / mass))
        change = weights - centre
        return penalty / 2 * change @ change - scale[starts] @ np.log(mass[starts]), gradient + penalty * change

    return np.asarray(optimize.minimize(loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": 400}).x)
