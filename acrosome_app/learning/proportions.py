"""Learning from label proportions: a score for heads, from their samples' percentages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import solve
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit

from acrosome_app.domain.arrays import Array
from acrosome_app.learning.network import Networks, standardised
from acrosome_app.learning.radial import RadialBasis

_SIZED_PENALTIES, _RADIAL_PENALTIES = (300, 100), (0.1, 0.03)
"""Of the ridge, while guessing and at last. The rounds build on their own guesses, so they need
the firmer one."""
_ROUNDS = 16
"""More change nothing."""
_SIZE_WEIGHT = 0.5
"""Of a feature's distance from its mean, which is an input too: damage moves many either way."""
_STEEPNESS = 3
"""Log odds for each standard deviation of the score."""
_GUESSING_STEEPNESS = 1.5
"""Surer guesses would fix their early mistakes."""
_WIDEST_SHIFT = 100
_LEAST_SHARE = 0.005
"""No sample is taken as quite pure, which would need an endless shift."""
_TINY = 1e-6
_BINS, _UNMIXING_STEPS = 16, 300


def cross_fit_proportions(
    features: Array,
    samples: Array,
    fractions: Array,
    folds: Array,
    columns: Sequence[int],
    *,
    radial: bool = False,
) -> tuple[Networks, Array]:
    """One network a fold, and each head's score from the one that never saw its sample.

    `samples` numbers each head's sample, and `fractions` is that sample's damaged fraction.
    """
    numbers, own = np.unique(folds, return_inverse=True)
    fit = _fit_radial if radial else _fit_sized
    networks = Networks.stacked(
        [
            fit(features[known], samples[known], fractions[known], columns)
            for known in (folds != number for number in numbers)
        ]
    )
    # Each fold lacks another percentage. Unless all are put on one scale, that shifts its scores.
    raw = networks.log_odds(features)
    mean, spread = raw.mean(0), np.maximum(raw.std(0), _TINY)
    held_out = ((raw - mean) / spread)[np.arange(len(own)), own]
    gap, noise = class_gap_and_noise(held_out, fractions)
    steepness = _STEEPNESS / max(np.sqrt(max(noise, 0) + gap**2 / 4), _TINY)
    midway = gap * (0.5 - fractions.mean())  # between the classes, where the odds are even
    scaled = replace(
        networks,
        output_weights=networks.output_weights * (steepness / spread)[:, None],
        output_bias=-steepness * (mean / spread + midway),
    )
    return scaled, expit(steepness * (held_out - midway))


def _fit_radial(
    features: Array, samples: Array, fractions: Array, columns: Sequence[int]
) -> Networks:
    basis = RadialBasis(features, columns)
    return basis.network(_weights(basis.design, samples, fractions, _RADIAL_PENALTIES))


def _fit_sized(
    features: Array, samples: Array, fractions: Array, columns: Sequence[int]
) -> Networks:
    """Linear in each feature and in its size."""
    inputs = features[:, list(columns)].astype(np.float64)
    mean, scale = inputs.mean(0), np.maximum(inputs.std(0), _TINY)
    inputs = standardised(inputs, mean, scale)
    size_scale = _SIZE_WEIGHT / np.maximum(abs(inputs).std(0), _TINY)
    inputs = np.hstack([inputs, abs(inputs) * size_scale])
    weights = _weights(inputs, samples, fractions, _SIZED_PENALTIES)
    # Of two rectified units of opposite sign, the difference is a feature and the sum its size.
    of_values, of_sizes = np.split(weights, 2)
    of_sizes, identity = of_sizes * size_scale, np.eye(len(columns))
    return Networks(
        np.array(columns),
        mean[None],
        scale[None],
        np.hstack([identity, -identity])[None],
        np.zeros((1, 2 * len(columns))),
        np.concatenate([of_sizes + of_values, of_sizes - of_values])[None],
        np.zeros(1),
    )


def _weights(
    design: Array, samples: Array, fractions: Array, penalties: tuple[float, float]
) -> Array:
    """They give log odds that have the right order, and as yet no scale.

    Ridge regression on the fractions gives a first score. Each round then shares a sample's
    fraction among its heads by their scores, and fits again. Each head's score is the one that it
    would have if left out, so that no guess confirms itself.
    """
    design, (guessing, final) = design - design.mean(0), penalties
    gram, identity = design.T @ design, np.eye(design.shape[1])
    solver = solve(gram + guessing * identity, design.T, assume_a="pos")
    leverage, targets = (design * solver.T).sum(1), fractions
    for _ in range(_ROUNDS):
        own_part = leverage * (targets - targets.mean())
        left_out = (design @ (solver @ targets) - own_part) / (1 - leverage)
        targets = _shared_out(left_out, samples, fractions)
    return solve(gram + final * identity, design.T @ targets, assume_a="pos")


def class_gap_and_noise(values: Array, fractions: Array) -> tuple[float, float]:
    """The damaged class's mean less the intact one's, and the variance within a class.

    The variance comes out negative if the heads of a sample are too alike to be a mixture.
    """
    spread = fractions - fractions.mean()
    gap = float(spread @ values / max(spread @ spread, _TINY))
    return gap, float((values - gap * spread).var() - gap**2 * np.mean(fractions * (1 - fractions)))


def likely_classes(scores: Array, samples: Array, fractions: Array) -> Array:
    """Classes for the heads, such that each class has the histogram that the samples imply.

    They calibrate HDy and are no labels: of ten heads with odds of 3 in 10, any three are taken.
    """
    edges = np.quantile(scores, np.arange(1, _BINS) / _BINS)
    _, bins, sizes = np.unique(edges.searchsorted(scores), return_inverse=True, return_counts=True)
    prior = probabilities = np.clip(fractions, _LEAST_SHARE, 1 - _LEAST_SHARE)
    for _ in range(_UNMIXING_STEPS):  # expectation maximisation
        # Damage rises with the score. Free bins would mix the classes by their noise.
        rising = isotonic_regression(np.bincount(bins, probabilities) / sizes, weights=sizes).x
        intact, damaged = (share[bins] / (sizes @ share) for share in (1 - rising, rising))
        probabilities = prior * damaged / (prior * damaged + (1 - prior) * intact)
    order = np.lexsort((scores, samples))
    classes = np.empty(len(scores), bool)
    classes[order] = np.diff(probabilities[order].cumsum().round(), prepend=0) > 0
    return classes


def _shared_out(scores: Array, samples: Array, fractions: Array) -> Array:
    log_odds = _GUESSING_STEEPNESS * scores / max(scores.std(), _TINY)
    targets = np.empty(len(scores))
    for sample in np.unique(samples):
        own = samples == sample
        share = np.clip(fractions[own][0], _LEAST_SHARE, 1 - _LEAST_SHARE)
        shift = brentq(_excess, -_WIDEST_SHIFT, _WIDEST_SHIFT, (log_odds[own], share), xtol=1e-3)
        targets[own] = expit(log_odds[own] + shift)
    return targets


def _excess(shift: float, log_odds: Array, share: float) -> float:
    return float(expit(log_odds + shift).mean() - share)
