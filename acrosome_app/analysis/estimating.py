"""The model's figure for a sample, corrected by those marks that cannot bias it."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from acrosome_app.analysis.scoring import ScoredHeads
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.samples import HeadKey, Mark, Sample, Selection
from acrosome_app.learning.model import Model
from acrosome_app.quantification import Estimate, Quantifier
from acrosome_app.quantification.base import estimate_around
from acrosome_app.quantification.interval import Z95, design_effect
from acrosome_app.quantification.soft_bins import soft_bins

if TYPE_CHECKING:
    from acrosome_app.quantification.review import Calibration

Z_WHEN_EXTENDED = 2.8
"""Each further look at a growing sample is another chance of a false pass. The first look has
2.5% at the limit, and this holds all the later ones together to about 1% more."""
_FEWEST_IN_A_WHOLE_FIELD = 5
_FEWEST_LEAST_CERTAIN = 10
"""A shorter run of marks, or a smaller field, can be complete by chance."""


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    unreviewed: float
    """The quantifier's own answer."""
    design_effect: float
    doubt: float
    """The share of the classifier's noise that the review has left."""
    z: float


def fairly_chosen(sample: Sample, heads: ScoredHeads) -> frozenset[HeadKey]:
    """The marked heads that were not chosen for their class.

    They are those of confirmed pages and random draws, of fields that are marked throughout,
    and of an unbroken run from the least certain head.
    """
    labels = sample.review.labels
    fair = {key for key, label in labels.items() if label.selection is not Selection.PICKED}
    judged = {key for key, label in labels.items() if label.mark is not Mark.RESTORED}
    if judged.issuperset(heads.keys):
        return frozenset(labels)
    sizes = Counter(digest for digest, _ in heads.keys)
    unfinished = {key[0] for key in heads.keys if key not in judged}
    fair |= {
        key
        for key in judged
        if key[0] not in unfinished and sizes[key[0]] >= _FEWEST_IN_A_WHOLE_FIELD
    }
    by_certainty = (heads.keys[row] for row in np.argsort(abs(heads.network.mean(1) - 0.5)))
    run = list(takewhile(judged.__contains__, by_certainty))
    return frozenset(fair | set(run if len(run) >= _FEWEST_LEAST_CERTAIN else ()))


def with_only(sample: Sample, keys: frozenset[HeadKey]) -> Sample:
    """As if no other head had been marked."""
    labels = {key: label for key, label in sample.review.labels.items() if key in keys}
    return replace(sample, review=replace(sample.review, labels=labels))


class Estimator:
    def __init__(self, model: Model) -> None:
        self._model = model

    def figure(
        self, heads: ScoredHeads, usable: Array, quantifier: Quantifier, *, extended: bool
    ) -> Figure:
        """`usable` says whose labels count. A head that cannot be scored goes by its label."""
        hdy, z = self._model.quantifier, Z_WHEN_EXTENDED if extended else Z95
        by_eye = heads.left_out & ~np.isnan(heads.labels)
        labels = np.where(usable | by_eye, heads.labels, np.nan)
        scored = np.ones_like(by_eye) if by_eye.all() else ~by_eye
        scores = heads.network[scored]
        own, unbiased = quantifier.prevalence(scores), hdy.prevalence(scores)
        values = hdy.uncertainty.head_values(soft_bins(heads.network), unbiased)
        centres, doubt = (own, unbiased), 1.0
        if not np.isnan(labels).all():
            (first, doubt), (second, _) = (
                self._reviewed(scores, scored, p, labels) for p in centres
            )
            centres = first, second
        # Marks that agree with the scores must not change how much the fields seem to differ.
        effect = design_effect(labels if doubt == 0 else values, heads.fields)
        size = len(labels) / effect
        estimate = estimate_around(*centres, hdy.uncertainty, size, doubt=doubt, z=z)
        return Figure(estimate, own, effect, doubt, z)

    def _reviewed(
        self, scores: Array, scored: Array, prevalence: float, labels: Array
    ) -> tuple[float, float]:
        from acrosome_app.quantification.review import corrected

        probabilities = np.zeros(len(labels))
        probabilities[scored] = self._calibration.probabilities(scores, prevalence)
        return corrected(probabilities, labels)

    @cached_property
    def _calibration(self) -> "Calibration":
        from acrosome_app.quantification.review import Calibration  # scipy.optimize loads slowly

        return Calibration(self._model.reference.scores[:, 0], self._model.reference.damaged)
