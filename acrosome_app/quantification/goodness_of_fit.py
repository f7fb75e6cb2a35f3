"""Is a sample further from the reference than chance, and an ordinary change of slide, allow?"""

import math
from abc import ABC, abstractmethod

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.quantification.histograms import Mixtures, balanced_edges, equal_shares

_FALSE_ALARM_RATE = 0.005  # of each test, on samples that are drawn from the reference itself
_SAFETY_FACTOR = 1.15  # so few draws place that far quantile only roughly
_DRAWS = 200  # more would be steadier, but every analysis pays for them
_MOST_DRAWN_FROM = 1000  # heads of each class, which bounds the time that the draws take
_PREVALENCE_STEPS = 100

# The tolerance for a new animal or slide.
_DRAWS_PER_GROUP = 40  # enough for a mean and a variance
_FEWEST_IN_GROUP = 5  # a smaller group's histogram is all noise
_LARGE_GROUP_SHARE = 0.04
"""A larger group has shaped the reference, which hides how far it lies from the others."""
_TOLERATED_DEVIATIONS = 3.0  # of the groups' excess over chance, beyond its mean
_LEAST_TOLERANCE_FACTOR = 1.5  # times the mean excess, for groups that happen to agree closely

# Bins are kept wide enough for the smaller class to fill them.
_FEW_BINS, _MANY_BINS = 4, 6
_FEWEST_FOR_MANY_BINS = 100
_OUTER_BIN_SHARE = 0.01
_FEWEST_FOR_OUTER_BINS = 200

_WORST_COLUMNS = 5  # about as many as describe one part of a head, such as its apical ridge
_SEPARATION_CEILING = 1.1  # above a perfect separation of 1, so that no member takes all the weight


class GoodnessOfFitTest(ABC):
    """Compares a statistic of binned columns with its values on resampled reference heads."""

    def __init__(self, values: Array, damaged: Array) -> None:
        """`values` is (reference heads, columns); `damaged` is their labels."""
        self._values, self._damaged = values, damaged
        intact, broken = values[~damaged], values[damaged]
        shares = self._shares(min(len(intact), len(broken)))
        edges = [balanced_edges(a, b, shares) for a, b in zip(intact.T, broken.T, strict=True)]
        self._mixtures = Mixtures(intact, broken, edges, steps=_PREVALENCE_STEPS)
        self._sizes = len(intact), len(broken)
        self._latest = 0, 0.0, 0.0
        self._pools = [
            self._mixtures.indicators(heads[:: math.ceil(len(heads) / _MOST_DRAWN_FROM)])
            for heads in (intact, broken)
        ]

    def ratio(self, values: Array, prevalence: float, tolerance: float) -> float:
        """The sample's statistic over the most that is allowed. Above 1 is an alarm.

        `values` is (heads, columns), or (heads, networks, columns) to pool a cross-fitted model.
        """
        threshold = self._most_by_chance(len(values), prevalence) * _SAFETY_FACTOR + tolerance
        return self._observed(values) / max(threshold, 1e-9)

    def _most_by_chance(self, heads: int, prevalence: float) -> float:
        """The latest answer is kept, because each mark and call in a sample asks for it again."""
        if (latest := self._latest)[:2] != (heads, prevalence):
            null = self._null_distribution(heads, prevalence, _DRAWS)
            most = float(np.quantile(null, 1 - _FALSE_ALARM_RATE))
            latest = self._latest = heads, prevalence, most
        return latest[2]

    def tolerance(self, groups: Array) -> float:
        """How far beyond chance a new animal or slide may lie, judging by the reference's."""
        excess, noise = [], []
        for group in np.unique(groups):
            own = groups == group
            rest = self._damaged[~own]
            if own.sum() < _FEWEST_IN_GROUP or rest.all() or not rest.any():
                continue
            large = own.mean() > _LARGE_GROUP_SHARE
            test = type(self)(self._values[~own], rest) if large else self
            null = test._by_chance(self._damaged[own])
            excess.append(test._observed(self._values[own]) - null.mean())
            noise.append(null.var())
        if len(excess) < 2:
            return 0.0
        spread = np.sqrt(max(np.var(excess, ddof=1) - np.mean(noise), 0))
        usual = max(float(np.mean(excess)), 0)
        return float(max(usual + _TOLERATED_DEVIATIONS * spread, _LEAST_TOLERANCE_FACTOR * usual))

    def excess(self, rows: Array) -> float:
        """How far beyond chance these reference heads would lie, as a sample of their own."""
        null = self._by_chance(self._damaged[rows])
        return self._observed(self._values[rows]) - float(null.mean())

    def _by_chance(self, damaged: Array) -> Array:
        """The statistic for groups that have as many heads of each class as these labels."""
        return self._null_distribution(len(damaged), float(damaged.mean()), _DRAWS_PER_GROUP)

    def _observed(self, values: Array) -> float:
        histograms = self._mixtures.histograms(values.reshape(-1, values.shape[-1]))
        return float(self._statistic(histograms[None])[0])

    def _null_distribution(self, heads: int, prevalence: float, draws: int) -> Array:
        """The statistic for samples of this size. Fewer heads stand in for a finite reference."""
        shares = (1 - prevalence, prevalence)
        classes = zip(shares, self._sizes, strict=True)
        noise = 1 / heads + sum(share**2 / class_size for share, class_size in classes)
        size = max(1, round(1 / noise))
        rng = np.random.default_rng(0)
        damaged = rng.binomial(size, prevalence, draws)
        counts = np.zeros((draws, self._pools[0][0].size), np.float32)
        for pool, drawn in zip(self._pools, (size - damaged, damaged), strict=True):
            picks = np.repeat(np.arange(draws), drawn) * len(pool)
            picks += rng.integers(len(pool), size=len(picks))
            weights = np.bincount(picks, minlength=draws * len(pool)).astype(np.float32)
            counts += weights.reshape(draws, -1) @ pool.reshape(len(pool), -1)
        return self._statistic(counts.reshape(draws, *self._pools[0].shape[1:]) / size)

    def _shares(self, smaller_class: int) -> Array:
        return equal_shares(_MANY_BINS if smaller_class >= _FEWEST_FOR_MANY_BINS else _FEW_BINS)

    @abstractmethod
    def _statistic(self, histograms: Array) -> Array:
        """From (samples, columns, bins) to (samples,)."""


