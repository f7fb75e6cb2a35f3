"""Quantification by Hellinger distance (González-Castro, Alaiz-Rodríguez and Alegre, 2013)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.quantification.base import TwoClassQuantifier
from acrosome_app.quantification.checks import as_table
from acrosome_app.quantification.classify_and_count import require_difference
from acrosome_app.quantification.histograms import Mixtures
from acrosome_app.quantification.soft_bins import soft_histogram

_PUBLISHED_BINS = range(10, 111, 10)
_PUBLISHED_STEPS = 100


class HDy(TwoClassQuantifier):
    """The mixture of the two classes' score histograms that is nearest to the sample's.

    The histograms are soft, because the published form's near-empty bins bias it by several points.
    """

    @staticmethod
    def paper() -> "HDy":
        """As published: 10, 20 ... 110 equal bins, a 0.01 grid, the median of the 11 estimates."""
        return _PublishedHDy()

    def curve(self, scores: ArrayLike) -> tuple[Array, Array]:
        """Candidate prevalences, and the sample's distance from the mixture at each."""
        self._require_fit()
        return self._soft.grid, self._soft.distances(soft_histogram(self._checked(scores)))

    def _fit(self, intact: Array, damaged: Array) -> None:
        require_difference(intact, damaged)
        _require_information(soft_histogram(intact), soft_histogram(damaged))

    def _prevalence(self, values: Array) -> float:
        return self._soft.nearest(soft_histogram(values))


class _PublishedHDy(HDy):
    def curve(self, scores: ArrayLike) -> tuple[Array, Array]:
        self._require_fit()
        histograms = self._mixtures.histograms(self._checked(scores).reshape(-1, 1))
        squared = self._mixtures.mean_squared_distances(histograms[None])[0]
        return self._mixtures.grid, np.sqrt(squared)

    def _fit(self, intact: Array, damaged: Array) -> None:
        require_difference(intact, damaged)
        edges = [np.linspace(0, 1, bins + 1)[1:-1] for bins in _PUBLISHED_BINS]
        self._mixtures = Mixtures(
            intact.reshape(-1, 1), damaged.reshape(-1, 1), edges, steps=_PUBLISHED_STEPS
        )
        _require_information(self._mixtures.intact, self._mixtures.damaged)

    def _prevalence(self, values: Array) -> float:
        histograms = self._mixtures.histograms(values.reshape(-1, 1))
        return _median(self._mixtures.nearest(histograms[None]))


class HDx(TwoClassQuantifier):
    """The same search on (heads, features) tables, with no classifier, as published.

    Bins span each feature's reference range. The interval comes from a linear discriminant.
    """

    def curve(self, scores: ArrayLike) -> tuple[Array, Array]:
        """Candidate prevalences, and the sample's distance from the mixture at each."""
        self._require_fit()
        return self._mixtures.grid, np.sqrt(np.mean(self._distances(self._checked(scores)) ** 2, 0))

    def _fit(self, intact: Array, damaged: Array) -> None:
        require_difference(intact, damaged)
        both = np.vstack([intact, damaged])
        edges = [
            np.linspace(low, high, bins + 1)[1:-1]
            for bins in _PUBLISHED_BINS
            for low, high in zip(both.min(0), both.max(0), strict=True)
        ]
        self._mixtures = Mixtures(
            _repeated(intact), _repeated(damaged), edges, steps=_PUBLISHED_STEPS
        )
        _require_information(self._mixtures.intact, self._mixtures.damaged)
        self._middle = (intact.mean(0) + damaged.mean(0)) / 2
        direction = (damaged.mean(0) - intact.mean(0)) / np.maximum(both.var(0), 1e-12)
        self._direction = direction / max(float((both @ direction).std()), 1e-12)

    def _require_width(self, values: Array) -> None:
        if values.shape[1] != len(self._middle):
            raise QuantificationError(
                "The reference has {count} features for each head.", count=len(self._middle)
            )

    def _distances(self, values: Array) -> Array:
        """(binnings, grid)."""
        self._require_width(values)
        squared = self._mixtures.squared_distances(
            self._mixtures.histograms(_repeated(values))[None]
        )
        return np.sqrt(squared).reshape(len(_PUBLISHED_BINS), values.shape[1], -1).mean(1)

    def _prevalence(self, values: Array) -> float:
        return _median(self._mixtures.grid[self._distances(values).argmin(1)])

    def _head_scores(self, values: Array) -> Array:
        self._require_width(values)
        return expit((values - self._middle) @ self._direction)[:, None]

    def _checked(self, scores: ArrayLike) -> Array:
        return as_table(scores)


def _require_information(intact: Array, damaged: Array) -> None:
    if np.allclose(intact, damaged, rtol=0, atol=1e-12):
        raise QuantificationError("Intact and damaged reference heads look exactly alike.")


def _median(estimates: Array) -> float:
    """Of the 11 binnings. `np.median` would take as long as the search itself."""
    return float(sorted(estimates.ravel().tolist())[estimates.size // 2])


def _repeated(features: Array) -> Array:
    return np.tile(features, len(_PUBLISHED_BINS))
