"""The checks that tell whether a model's number can be believed for a sample."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import CONDITIONS, CURVATURE, GRAIN
from acrosome_app.learning.model import Reference
from acrosome_app.learning.novelty import NoveltyDetector
from acrosome_app.quantification.goodness_of_fit import (
    Committee,
    GoodnessOfFitTest,
    Misfit,
    WorstMisfit,
)

COMMITTEE = "committee"
CHECKS = (COMMITTEE, "scores", "features", "conditions")
"""Every model has a tolerance for these."""
WORST_FEATURES = "worst_features"
"""A model that has no tolerance for this check goes without it."""
_APPEARANCE = slice(0, CURVATURE.stop, 2)  # neighbouring features say much the same
# Training slides from one sitting hardly differ, yet heads that were saved as crops, or a little
# more or less grain (a log ratio), must not raise the alarm.
_LEAST_TOLERANCES = {"features": 0.01, "conditions": 0.02, WORST_FEATURES: 0.03}
_HARMLESS_GRAIN = 0.25
_MIX_OF_DEFECTS = 0.05
"""The least tolerance where a class is a mix of defects, which differs from animal to animal."""


class FitChecks:
    def __init__(self, reference: Reference) -> None:
        inputs = _inputs(reference.scores, reference.features)
        self._grain = np.median(reference.features[:, GRAIN])
        self._novelty = NoveltyDetector(reference.features, reference.groups)
        self.committee = Committee(inputs.pop(COMMITTEE), reference.damaged)
        self._tests: dict[str, GoodnessOfFitTest] = {COMMITTEE: self.committee}
        self._tests[WORST_FEATURES] = WorstMisfit(inputs.pop(WORST_FEATURES), reference.damaged)
        self._tests |= {name: Misfit(values, reference.damaged) for name, values in inputs.items()}

    def tolerances(self, groups: Array) -> dict[str, float]:
        return {
            name: max(test.tolerance(groups), _LEAST_TOLERANCES.get(name, 0))
            for name, test in self._tests.items()
        }

    def failed(
        self, scores: Array, features: Array, prevalence: float, tolerances: dict[str, float]
    ) -> set[str]:
        """The names of the checks that (heads, folds, classifiers) scores and features fail."""
        unseen = {"conditions"} if self._novelty.is_outlier(features) else set()
        features, excess = features.copy(), np.median(features[:, GRAIN]) - self._grain
        features[:, GRAIN] -= np.clip(excess, -_HARMLESS_GRAIN, _HARMLESS_GRAIN)
        return unseen | {
            name
            for name, values in _inputs(scores, features).items()
            if name in tolerances
            and self._tests[name].ratio(values, prevalence, tolerances[name]) > 1
        }


class PlainFitChecks:
    """For any assay but the acrosome's, whose features have no fixed meaning."""

    def __init__(self, reference: Reference) -> None:
        self._tests = {
            "scores": Misfit(reference.scores, reference.damaged),
            "features": Misfit(reference.features, reference.damaged),
        }

    def tolerances(self, groups: Array) -> dict[str, float]:
        return {
            name: max(test.tolerance(groups), _MIX_OF_DEFECTS) for name, test in self._tests.items()
        }

    def widened(self, tolerances: dict[str, float], rows: Array) -> dict[str, float]:
        """So that the features of just these reference cells would fit."""
        excess = self._tests["features"].excess(rows)
        return tolerances | {"features": max(tolerances["features"], excess)}

    def failed(
        self, scores: Array, features: Array, prevalence: float, tolerances: dict[str, float]
    ) -> set[str]:
        inputs = {"scores": scores, "features": features}
        return {
            name
            for name, tolerance in tolerances.items()
            if self._tests[name].ratio(inputs[name], prevalence, tolerance) > 1
        }


def _inputs(scores: Array, features: Array) -> dict[str, Array]:
    tables = scores, scores[..., :1], features[:, _APPEARANCE], features[:, CONDITIONS[:-1]]
    return dict(zip(CHECKS, tables, strict=True)) | {WORST_FEATURES: features[:, _APPEARANCE]}
