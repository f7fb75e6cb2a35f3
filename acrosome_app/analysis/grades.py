"""A result's grades and defects. Grades divide the one figure, and never change it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acrosome_app.analysis.scoring import ScoredHeads
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.grades import UNGRADED, Share, intact_name
from acrosome_app.domain.results import Analysis, Result
from acrosome_app.domain.samples import CLASSES, Label, Mark
from acrosome_app.learning.grader import class_probabilities
from acrosome_app.learning.model import Model
from acrosome_app.quantification.interval import count_interval

_LEAST_DAMAGE = 1e-9
"""So that a sample with no damage at all can still be divided."""


def with_counted_grades(result: Result, calls: Sequence[Label]) -> Result:
    """From the calls on which a person's figure rests."""
    judged = [call for call in calls if call.mark in CLASSES]
    graded = Counter(call.grade or UNGRADED for call in judged if call.mark is Mark.DAMAGED)
    grades: tuple[Share, ...] = ()
    if names := tuple(dict.fromkeys((*result.criteria.grades, *graded))):
        damage = (_counted(name, graded[name], len(judged)) for name in names)
        grades = (_intact(result, names, len(judged)), *damage)
    looked_at = [
        call.defects
        for call in calls
        if call.defects is not None and call.mark is not Mark.NOT_A_HEAD
    ]
    noted = Counter(defect for defects in looked_at for defect in defects)
    kinds = dict.fromkeys((*result.criteria.defects, *noted)) if looked_at else {}
    return replace(
        result,
        grades=grades if set(names) - {UNGRADED} else (),
        rare_grades=(),
        defects=tuple(_counted(kind, noted[kind], len(looked_at)) for kind in kinds),
    )


def with_model_grades(analysis: Analysis, model: Model, heads: ScoredHeads) -> Analysis:
    """A head that a person has marked keeps the person's grade, or none."""
    result, grading, grades = analysis.result, model.card.grading, {}
    if result and grading and result.count is None and result.reliable:
        result = replace(result, rare_grades=grading.rare)
        if grader := model.grader:
            probabilities = class_probabilities(grader.networks, heads.features)
            likeliest = probabilities.mean(1)[:, 1:].argmax(1)
            grades = {key: grading.grades[k] for key, k in zip(heads.keys, likeliest, strict=True)}
            estimate = grader.quantifier.estimate(probabilities, fields=heads.fields)
            shares = _divided(
                result, grading.grades, np.array(estimate.prevalences[1:]), estimate.intervals[1:]
            )
            result = replace(result, grades=shares)
    labels = analysis.sample.review.labels
    grades |= {key: label.grade for key, label in labels.items() if label.mark in CLASSES}
    shown = {key: grade for key, grade in grades.items() if grade and key in analysis.flagged}
    return replace(analysis, result=result, grades=shown)


def _divided(
    result: Result, names: tuple[str, ...], own: Array, intervals: Sequence[tuple[float, float]]
) -> tuple[Share, ...]:
    """Each interval is stretched to hold its share before and after scaling to the figure."""
    own = own + _LEAST_DAMAGE
    scaled, cells = own * result.damaged_fraction / own.sum(), result.heads_counted
    damage = (
        Share(name, share, (max(low + min(shift, 0), 0), min(high + max(shift, 0), 1)), cells)
        for name, share, shift, (low, high) in zip(
            names, scaled.tolist(), (scaled - own).tolist(), intervals, strict=True
        )
    )
    return (_intact(result, names, cells), *damage)


def _intact(result: Result, names: tuple[str, ...], cells: int) -> Share:
    low, high = result.interval
    grades = tuple(name for name in names if name != UNGRADED)
    return Share(intact_name(grades), 1 - result.damaged_fraction, (1 - high, 1 - low), cells)


def _counted(name: str, found: int, cells: int) -> Share:
    return Share(name, found / cells, count_interval(found / cells, cells), cells)
