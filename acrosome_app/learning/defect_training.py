"""Give each of a model's defects the labelled cells as its reference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.labels import LabelledHead
from acrosome_app.domain.models import Route
from acrosome_app.learning.fit_checks import PlainFitChecks
from acrosome_app.learning.grade_training import FEWEST_HEADS_A_GRADE
from acrosome_app.learning.grader import GradedReference
from acrosome_app.learning.holdout import assign_folds
from acrosome_app.learning.model import DefectModel, Model
from acrosome_app.learning.routes import best_route, corrected, cross_fitted, unchanged

_FOLDS = 5


def with_defects(
    model: Model, heads: Sequence[LabelledHead], groups: Array, drawn: Array, *, learns: bool
) -> Model:
    """`groups` are held out whole, and only the rows `drawn` join a reference.

    A defect that is too rare among them stays as it was, and gives no verdict.
    """
    if not model.defects:
        return model
    features, defects = model.features_of([head.head for head in heads]), dict(model.defects)
    unproven, checks, tolerances = [], PlainFitChecks(model.reference), model.tolerances
    for name, start in model.defects.items():
        present = np.array([name in head.defects for head in heads])
        if np.bincount(present[drawn], minlength=2).min() < FEWEST_HEADS_A_GRADE:
            unproven.append(name)
            continue
        folds = assign_folds(present, groups, most=_FOLDS, seed=model.card.seed)
        routes = {Route.UNCHANGED: unchanged(start.networks)}
        if learns:
            routes[Route.CORRECTED] = corrected(start.networks)
        fitted = {
            route: cross_fitted(one, features, present, folds) for route, one in routes.items()
        }
        trials = {route: scores[drawn] for route, (_, scores) in fitted.items()}
        networks, scores = fitted[best_route(trials, present[drawn])]
        reference = GradedReference(present[drawn].astype(int), groups[drawn], scores[drawn, None])
        defects[name] = DefectModel(networks, reference)
        tolerances = checks.widened(tolerances, present[drawn])  # an animal may have only this one
    card = replace(model.card, unproven_defects=tuple(unproven))
    return replace(model, card=card, defects=defects, tolerances=tolerances)
