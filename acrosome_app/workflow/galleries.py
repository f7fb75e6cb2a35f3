"""The orders in which a technician can go through a sample's heads."""

from collections.abc import Callable

from acrosome_app.domain.results import Analysis
from acrosome_app.domain.samples import HeadKey


def _counted(analysis: Analysis, wanted: bool = True) -> list[HeadKey]:
    sample = analysis.sample
    return [key for key, head in sample.heads() if sample.review.counts(key, head) == wanted]


def _least_certain_first(analysis: Analysis) -> list[HeadKey]:
    return sorted(_counted(analysis), key=lambda key: abs(analysis.scores[key] - 0.5))


GALLERIES: dict[str, Callable[[Analysis], list[HeadKey]]] = {
    "Least certain first": _least_certain_first,
    "Shown as damaged": lambda one: [key for key in _counted(one) if key in one.flagged],
    "Shown as intact": lambda one: [key for key in _counted(one) if key not in one.flagged],
    "Not yet reviewed": lambda one: [
        key for key in _least_certain_first(one) if key not in one.sample.review.marks
    ],
    "Reviewed": lambda one: list(one.sample.review.marks),
    "Not counted": lambda one: _counted(one, wanted=False),
    "All, field by field": lambda one: [key for key, _ in one.sample.heads()],
}
