"""HDy for any number of classes: the mixture nearest to a sample in Hellinger distance."""

import math
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.quantification.base import Estimate, Quantifier
from acrosome_app.quantification.checks import as_labels, as_names, as_probabilities
from acrosome_app.quantification.interval import Z95, design_effect, variance_between_slides

_DEGREE = 8
_MOST_BINS = 1000
"""With many classes the degree is lowered to stay within this, and an answer within 50 ms."""
_MOST_STEPS, _TOLERANCE = 500, 1e-6
_LEAST_SHARE = 0.03
"""Below it the weights would rest on the reference's few strays, and promise too little noise."""
_LEAST_PROBABILITY = 1e-12


class GradedHDy(Quantifier):
    """Each head's class probabilities are shared among multinomial bins.

    Scores are (heads, classes), or (heads, networks, classes) of a cross-fitted model. With two
    classes the bins are the soft bins of `HDy`, at half the degree.
    """

    _histograms: Array | None = None

    def fit(self, scores: ArrayLike, labels: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        table = as_probabilities(scores)
        heads, _, grades = table.shape
        self._labels = as_labels(labels, heads, classes=grades)
        self._groups = None if groups is None else as_names(groups, heads)
        self._powers, self._log_coefficients = _multinomial_terms(grades)
        self._bins = self._soft_bins(table)
        self._histograms = np.array([self._bins[self._labels == k].mean(0) for k in range(grades)])
        return self

    def estimate(self, scores: ArrayLike, *, fields: ArrayLike | None = None) -> Estimate:
        if (histograms := self._histograms) is None:
            raise QuantificationError("Call fit first.")
        table = as_probabilities(scores)
        if table.shape[2] != len(histograms):
            raise QuantificationError(
                "The reference has {known} grades, and the sample {given}.",
                known=len(histograms),
                given=table.shape[2],
            )
        bins = self._soft_bins(table)
        shares = _nearest_mixture(histograms, bins.mean(0))
        weights = _head_weights(histograms, shares)
        sizes = np.full(len(shares), float(len(bins)))
        if fields is not None:
            images = as_names(fields, len(bins))
            sizes /= [design_effect(values, images) for values in (bins @ weights).T]
        noise, floor = self._classifier_variances(weights, shares)
        # Classes with the same histogram cannot be told apart, so any share is possible.
        floor += ~np.isclose(np.diag(histograms @ weights), 1, atol=0.01)
        intervals = map(_score_interval, shares, sizes, noise / sizes + floor)
        return Estimate(tuple(shares.tolist()), tuple(intervals))

    def _soft_bins(self, table: Array) -> Array:
        logs = np.log(np.maximum(table, _LEAST_PROBABILITY))
        return np.exp(logs @ self._powers.T + self._log_coefficients).mean(1)

    def _classifier_variances(self, weights: Array, shares: Array) -> tuple[Array, Array]:
        """For each grade: the noise of one head, and what no number of heads removes."""
        values, sizes = self._bins @ weights, np.bincount(self._labels)
        # One unseen mistake is allowed for: a small reference that shows none proves little.
        variances = np.array(
            [values[self._labels == k].var(0) + 1 / (size + 2) for k, size in enumerate(sizes)]
        )
        floor = shares**2 / sizes @ variances
        if self._groups is not None:
            emphasis = (shares * len(values) / sizes)[self._labels, None]
            errors = (values - np.eye(len(shares))[self._labels]) * emphasis
            floor += variance_between_slides(errors, self._groups)
        return shares @ variances, floor


def _multinomial_terms(grades: int) -> tuple[Array, Array]:
    """Each bin's power of each class's probability, and the logarithm of its coefficient."""
    fitting = (d for d in range(_DEGREE, 0, -1) if math.comb(d + grades - 1, d) <= _MOST_BINS)
    degree = next(fitting, 1)
    draws = combinations_with_replacement(range(grades), degree)
    powers = np.array([np.bincount(draw, minlength=grades) for draw in draws])
    log_factorials = np.array([math.lgamma(k + 1) for k in range(degree + 1)])
    return powers.astype(float), log_factorials[degree] - log_factorials[powers].sum(1)


def _nearest_mixture(histograms: Array, sample: Array) -> Array:
    """Each step raises the Bhattacharyya coefficient, which is concave in the shares."""
    shares = np.full(len(histograms), 1 / len(histograms))
    for _ in range(_MOST_STEPS):
        mixture = np.maximum(shares @ histograms, _LEAST_PROBABILITY)
        before, shares = shares, shares * (histograms @ np.sqrt(sample / mixture)) ** 2
        shares /= shares.sum()
        if abs(shares - before).max() < _TOLERANCE:
            break
    return shares


def _head_weights(histograms: Array, shares: Array) -> Array:
    """(bins, grades). Near these shares, the estimate is the mean of the heads' weighted bins."""
    mixture = np.maximum(np.maximum(shares, _LEAST_SHARE) @ histograms, _LEAST_PROBABILITY)
    scaled = histograms / mixture
    return scaled.T @ np.linalg.pinv(scaled @ histograms.T, rcond=1e-9)


def _score_interval(share: float, heads: float, extra_variance: float) -> tuple[float, float]:
    """Wilson's, with the classifier's variance added to that of counting."""
    pull = Z95**2 / heads
    middle = share + pull / 2
    reach = math.sqrt(
        pull * share * (1 - share) + pull**2 / 4 + (1 + pull) * Z95**2 * extra_variance
    )
    return float(max((middle - reach) / (1 + pull), 0)), float(
        min((middle + reach) / (1 + pull), 1)
    )
