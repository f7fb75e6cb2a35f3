"""The methods that González-Castro et al. (2013) compare HDy with, as published there."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.quantification.base import TwoClassQuantifier

_DECISION_THRESHOLD = 0.5  # the classifier is trained with both classes weighted equally
_TRAINING_PRIOR = 0.5
# Expectation maximisation stops at whichever of the published limits comes first.
_MOST_ITERATIONS = 30
_CONVERGED_CHANGE = 1e-4


class CC(TwoClassQuantifier):
    """Classify and count: the share of scores over 0.5."""

    def _fit(self, intact: Array, damaged: Array) -> None:
        """The count uses no reference; only its interval does."""

    def _prevalence(self, values: Array) -> float:
        return float(np.mean(values > _DECISION_THRESHOLD))


class AC(TwoClassQuantifier):
    """Adjusted count: corrected for the classifier's error rates, and clipped to [0, 1]."""

    _thresholds: Array = np.array([_DECISION_THRESHOLD])

    def _fit(self, intact: Array, damaged: Array) -> None:
        self._fpr, self._tpr = self._rates(intact), self._rates(damaged)
        if np.all(self._tpr == self._fpr):
            raise QuantificationError(
                "The true and false positive rates are equal, so a count cannot be adjusted."
            )

    def _prevalence(self, values: Array) -> float:
        defined = self._tpr != self._fpr
        excess = self._rates(values) - self._fpr
        gap = self._tpr - self._fpr
        return float(np.median(np.clip(excess[defined] / gap[defined], 0, 1)))

    def _rates(self, values: Array) -> Array:
        return (values.reshape(-1, 1) > self._thresholds).mean(0)


class MS(AC):
    """Median sweep: the median of AC at thresholds 0.1 to 0.9, less those where it is undefined."""

    _thresholds = np.arange(1, 10) / 10


class PP(TwoClassQuantifier):
    """Posterior probabilities, re-weighted by expectation maximisation.

    The classifier must have been trained on balanced classes: its prior is taken to be 0.5.
    """

    def _fit(self, intact: Array, damaged: Array) -> None:
        require_difference(intact, damaged)

    def _prevalence(self, values: Array) -> float:
        prevalence = _TRAINING_PRIOR
        for _ in range(_MOST_ITERATIONS):
            damaged = prevalence * values
            intact = (1 - prevalence) * (1 - values)
            previous = prevalence
            prevalence = float(np.mean(damaged / np.maximum(damaged + intact, 1e-300)))
            if abs(prevalence - previous) < _CONVERGED_CHANGE:
                break
        return prevalence


def require_difference(intact: Array, damaged: Array) -> None:
    """Raise `QuantificationError` if the reference heads all have the same values."""
    if np.ptp(np.concatenate([intact, damaged]), axis=0).max() == 0:
        raise QuantificationError("Every reference head has the same score.")
