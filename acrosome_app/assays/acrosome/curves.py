"""What the charts of a result show, and which heads are flagged as damaged."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import TEXTURE
from acrosome_app.domain.results import Curves
from acrosome_app.learning import ensembles
from acrosome_app.learning.model import Model
from acrosome_app.quantification import HDx, HDy

_SCORE_BINS = np.linspace(0, 1, 21)
_PREVALENCES = np.linspace(0, 1, 101)
_RAREST_CLASS = 0.02
"""The flagging rules are designed for skews down to 1 in 50."""


def curves_and_flags(
    model: Model,
    hdy: HDy,
    hdx: HDx,
    scores: Array,
    features: Array,
    prevalence: float,
    false_alarm_rate: float | None,
) -> tuple[Curves, Array]:
    """From (heads, folds, classifiers) scores."""
    reference = model.reference
    share = min(max(prevalence, _RAREST_CLASS), 1 - _RAREST_CLASS)
    skew = share / (1 - share)
    combination = ensembles.adapt(model.ensembles, skew, reference.scores, reference.damaged)
    point = combination.select(skew, false_alarm_rate)

    def histogram(values: Array, weight: float) -> tuple[float, ...]:
        shares = np.histogram(values, _SCORE_BINS)[0] / values.size
        return _series(shares * weight * len(features))

    curves = Curves(
        sample_counts=histogram(scores[..., 0], 1),
        intact_counts=histogram(reference.scores[~reference.damaged, 0], 1 - prevalence),
        damaged_counts=histogram(reference.scores[reference.damaged, 0], prevalence),
        hdy=_series(np.interp(_PREVALENCES, *hdy.curve(scores[..., 0]))),
        hdx=_series(hdx.curve(features[:, TEXTURE])[1]),
        recall=_series(combination.recall),
        precision=_series(combination.precision(skew)),
        point_in_use=point,
    )
    return curves, combination.rules.decide(scores.mean(1))[point]


def _series(values: Array) -> tuple[float, ...]:
    return tuple(values.round(4).tolist())
