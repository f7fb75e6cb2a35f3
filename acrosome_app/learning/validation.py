"""How well held-out scores separate the classes and recover a percentage."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import QuantificationError
from acrosome_app.domain.models import Agreement, Performance
from acrosome_app.quantification import HDy
from acrosome_app.quantification.interval import Z95

_HEADS = 200
_FRACTIONS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
_SPLITS = 30


def performance(scores: Array, damaged: Array, *, fitted: HDy | None = None) -> Performance:
    """`fitted` is for a model with a reference of its own; else the heads are split in two."""
    auc = float(roc_auc_score(damaged, scores))
    margin = Z95 * _auc_error(auc, int(damaged.sum()), int((~damaged).sum()))
    false_alarms, recall, _ = roc_curve(damaged, scores)
    points = np.unique(np.linspace(0, len(recall) - 1, 120).round().astype(int))
    (a, b), (c, d) = confusion_matrix(damaged, scores > 0.5).tolist()
    estimates = _estimates(scores, damaged, fitted)
    return Performance(
        auc=auc,
        auc_interval=(max(auc - margin, 0), min(auc + margin, 1)),
        confusion=((a, b), (c, d)),
        roc=tuple(zip(false_alarms[points].tolist(), recall[points].tolist(), strict=True)),
        recovery=tuple(
            (true, float(row.mean()), float(np.quantile(row, 0.05)), float(np.quantile(row, 0.95)))
            for true, row in zip(_FRACTIONS, estimates.T, strict=True)
        ),
        error_at_200=float(abs(estimates - _FRACTIONS).mean()),
    )


def margins(scores: Array, damaged: Array, groups: Array) -> tuple[float, float]:
    """Half the interval for 200 heads at 20% damaged: with this reference, and an endless one."""
    uncertainty = HDy().fit(scores, damaged, groups=groups).uncertainty
    total, floor = uncertainty.variance(0.2, _HEADS), uncertainty.variance(0.2, np.inf)
    return min(Z95 * total**0.5, 1), min(Z95 * (total - floor) ** 0.5, 1)


def bland_altman(samples: Sequence[tuple[str, float, float]]) -> Agreement:
    """From (name, reference, measured) for at least two samples."""
    differences = np.array([measured - reference for _, reference, measured in samples])
    bias, margin = float(differences.mean()), Z95 * float(differences.std(ddof=1))
    return Agreement(tuple(samples), bias, (bias - margin, bias + margin))


def _auc_error(auc: float, damaged: int, intact: int) -> float:
    """Hanley and McNeil's standard error, kept above zero for a flawless small set."""
    a = min(auc, 1 - 0.5 / min(damaged, intact))
    spread = (
        a * (1 - a)
        + (damaged - 1) * (a / (2 - a) - a * a)
        + (intact - 1) * (2 * a * a / (1 + a) - a * a)
    )
    return float(np.sqrt(spread / (damaged * intact)))


def _estimates(scores: Array, damaged: Array, fitted: HDy | None) -> Array:
    """(splits, fractions): HDy on samples drawn from heads that are not in its reference."""
    rng = np.random.default_rng(0)
    estimates = np.full((_SPLITS, len(_FRACTIONS)), 0.5)  # a useless split counts as a guess
    for row in estimates:
        halves = [np.array_split(rng.permutation(np.flatnonzero(damaged == c)), 2) for c in (0, 1)]
        known = np.r_[halves[0][0], halves[1][0]]
        try:
            quantifier = fitted or HDy().fit(scores[known], damaged[known])
        except QuantificationError:
            continue
        for column, fraction in enumerate(_FRACTIONS):
            count = round(_HEADS * fraction)
            drawn = np.r_[rng.choice(halves[0][1], _HEADS - count), rng.choice(halves[1][1], count)]
            row[column] = quantifier.prevalence(scores[drawn])
    return estimates
