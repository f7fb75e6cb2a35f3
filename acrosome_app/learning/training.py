"""Train a model. The starter models and a laboratory's own come from this one function."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from sklearn.metrics import roc_auc_score

from acrosome_app import __version__
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.labels import FEWEST_HEADS_A_CLASS, LabelledHead, TrainingPlan
from acrosome_app.domain.models import Card, Mistake, Validation
from acrosome_app.learning import ensembles, validation
from acrosome_app.learning.fit_checks import FitChecks
from acrosome_app.learning.fitting import (
    SPECIALIST_HYPERPARAMETERS,
    Hyperparameters,
    choose_hyperparameters,
    fit,
)
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grade_training import with_grades
from acrosome_app.learning.holdout import Holdout, assign_folds, originals_of, plan_holdout
from acrosome_app.learning.model import CLASSIFIERS, SPECIALISTS, Model, Reference
from acrosome_app.learning.network import Networks

_FOLDS = 5
_MISTAKES_SHOWN = 12


def train(
    heads: Sequence[LabelledHead],
    plan: TrainingPlan,
    gate: FocusGate | None = None,
    *,
    hyperparameters: Hyperparameters | None = None,
) -> Job[Model]:
    """Nested cross-validation: no head has a say in the settings of the network that scores it.

    Copies, heads that were not drawn at random and heads that the gate leaves out teach the
    networks but stay out of the reference and the validation, where they would bias HDy. `gate`
    is loosened to suit the heads, and `hyperparameters` are cross-validated unless given.
    """
    features, damaged = _table(heads)
    _require_enough(damaged[[head.random for head in heads]])
    yield Progress("Looking for copies", 0, 1)
    holdout = plan_holdout(heads, np.arange(len(heads)) if plan.simulated else originals_of(heads))
    gate = gate and gate.loosened_for(features, damaged)
    drawn = _drawn(heads, holdout, gate)
    folds = assign_folds(damaged, holdout.groups, most=_FOLDS, seed=plan.seed)
    count, columns = int(folds.max()) + 1, plan.feature_set.columns
    taught = np.array([head.taught_as_damaged for head in heads], bool)
    chosen: list[Hyperparameters] = []
    networks: list[list[Networks]] = []
    scores, with_half = np.empty((len(heads), len(CLASSIFIERS))), np.empty(len(heads))
    for fold in range(count):
        yield Progress("Training", 2 * fold, 2 * count + 1)
        held, known = folds == fold, np.flatnonzero(folds != fold)
        examples = features[known], taught[known]
        chosen.append(
            hyperparameters
            or choose_hyperparameters(*examples, holdout.groups[known], columns, plan.seed)
        )
        yield Progress("Training", 2 * fold + 1, 2 * count + 1)
        jobs = [(columns, chosen[-1])]
        jobs += [(part, SPECIALIST_HYPERPARAMETERS) for part in SPECIALISTS.values()]
        networks.append([fit(*examples, *job, plan.seed) for job in jobs])
        scores[held] = np.hstack([network.score(features[held]) for network in networks[-1]])
        half = known[np.argsort(damaged[known], kind="stable")[::2]]
        lesser = fit(features[half], taught[half], columns, chosen[-1], plan.seed)
        with_half[held] = lesser.score(features[held])[:, 0]
    yield Progress("Validating", 2 * count, 2 * count + 1)
    reference = _reference(heads, holdout, scores, drawn)
    checked = replace(
        _validation(heads, holdout, reference, scores[:, :1], drawn),
        auc_with_half_the_labels=float(roc_auc_score(damaged[drawn], with_half[drawn])),
    )
    card = Card(
        name=plan.name,
        optics=plan.optics,
        species=plan.species,
        feature_set=plan.feature_set,
        head_length_px=float(np.median([head.head.length_px for head in heads])),
        simulated=plan.simulated,
        trained_on=plan.trained_on,
        created=datetime.now(UTC).replace(microsecond=0),
        program_version=__version__,
        seed=plan.seed,
        hidden_units=tuple(settings.hidden_units for settings in chosen),
        training_steps=tuple(settings.steps for settings in chosen),
        validation=checked,
    )
    classifiers = tuple(Networks.stacked(parts) for parts in zip(*networks, strict=True))
    model = _assembled(card, classifiers, reference, gate)
    return (yield from with_grades(model, heads, holdout.groups, drawn))


def validate(model: Model, heads: Sequence[LabelledHead], origin: str) -> Model:
    """The same networks, with these heads as their reference and validation.

    A starter's own reference spans every microscope, and so carries an error that one
    laboratory does not have. The networks must never have seen the heads.
    """
    features, damaged = _table(heads)
    _require_enough(damaged[[head.random for head in heads]])
    holdout = plan_holdout(heads, originals_of(heads))
    drawn, pooled = _drawn(heads, holdout, model.gate), model.score(features)
    # A sample pools all the folds' networks, so the reference takes them in turn.
    in_turn = pooled[np.arange(len(heads)), np.arange(len(heads)) % pooled.shape[1]]
    reference = _reference(heads, holdout, in_turn, drawn)
    checked = _validation(heads, holdout, reference, pooled[..., 0], drawn)
    card = replace(model.card, validation=checked, validated_on=origin)
    return replace(_assembled(card, model.classifiers, reference, model.gate), grader=model.grader)


def _table(heads: Sequence[LabelledHead]) -> tuple[Array, Array]:
    features = np.array([head.head.features for head in heads])
    return features, np.array([head.damaged for head in heads], bool)


def _drawn(heads: Sequence[LabelledHead], holdout: Holdout, gate: FocusGate | None) -> Array:
    """The rows that stand for the heads that a sample would count."""
    features, damaged = _table(heads)
    drawn = np.array([head.random for head in heads]) & ~holdout.is_copy
    if gate:
        drawn &= ~gate.leaves_out(features)
    _require_enough(damaged[drawn], spare=1)
    return np.flatnonzero(drawn)


def _require_enough(damaged: Array, spare: int = 0) -> None:
    """`spare` allows for the one head of a small class that the gate always takes."""
    intact_count, damaged_count = np.bincount(damaged, minlength=2)
    if min(intact_count, damaged_count) + spare < FEWEST_HEADS_A_CLASS:
        raise AcrosomeError(
            "Too few different, sharp heads were drawn at random: {intact} intact and {damaged} "
            "damaged. A model needs at least {fewest} of each class, and 200 of each are good.",
            intact=intact_count,
            damaged=damaged_count,
            fewest=FEWEST_HEADS_A_CLASS,
        )


def _reference(
    heads: Sequence[LabelledHead], holdout: Holdout, scores: Array, drawn: Array
) -> Reference:
    features, damaged = _table(heads)
    # Half precision is all that the histograms need, and keeps the model file small.
    stored = features[drawn].astype(np.float16).astype(np.float32)
    return Reference(damaged[drawn], holdout.groups[drawn], scores[drawn], stored)


def _validation(
    heads: Sequence[LabelledHead],
    holdout: Holdout,
    reference: Reference,
    scores: Array,
    drawn: Array,
) -> Validation:
    damaged, groups = reference.damaged, reference.groups
    performance = validation.performance(scores[drawn], damaged, groups)
    margin, least_margin = validation.margins(reference.scores[:, 0], damaged, groups)
    return Validation(
        intact=int((~damaged).sum()),
        damaged=int(damaged.sum()),
        groups=holdout.whole_groups,
        performance=performance,
        margin_at_200=margin,
        margin_with_many_labels=least_margin,
        auc_with_half_the_labels=performance.auc,
        mistakes=_worst([heads[row] for row in drawn], scores[drawn].mean(1)),
        slides=holdout.slides,
        copies=int(holdout.is_copy.sum()),
    )


def _assembled(
    card: Card, classifiers: tuple[Networks, ...], reference: Reference, gate: FocusGate | None
) -> Model:
    sittings = reference.groups
    if not card.validation.groups:
        sittings = sittings % _FOLDS  # single heads are too small to compare
    tolerances = FitChecks(reference).tolerances(sittings)
    rules = ensembles.design(reference.scores, reference.damaged)
    return Model(card, classifiers, reference, tolerances, rules, gate)


def _worst(heads: Sequence[LabelledHead], scores: Array) -> tuple[Mistake, ...]:
    errors = abs(scores - [head.damaged for head in heads])
    return tuple(
        Mistake(
            heads[row].source,
            heads[row].damaged,
            float(scores[row]),
            base64.b64encode(heads[row].head.thumbnail).decode(),
            heads[row].position if heads[row].image else None,
        )
        for row in np.argsort(-errors)[:_MISTAKES_SHOWN]
        if errors[row] > 0.5
    )
