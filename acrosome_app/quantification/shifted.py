"""HDy for a reference that spans many microscopes, each of which shifts the scores its own way."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from acrosome_app.domain.arrays import Array
from acrosome_app.quantification.checks import as_log_odds
from acrosome_app.quantification.hellinger import HDy
from acrosome_app.quantification.soft_bins import SoftMixtures, soft_histogram

_SHIFTS = np.linspace(-3, 3, 13)
"""In standard deviations between the reference's slides."""
_DAMAGE_REACH = 1.5
"""Real damage is subtler than the simulator's, so that class may shift further for its cost."""
_MOST_TELLING_HEADS = 100
"""A slide also changes the shape of the scores. More heads would take that for a shift."""
_PREVALENCES = np.linspace(0, 1, 101)
_FLATTENING = 2
"""Log odds are divided by it. The bins then tell a sure head from a very sure one."""


class ShiftedHDy(HDy):
    """It seeks the prevalence together with a shift of each class's log odds.

    Intact heads that all score a little high then differ from a few that score very high. With N
    heads, a shift of z standard deviations costs z² / 4N in squared distance: its normal prior.
    """

    def fit(self, scores: ArrayLike, labels: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        super().fit(scores, labels, groups=groups)
        _bins, damaged, slides = self._require_fit()
        slides = np.zeros(len(damaged)) if slides is None else slides
        odds = _flattened_odds(self._checked(scores)).mean(1)
        self._intact = _shifted_histograms(odds[~damaged], slides[~damaged], _SHIFTS)
        self._damaged = _shifted_histograms(odds[damaged], slides[damaged], _DAMAGE_REACH * _SHIFTS)
        share = _PREVALENCES[:, None]
        self._roots = np.sqrt(
            (1 - share) * self._intact[:, None, None] + share * self._damaged[:, None]
        )
        return self

    def curve(self, scores: ArrayLike) -> tuple[Array, Array]:
        """At each prevalence, the distance under the shifts that suit it best, with their cost."""
        self._require_fit()
        _histogram, squares = self._compared(self._checked(scores))
        return _PREVALENCES, np.sqrt(squares.min((0, 1)))

    def _prevalence(self, values: Array) -> float:
        histogram, squares = self._compared(values)
        intact, damaged, _ = np.unravel_index(squares.argmin(), squares.shape)
        return SoftMixtures(self._intact[intact], self._damaged[damaged]).nearest(histogram)

    def _compared(self, values: Array) -> tuple[Array, Array]:
        """The sample's histogram, and its (intact shifts, damaged shifts, prevalences) squares."""
        histogram = soft_histogram(expit(_flattened_odds(values)))
        overlaps = self._roots @ np.sqrt(histogram)
        costs = np.add.outer(_SHIFTS**2, _SHIFTS**2) / (4 * min(len(values), _MOST_TELLING_HEADS))
        return histogram, np.maximum(2 - 2 * overlaps, 0) + costs[..., None]


def _flattened_odds(scores: Array) -> Array:
    return as_log_odds(scores) / _FLATTENING


def _shifted_histograms(odds: Array, slides: Array, shifts: Array) -> Array:
    """One class as a single slide would show it, at each shift."""
    _names, slide, sizes = np.unique(slides, return_inverse=True, return_counts=True)
    offsets = (np.bincount(slide, odds) / sizes - odds.mean())[slide]
    within = np.square(odds - odds.mean() - offsets).sum() / max(len(odds) - len(sizes), 1)
    between = max(offsets.var() - within * len(sizes) / len(odds), 0)
    # A slide of few heads owes part of its offset to chance.
    believed = between / max(offsets.var(), 1e-9)
    plain = odds - believed * offsets
    return np.array([soft_histogram(expit(plain + z * np.sqrt(between))) for z in shifts])
