"""Radial basis networks, which score a head by its likeness to the heads that they learnt from.

With hundreds of features and few labels, they rank real heads better than a rectified network.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.linear_model import LogisticRegression

from acrosome_app.domain.arrays import Array
from acrosome_app.learning.network import Networks, standardised

_MOST_CENTRES = 1000  # bounds the model's size, and the time that scoring a head takes
_JITTER = 1e-4  # two copies of a head would make the likenesses singular
_INVERSE_PENALTY = 20
"""scikit-learn's C. In cross-validation less lowers the AUC, and more makes scores too sure."""


class RadialBasis:
    """Nyström's map: a linear model of `design` is a network with a unit on each centre."""

    def __init__(self, features: Array, columns: Sequence[int]) -> None:
        inputs = features[:, list(columns)].astype(np.float64)
        mean, scale = inputs.mean(0), np.maximum(inputs.std(0), 1e-6)
        chosen = np.random.default_rng(0).permutation(len(inputs))[:_MOST_CENTRES]
        centres = standardised(inputs[chosen], mean, scale).astype(np.float16)  # for a small file
        self._units = Networks(
            np.array(columns),
            mean[None],
            scale[None],
            centres.T[None],
            -np.square(centres, dtype=float).sum(1)[None] / 2,
            np.zeros((1, len(centres))),
            np.zeros(1),
            radial_units=len(centres),
        )
        among_centres = self._units.hidden(centres.astype(float), 0)
        self._root = cholesky(among_centres + _JITTER * np.eye(len(centres)), lower=True)
        likeness = self._units.hidden(standardised(inputs, mean, scale), 0)
        self.design: Array = solve_triangular(self._root, likeness.T, lower=True).T

    def network(self, weights: Array, bias: float = 0) -> Networks:
        output = solve_triangular(self._root, weights, lower=True, trans="T")
        return replace(self._units, output_weights=output[None], output_bias=np.array([bias]))


def fit_radial(features: Array, damaged: Array, columns: Sequence[int]) -> Networks:
    """One network, with both classes weighted equally."""
    basis = RadialBasis(features, columns)
    fitted = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
    fitted.fit(basis.design, damaged)
    return basis.network(fitted.coef_[0], fitted.intercept_[0])
