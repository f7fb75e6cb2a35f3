"""The checks that tell whether a model's number can be believed for a sample."""

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import CONDITIONS, CURVATURE
from acrosome_app.learning.model import Reference
from acrosome_app.quantification.chance import ChanceTest, Committee, Misfit

COMMITTEE = "committee"
CHECKS = (COMMITTEE, "scores", "features", "conditions")
_APPEARANCE = slice(0, CURVATURE.stop, 2)  # neighbouring features say much the same
# Training slides from one sitting hardly differ, yet a little more grain, or heads that were
# saved as crops, must not raise the alarm.
_LEAST_TOLERANCES = {"features": 0.005, "conditions": 0.03}


class Checks:
    def __init__(self, reference: Reference) -> None:
        inputs = _inputs(reference.scores, reference.features)
        self.committee = Committee(inputs.pop(COMMITTEE), reference.damaged)
        self._tests: dict[str, ChanceTest] = {COMMITTEE: self.committee}
        self._tests |= {name: Misfit(values, reference.damaged) for name, values in inputs.items()}

    def tolerances(self, groups: Array) -> dict[str, float]:
        return {
            name: max(test.tolerance(groups), _LEAST_TOLERANCES.get(name, 0))
            for name, test in self._tests.items()
        }

    def failed(
        self, scores: Array, features: Array, prevalence: float, tolerances: dict[str, float]
    ) -> set[str]:
        """The names of the checks that (heads, folds, detectors) scores and features fail."""
        return {
            name
            for name, values in _inputs(scores, features).items()
            if self._tests[name].ratio(values, prevalence, tolerances[name]) > 1
        }


def _inputs(scores: Array, features: Array) -> dict[str, Array]:
    tables = scores, scores[..., :1], features[:, _APPEARANCE], features[:, CONDITIONS[:-1]]
    return dict(zip(CHECKS, tables, strict=True))
