"""A model's grades of damage. They divide the one figure, and never change it."""

import numpy as np

from acrosome_app.assays.assay import Graded
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.grades import Share, intact_share
from acrosome_app.learning.grader import class_probabilities
from acrosome_app.learning.model import Model
from acrosome_app.quantification import Estimate

_LEAST_DAMAGE = 1e-9
"""So that a sample with no damage at all can still be divided."""


def graded(model: Model, features: Array, fields: Array, figure: Estimate) -> Graded:
    """Each interval is stretched to hold its share before and after scaling to the figure."""
    if (grading := model.card.grading) is None or model.grader is None:
        return Graded()
    probabilities, cells = class_probabilities(model.grader.networks, features), len(features)
    estimate = model.grader.quantifier.estimate(probabilities, fields=fields)
    own = np.array(estimate.prevalences[1:]) + _LEAST_DAMAGE
    scaled = own * figure.prevalence / own.sum()
    damage = (
        Share(name, share, (max(low + min(shift, 0), 0), min(high + max(shift, 0), 1)), cells)
        for name, share, shift, (low, high) in zip(
            grading.grades,
            scaled.tolist(),
            (scaled - own).tolist(),
            estimate.intervals[1:],
            strict=True,
        )
    )
    intact = intact_share(grading.grades, figure.prevalence, figure.interval, cells)
    likeliest = probabilities.mean(1)[:, 1:].argmax(1)
    return Graded((intact, *damage), grading.rare, [grading.grades[k] for k in likeliest])
