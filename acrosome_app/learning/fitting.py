"""Cross-fit networks: the fold networks are the model, and each scores its own held-out heads."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.utils.class_weight import compute_sample_weight

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import CURVATURE
from acrosome_app.learning.holdout import assign_folds
from acrosome_app.learning.network import Networks, standardised

_MOST_HEADS_FOR_CHOOSING = 1500
"""It keeps training under a minute."""
_HEADS_FOR_FULL_PENALTY = 300
"""A penalty that suits hundreds of heads would flatten a network trained on dozens."""
_MOST_CERTAINTY = 0.98
"""Candidates are compared on scores clipped to this, so that one wrong label cannot choose."""


@dataclass(frozen=True)
class Hyperparameters:
    hidden_units: int
    steps: int
    penalty: float
    outline_weight: float = 1
    """For the features that rely on the outline, which is unsure when heads are blurred."""


SPECIALIST_HYPERPARAMETERS = Hyperparameters(6, 40, 3)
_CANDIDATES = (
    Hyperparameters(3, 60, 1),
    Hyperparameters(12, 15, 3),
    Hyperparameters(12, 80, 10),
    Hyperparameters(32, 40, 10),
    Hyperparameters(32, 40, 25, outline_weight=0.2),
)


def fit(
    features: Array,
    damaged: Array,
    columns: Sequence[int],
    hyperparameters: Hyperparameters,
    seed: int,
) -> Networks:
    """One network, with both classes weighted equally."""
    inputs = features[:, list(columns)].astype(np.float64)
    weights = compute_sample_weight("balanced", damaged)
    mean = np.average(inputs, 0, weights)
    scale = np.maximum(np.sqrt(np.average((inputs - mean) ** 2, 0, weights)), 1e-6)
    penalty = hyperparameters.penalty * min(1, len(inputs) / _HEADS_FOR_FULL_PENALTY)
    emphasis = np.where(np.isin(columns, CURVATURE), 1, hyperparameters.outline_weight)
    emphasis = emphasis / emphasis.max()
    network = MLPClassifier(
        (hyperparameters.hidden_units,),
        solver="lbfgs",
        alpha=penalty,
        max_iter=hyperparameters.steps,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early
        network.fit(standardised(inputs, mean, scale) * emphasis, damaged, sample_weight=weights)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return Networks(
        np.array(columns),
        mean[None],
        scale[None],
        (hidden * emphasis[:, None])[None],
        hidden_bias[None],
        output.T,
        output_bias,
    )


def choose_hyperparameters(
    features: Array, damaged: Array, groups: Array, columns: Sequence[int], seed: int
) -> Hyperparameters:
    """The hidden units, training length and penalty with the least cross-validated loss."""
    order = np.random.default_rng(seed).permutation(len(damaged))
    keep = np.concatenate(
        [order[damaged[order] == c][: _MOST_HEADS_FOR_CHOOSING // 2] for c in (0, 1)]
    )
    features, damaged = features[keep], damaged[keep]
    folds = assign_folds(damaged, groups[keep], most=3, seed=seed)

    def loss(hyperparameters: Hyperparameters) -> float:
        scores = np.empty(len(damaged))
        for fold in np.unique(folds):
            held = folds == fold
            network = fit(features[~held], damaged[~held], columns, hyperparameters, seed)
            scores[held] = network.score(features[held])[:, 0]
        weights = compute_sample_weight("balanced", damaged)
        clipped = np.clip(scores, 1 - _MOST_CERTAINTY, _MOST_CERTAINTY)
        return float(log_loss(damaged, clipped, sample_weight=weights))

    return min(_CANDIDATES, key=loss)
