"""The interface that every quantifier has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

from numpy.typing import ArrayLike

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.quantification.checks import as_labels, as_names, as_scores
from acrosome_app.quantification.interval import Z95, Uncertainty, design_effect
from acrosome_app.quantification.soft_bins import SoftMixtures, soft_bins, soft_histogram


@dataclass(frozen=True)
class Estimate:
    """A share for each class. Class 0 is intact, and every other is a kind of damage."""

    prevalences: tuple[float, ...]
    """They add up to 1."""
    intervals: tuple[tuple[float, float], ...]
    """95%, for each share alone, in the ejaculate that the heads came from."""

    @classmethod
    def of_two_classes(cls, damaged: float, interval: tuple[float, float]) -> Self:
        return cls((1 - damaged, damaged), (_complement(interval), interval))

    @property
    def prevalence(self) -> float:
        """The damaged fraction, from 0 to 1: all classes but the first."""
        return min(sum(self.prevalences[1:]), 1.0)

    @property
    def interval(self) -> tuple[float, float]:
        """95%. It always contains `prevalence`."""
        first, *others = self.intervals
        low, high = others[0] if len(others) == 1 else _complement(first)
        return min(low, self.prevalence), max(high, self.prevalence)


class Quantifier(ABC):
    """Fit on labelled reference scores, then estimate for any number of samples."""

    @abstractmethod
    def fit(self, scores: ArrayLike, labels: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Learn from the scores of heads that the classifier was not trained on.

        `labels` are 0, 1 and so on. `groups` names each head's animal or slide; the intervals widen
        if those score differently.
        """

    @abstractmethod
    def estimate(self, scores: ArrayLike, *, fields: ArrayLike | None = None) -> Estimate:
        """`fields` names each head's image; the intervals widen if the images disagree."""

    def prevalence(self, scores: ArrayLike) -> float:
        """The damaged fraction alone."""
        return self.estimate(scores).prevalence


class TwoClassQuantifier(Quantifier):
    """For scores in [0, 1]: (heads,), or (heads, networks) of a cross-fitted model."""

    _reference: tuple[Array, Array, Array | None] | None = None
    _uncertainty: Uncertainty | None = None

    def fit(self, scores: ArrayLike, labels: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        values = self._checked(scores)
        damaged = as_labels(labels, len(values), classes=2) == 1
        slides = None if groups is None else as_names(groups, len(values))
        self._reference = self._uncertainty = None
        self._fit(values[~damaged], values[damaged])
        bins = soft_bins(self._head_scores(values))
        self._soft = SoftMixtures(bins[~damaged].mean(0), bins[damaged].mean(0))
        self._reference = bins, damaged, slides
        return self

    def estimate(self, scores: ArrayLike, *, fields: ArrayLike | None = None) -> Estimate:
        uncertainty, values = self.uncertainty, self._checked(scores)
        head_scores = self._head_scores(values)
        unbiased = self._soft.nearest(soft_histogram(head_scores))
        heads = float(len(values))
        if fields is not None:
            names = as_names(fields, len(values))
            heads /= design_effect(uncertainty.head_values(soft_bins(head_scores), unbiased), names)
        return estimate_around(float(self._prevalence(values)), unbiased, uncertainty, heads)

    def prevalence(self, scores: ArrayLike) -> float:
        """The estimate without its interval, which takes longer."""
        self._require_fit()
        return float(self._prevalence(self._checked(scores)))

    def plain_prevalence(self, scores: ArrayLike) -> float:
        """The soft-binned HDy's estimate, whose interval every method's own must span."""
        self._require_fit()
        return self._soft.nearest(soft_histogram(self._head_scores(self._checked(scores))))

    @property
    def uncertainty(self) -> Uncertainty:
        if self._uncertainty is None:
            self._uncertainty = Uncertainty(*self._require_fit())
        return self._uncertainty

    def _require_fit(self) -> tuple[Array, Array, Array | None]:
        if self._reference is None:
            raise QuantificationError("Call fit before estimate.")
        return self._reference

    @abstractmethod
    def _fit(self, intact: Array, damaged: Array) -> None: ...

    @abstractmethod
    def _prevalence(self, values: Array) -> float: ...

    def _head_scores(self, values: Array) -> Array:
        """The scores that the interval is built on."""
        return values

    def _checked(self, scores: ArrayLike) -> Array:
        return as_scores(scores)


def estimate_around(
    prevalence: float,
    unbiased: float,
    uncertainty: Uncertainty,
    heads: float,
    *,
    doubt: float = 1,
    z: float = Z95,
) -> Estimate:
    """A method that may be biased gets an interval that also spans the soft-binned HDy's."""
    ends = [
        uncertainty.interval(centre, heads, doubt=doubt, z=z) for centre in {prevalence, unbiased}
    ]
    lows, highs = zip(*ends, strict=True)
    return Estimate.of_two_classes(prevalence, (min(lows), max(highs)))


def _complement(interval: tuple[float, float]) -> tuple[float, float]:
    return 1 - interval[1], 1 - interval[0]