class Misfit(GoodnessOfFitTest):
    """The squared Hellinger distance that remains at the best-fitting prevalence."""

    def _shares(self, smaller_class: int) -> Array:
        """With heads enough, narrow outer bins tell "unusual" from "never seen"."""
        shares = super()._shares(smaller_class)
        if smaller_class < _FEWEST_FOR_OUTER_BINS:
            return shares
        return np.r_[_OUTER_BIN_SHARE, shares, 1 - _OUTER_BIN_SHARE]

    def _statistic(self, histograms: Array) -> Array:
        return self._mixtures.mean_squared_distances(histograms).min(1)


class WorstMisfit(Misfit):
    """That of the few columns that fit worst. The mean of many would hide a change in a few."""

    def _statistic(self, histograms: Array) -> Array:
        return np.array([self._worst(sample) for sample in histograms])

    def _worst(self, sample: Array) -> float:
        """One sample's table stays in the processor's cache, which those of all the draws leave."""
        distances = self._mixtures.squared_distances(sample[None])[:, 0]
        return float(np.sort(distances, 0)[-_WORST_COLUMNS:].mean(0).min())


class Committee(GoodnessOfFitTest):
    """HDy on each of several classifiers' scores; the statistic is how much they disagree."""

    def members(self, values: Array) -> Array:
        """Each classifier's own estimate."""
        histograms = self._mixtures.histograms(values.reshape(-1, values.shape[-1]))
        return self._estimates(histograms[None])[:, 0]

    def combined(self, values: Array) -> float:
        """The members' mean estimate, in which the better classifiers weigh more."""
        return float(self._weights() @ self.members(values))

    def _estimates(self, histograms: Array) -> Array:
        return self._mixtures.nearest(histograms)

    def _weights(self) -> Array:
        """Inverse to each member's classifier noise, so that a weak one cannot raise the alarm."""
        intact, damaged = self._mixtures.intact, self._mixtures.damaged
        separation = ((damaged - intact) ** 2 / np.maximum(damaged + intact, 1e-9)).sum(1) / 2
        weights = separation / (_SEPARATION_CEILING - separation) + 1e-9
        return weights / weights.sum()

    def _statistic(self, histograms: Array) -> Array:
        estimates, weights = self._estimates(histograms), self._weights()
        return weights @ (estimates - weights @ estimates) ** 2
