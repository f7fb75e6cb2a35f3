"""Trained networks as plain arrays: scoring needs no estimator, so it outlives library upgrades."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from acrosome_app.domain.arrays import Array

MOST_DEVIATIONS = 4
"""Inputs are clipped at this many standard deviations, which ordinary heads rarely reach."""
_MOST_LOG_ODDS = 16
_OF_EACH_FOLD = ("mean", "scale", "hidden_weights", "hidden_bias", "output_weights", "output_bias")


@dataclass(frozen=True, eq=False)
class Networks:
    """One network a fold, each with one hidden layer."""

    columns: Array
    """Which of a head's features are inputs."""
    mean: Array
    """(folds, inputs)."""
    scale: Array
    hidden_weights: Array
    """(folds, inputs, units). A smaller network is padded with zeros."""
    hidden_bias: Array
    output_weights: Array
    """(folds, units)."""
    output_bias: Array
    radial_units: int = 0
    """So many of the first units fall off with a head's distance from their weights. Their bias
    is minus half the weights' square. The others are rectified."""

    @classmethod
    def stacked(cls, parts: Sequence["Networks"]) -> "Networks":
        """The folds of all the parts, which must have the same `columns`."""
        units = max(part.hidden_bias.shape[1] for part in parts)

        def padded(array: Array) -> Array:
            widths = [(0, 0)] * array.ndim
            widths[-1] = (0, units - array.shape[-1])
            return np.pad(array, widths)

        return cls(
            parts[0].columns,
            np.concatenate([part.mean for part in parts]),
            np.concatenate([part.scale for part in parts]),
            np.concatenate([padded(part.hidden_weights) for part in parts]),
            np.concatenate([padded(part.hidden_bias) for part in parts]),
            np.concatenate([padded(part.output_weights) for part in parts]),
            np.concatenate([part.output_bias for part in parts]),
            max(part.radial_units for part in parts),
        )

    @classmethod
    def passing_on(cls, column: int, features: Array) -> "Networks":
        """One whose log odds are that column of these features. A correction may use the rest."""
        mean, scale = features.mean(0, float), np.maximum(features.std(0, float), 1e-6)
        mean[column], scale[column] = 0, _MOST_LOG_ODDS / MOST_DEVIATIONS
        weights = np.zeros((1, len(mean), 2))
        weights[0, column] = scale[column], -scale[column]
        output = np.array(
            [[1.0, -1.0]]
        )  # two rectified units of opposite sign make a straight line
        return cls(
            np.arange(len(mean)), mean[None], scale[None], weights, 0 * output, output, np.zeros(1)
        )

    def fold(self, number: int) -> "Networks":
        """One of them. The numbers go round."""
        one = [number % len(self.mean)]
        return replace(self, **{name: getattr(self, name)[one] for name in _OF_EACH_FOLD})

    def score(self, features: Array) -> Array:
        """(heads, folds) scores, from 0 (intact) to 1, of (heads, all features)."""
        return expit(self.log_odds(features))

    def log_odds(self, features: Array) -> Array:
        """(heads, folds) log odds, which `score` turns into probabilities."""
        inputs = features[:, self.columns]
        scores = np.empty((len(inputs), len(self.mean)))
        for fold in range(len(self.mean)):
            hidden = self.hidden(standardised(inputs, self.mean[fold], self.scale[fold]), fold)
            scores[:, fold] = hidden @ self.output_weights[fold] + self.output_bias[fold]
        return scores

    def hidden(self, standard: Array, fold: int) -> Array:
        """(heads, units), from standardised inputs."""
        sums = standard @ self.hidden_weights[fold] + self.hidden_bias[fold]
        if not self.radial_units:
            return np.maximum(sums, 0)
        radial, rectified = np.hsplit(sums, [self.radial_units])
        squares = np.maximum(np.square(standard).sum(1, keepdims=True) - 2 * radial, 0)
        return np.hstack([np.exp(-np.sqrt(squares / len(self.columns))), np.maximum(rectified, 0)])


def standardised(inputs: Array, mean: Array, scale: Array) -> Array:
    """Standard scores, clipped so that one wild feature cannot decide a head."""
    return np.clip((inputs - mean) / scale, -MOST_DEVIATIONS, MOST_DEVIATIONS)
