"""Correct an estimate with heads that a person has labelled.

The heads may have been chosen by their scores, but not by their true class: someone who marks
only the model's false alarms would lower the figure.
"""

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, log_expit

from acrosome_app.domain.arrays import Array
from acrosome_app.quantification.checks import as_log_odds

_LEAST_DOUBT = 1e-4


class Calibration:
    """Platt's scaling of the reference's scores, with both classes weighted equally."""

    def __init__(self, scores: Array, damaged: Array) -> None:
        log_odds = as_log_odds(scores, _LEAST_DOUBT)
        sizes = np.where(damaged, damaged.sum(), (~damaged).sum())
        targets = np.where(damaged, sizes + 1, 1) / (sizes + 2)

        def cross_entropy(line: Array) -> float:
            fitted = line[0] * log_odds + line[1]
            losses = -targets * log_expit(fitted) - (1 - targets) * log_expit(-fitted)
            return float(losses @ (1 / sizes))

        self._slope = float(minimize(cross_entropy, np.zeros(2)).x[0])

    def probabilities(self, scores: Array, prevalence: float) -> Array:
        """For (heads, networks) scores, each head's chance of damage. They average `prevalence`."""
        log_odds = self._slope * as_log_odds(scores, _LEAST_DOUBT)
        wanted = np.clip(prevalence, 1e-9, 1 - 1e-9)
        reach = abs(log_odds).max() + 25
        shift = brentq(lambda shift: expit(log_odds + shift).mean() - wanted, -reach, reach)
        return expit(log_odds + shift).mean(1)


def corrected(probabilities: Array, labels: Array) -> tuple[float, float]:
    """The prevalence after review, and the share of the classifier's noise that is left in it.

    `labels` is 0 or 1 for a reviewed head and NaN for the others. Each reviewed head's
    probability is replaced by its label. Running HDy on the remaining heads instead would be
    biased, because people review the uncertain ones.
    """
    unreviewed = np.isnan(labels)
    # Half of the noise is put on the uncertain heads and half on all, in case the model is
    # confidently wrong.
    unsure = probabilities * (1 - probabilities) + 1e-9
    doubt = float(unsure[unreviewed].sum() / unsure.sum() + unreviewed.mean()) / 2
    return float(np.where(unreviewed, probabilities, labels).mean()), doubt
