"""Teach a model the grades of damage. Its figure and its verdicts stay as they are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import confusion_matrix

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.labels import LabelledHead
from acrosome_app.domain.models import Grading
from acrosome_app.learning.fitting import Hyperparameters, fit
from acrosome_app.learning.grader import GradedReference, Grader, class_probabilities
from acrosome_app.learning.holdout import assign_folds
from acrosome_app.learning.model import Model
from acrosome_app.learning.network import Networks

FEWEST_HEADS_A_GRADE = 15
"""With fewer, the interval of a grade's share would span all the damage."""
_STRAY_HEADS = 2
"""So few are more likely a slip of the finger than a grade in use."""
_FOLDS = 5
_HYPERPARAMETERS = Hyperparameters(hidden_units=12, steps=80, penalty=10)


def with_grades(
    model: Model, heads: Sequence[LabelledHead], groups: Array, drawn: Array
) -> Job[Model]:
    """`groups` are held out whole, and only the rows `drawn` join the reference.

    Plainly damaged heads have taught the model what damage is, and have no part here.
    """
    named = dict.fromkeys(head.grade for head in heads if head.damaged and head.grade)
    if not named:
        return model
    sizes = Counter(heads[row].grade for row in drawn if heads[row].damaged)
    grades = tuple(grade for grade in named if sizes[grade] >= FEWEST_HEADS_A_GRADE)
    rare = tuple(grade for grade in named if grade not in grades and sizes[grade] > _STRAY_HEADS)
    if len(grades) < 2:  # all damage would be given to the one grade, which is a guess
        return replace(model, card=replace(model.card, grading=Grading((), rare, ())))
    rows = [row for row, head in enumerate(heads) if not head.damaged or head.grade in grades]
    labels = np.array(
        [heads[row].damaged and 1 + grades.index(heads[row].grade) for row in rows], int
    )
    features = model.features_of([heads[row].head for row in rows])
    networks, probabilities = yield from _cross_fitted(model, features, labels, groups[rows])
    kept = np.isin(rows, drawn)
    reference = GradedReference(labels[kept], groups[rows][kept], probabilities[kept])
    confusion = confusion_matrix(reference.labels, reference.probabilities.argmax(1))
    grading = Grading(grades, rare, tuple(map(tuple, confusion.tolist())))
    card = replace(model.card, grading=grading)
    return replace(model, card=card, grader=Grader(networks, reference))


def _cross_fitted(
    model: Model, features: Array, labels: Array, groups: Array
) -> Job[tuple[tuple[Networks, ...], Array]]:
    columns, seed, classes = model.card.feature_set.columns, model.card.seed, labels.max() + 1
    folds = assign_folds(labels, groups, most=_FOLDS, seed=seed)
    by_fold, probabilities = [], np.empty((len(labels), classes))
    for fold in range(folds.max() + 1):
        yield Progress("Learning the grades", fold, int(folds.max()) + 1)
        held = folds == fold
        networks = tuple(
            fit(features[~held], labels[~held] == k, columns, _HYPERPARAMETERS, seed)
            for k in range(classes)
        )
        probabilities[held] = class_probabilities(networks, features[held])[:, 0]
        by_fold.append(networks)
    return tuple(Networks.stacked(parts) for parts in zip(*by_fold, strict=True)), probabilities
