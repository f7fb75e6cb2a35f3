"""Train a model. The starter models and a laboratory's own come from this one function."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from sklearn.metrics import roc_auc_score

from acrosome_app import __version__
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.features import ALL_FEATURES, FEATURE_VERSION, FeatureSet
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.labels import FEWEST_HEADS_A_CLASS, LabelledHead, TrainingPlan
from acrosome_app.domain.models import Card, Mistake, Route, Validation
from acrosome_app.domain.optics import Species
from acrosome_app.imaging.features.learned import feature_table, with_learned_features
from acrosome_app.learning import ensembles, validation
from acrosome_app.learning.defect_training import with_defects
from acrosome_app.learning.fit_checks import FitChecks, PlainFitChecks
from acrosome_app.learning.fitting import (
    SPECIALIST_HYPERPARAMETERS,
    Hyperparameters,
    choose_hyperparameters,
    fit,
)
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.grade_training import with_grades
from acrosome_app.learning.holdout import Holdout, assign_folds, originals_of, plan_holdout
from acrosome_app.learning.model import SPECIALISTS, DefectModel, Model, Reference
from acrosome_app.learning.network import Networks
from acrosome_app.learning.radial import fit_radial
from acrosome_app.learning.routes import Learner, best_route, corrected, cross_fitted, unchanged

_FOLDS = 5
_MISTAKES_SHOWN = 12


def train(
    heads: Sequence[LabelledHead],
    plan: TrainingPlan,
    gate: FocusGate | None = None,
    *,
    start: Model | None = None,
    hyperparameters: Hyperparameters | None = None,
    defects: Mapping[str, DefectModel] | None = None,
) -> Job[Model]:
    """Try each route on held-out slides, and take the best with these heads as its reference.

    Copies, heads that were not drawn at random, heads that `start` has seen and heads that the
    gate leaves out teach the networks but stay out of the reference and the validation, where
    they would bias HDy. `gate` is loosened to suit the heads. A new network's `hyperparameters`
    are cross-validated within each fold unless given. `defects` are what to start from for each.
    """
    if start:
        seen = start.has_seen([head.head for head in heads])
        heads = [replace(h, random=False) if was else h for h, was in zip(heads, seen, strict=True)]
    _require_enough(np.array([head.damaged for head in heads if head.random], bool))
    yield Progress("Looking for copies", 0, 1)
    is_acrosome = plan.assay == ACROSOME
    version = features_version(plan, gate, start) if is_acrosome else None
    features, damaged = _table(heads := _described(heads, version), version)
    holdout = plan_holdout(heads, np.arange(len(heads)) if plan.simulated else originals_of(heads))
    gate = gate and gate.loosened_for(features, damaged)
    drawn = _drawn(heads, features, holdout, gate)
    folds = assign_folds(damaged, holdout.groups, most=_FOLDS, seed=plan.seed)
    taught = np.array([head.taught_as_damaged for head in heads], bool)
    columns = plan.feature_set.columns if is_acrosome else range(features.shape[1])
    settings: dict[int, Hyperparameters] = {}

    def new(examples: Array, classes: Array, fold: int) -> Networks:
        if fold not in settings:
            settings[fold] = hyperparameters or choose_hyperparameters(
                examples, classes, holdout.groups[folds != fold], columns, plan.seed
            )
        return fit(examples, classes, columns, settings[fold], plan.seed)

    def specialist(columns: Sequence[int]) -> Learner:
        return lambda examples, classes, _fold: fit(
            examples, classes, columns, SPECIALIST_HYPERPARAMETERS, plan.seed
        )

    specialists = SPECIALISTS.values() if is_acrosome else ()
    routes: dict[Route, Learner] = {Route.NEW: new}
    if start:
        network = start.classifiers[0]
        routes = {Route.UNCHANGED: unchanged(network), Route.CORRECTED: corrected(network)} | routes
    if is_acrosome and plan.feature_set is FeatureSet.LEARNED and not plan.simulated:
        routes[Route.NEW_ON_ALL_FEATURES] = _radial
    if not plan.learns:
        routes = {Route.UNCHANGED: unchanged(Networks.passing_on(0, features))}
    fitted: list[tuple[Networks, Array]] = []
    for learner in (*routes.values(), *map(specialist, specialists)):
        yield Progress("Training", len(fitted), len(routes) + len(specialists) + 1)
        fitted.append(cross_fitted(learner, features, taught, folds))
    trials = {route: scores[drawn] for route, (_, scores) in zip(routes, fitted, strict=False)}
    route = best_route(trials, damaged[drawn])
    kept = [fitted[list(routes).index(route)], *fitted[len(routes) :]]
    yield Progress("Validating", len(fitted), len(fitted) + 1)
    scores = np.column_stack([held_out for _, held_out in kept])
    with_half = cross_fitted(routes[route], features, taught, folds, every=2)[1]
    reference = _reference(features, damaged, holdout, scores, drawn)
    checked = replace(
        _validation(heads, holdout, reference, scores[:, :1], drawn),
        auc_with_half_the_labels=float(roc_auc_score(damaged[drawn], with_half[drawn])),
    )
    classifiers = tuple(networks for networks, _ in kept)
    if route in (Route.UNCHANGED, Route.CORRECTED):
        units, steps = (start.card.hidden_units, start.card.training_steps) if start else ((), ())
    elif route is Route.NEW:
        units = tuple(chosen.hidden_units for chosen in settings.values())
        steps = tuple(chosen.steps for chosen in settings.values())
    else:
        units, steps = tuple(np.count_nonzero(classifiers[0].output_weights, 1).tolist()), ()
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
        hidden_units=units,
        training_steps=steps,
        validation=checked,
        started_from=start.card.name if start else "",
        route=route,
        assay=plan.assay,
        trials=tuple(
            (tried, float(roc_auc_score(damaged[drawn], own))) for tried, own in trials.items()
        ),
    )
    model = replace(_assembled(card, classifiers, reference, gate), defects=defects or {})
    model = with_defects(model, heads, holdout.groups, drawn, learns=plan.learns)
    return (yield from with_grades(model, heads, holdout.groups, drawn))


def validate(
    model: Model, heads: Sequence[LabelledHead], origin: str, species: Species | None = None
) -> Job[Model]:
    """The same networks, with these heads as their reference and validation, and their grades.

    A starter's own reference spans every microscope, and so carries an error that one
    laboratory does not have. The networks must never have seen the heads.
    """
    _require_enough(np.array([head.damaged for head in heads if head.random], bool))
    yield Progress("Validating", 0, 1)
    version = model.features_version if model.card.assay == ACROSOME else None
    features, damaged = _table(heads := _described(heads, version), version)
    holdout = plan_holdout(heads, originals_of(heads))
    drawn, pooled = _drawn(heads, features, holdout, model.gate), model.score(features)
    # A sample pools all the folds' networks, so the reference takes them in turn.
    in_turn = pooled[np.arange(len(heads)), np.arange(len(heads)) % pooled.shape[1]]
    reference = _reference(features, damaged, holdout, in_turn, drawn)
    checked = _validation(heads, holdout, reference, pooled[..., 0], drawn)
    card = replace(
        model.card,
        species=species or model.card.species,
        validation=checked,
        validated_on=origin,
        grading=None,
    )
    validated = _assembled(card, model.classifiers, reference, model.gate)
    validated = replace(validated, defects=model.defects)
    validated = with_defects(validated, heads, holdout.groups, drawn, learns=False)
    return (yield from with_grades(validated, heads, holdout.groups, drawn))


def features_version(plan: TrainingPlan, gate: FocusGate | None, start: Model | None) -> int:
    """The earliest that holds all that the new model may read."""
    own = FEATURE_VERSION if plan.feature_set is FeatureSet.LEARNED else 1
    return max(own, *(part.features_version if part else 1 for part in (gate, start)))


def _radial(examples: Array, classes: Array, _fold: int) -> Networks:
    return fit_radial(examples, classes, ALL_FEATURES)


def _described(heads: Sequence[LabelledHead], version: int | None) -> Sequence[LabelledHead]:
    if version != FEATURE_VERSION:
        return heads
    described = with_learned_features([labelled.head for labelled in heads])
    return [replace(old, head=head) for old, head in zip(heads, described, strict=True)]


def _table(heads: Sequence[LabelledHead], version: int | None) -> tuple[Array, Array]:
    """With no `version` they are another assay's, which has described them."""
    cells = [head.head for head in heads]
    features = feature_table(cells, version) if version else np.array([c.features for c in cells])
    return features, np.array([head.damaged for head in heads], bool)


def _drawn(
    heads: Sequence[LabelledHead], features: Array, holdout: Holdout, gate: FocusGate | None
) -> Array:
    """The rows that stand for the heads that a sample would count."""
    drawn = np.array([head.random for head in heads]) & ~holdout.is_copy
    if gate:
        drawn &= ~gate.leaves_out(features)
    _require_enough(np.array([head.damaged for head in heads], bool)[drawn], spare=1)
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
    features: Array, damaged: Array, holdout: Holdout, scores: Array, drawn: Array
) -> Reference:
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
    if card.assay != ACROSOME:
        tolerances = PlainFitChecks(reference).tolerances(sittings)
        return Model(card, classifiers, reference, tolerances, {}, None)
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
