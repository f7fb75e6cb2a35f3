"""Train a model from samples whose percentages are known, with no head labelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from scipy.stats import spearmanr

from acrosome_app import __version__
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import AcrosomeError, QuantificationError
from acrosome_app.domain.features import ALL_FEATURES, CONDITIONS, FeatureSet
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.known_samples import (
    FEWEST_TO_TRAIN,
    CountsValidation,
    KnownSample,
    LeftOutSample,
)
from acrosome_app.domain.labels import FEWEST_HEADS_A_CLASS, TrainingPlan
from acrosome_app.domain.models import Card, Performance, Route, Validation
from acrosome_app.imaging.features.learned import feature_table
from acrosome_app.learning import ensembles
from acrosome_app.learning.fit_checks import FitChecks
from acrosome_app.learning.focus import FocusGate
from acrosome_app.learning.model import SPECIALISTS, Model, Reference
from acrosome_app.learning.network import Networks
from acrosome_app.learning.proportions import (
    class_gap_and_noise,
    cross_fit_proportions,
    likely_classes,
)
from acrosome_app.learning.training import features_version
from acrosome_app.learning.validation import USUAL_HEADS, USUAL_LIMIT
from acrosome_app.quantification import HDy
from acrosome_app.quantification.checks import as_log_odds
from acrosome_app.quantification.interval import Z95, student_95

_MOST_FOLDS = 8
_LEAST_GAIN = 0.02
"""In rank correlation. For less, a starter is not given up: percentages can teach the slides."""
_LEAST_MIXED_VARIANCE = 0.6
"""Of the variance that a mixture of two classes must have. The rest allows for chance."""
_MOST_CONDITION_GAP = 1.5
"""From 0% to 100%, in standard deviations of one slide's heads. Damage itself moves it less."""
_LEAST_CONDITION_CORRELATION = 0.8
"""Six slides that differ at random exceed it about one time in twenty."""


@dataclass(frozen=True, eq=False)
class _Heads:
    features: Array
    samples: Array
    fractions: Array
    """The damaged fraction of each head's sample."""
    folds: Array

    def __getitem__(self, rows: Array) -> "_Heads":
        return _Heads(
            self.features[rows], self.samples[rows], self.fractions[rows], self.folds[rows]
        )


def train_from_counts(
    samples: Sequence[KnownSample],
    plan: TrainingPlan,
    gate: FocusGate | None = None,
    *,
    start: Model | None = None,
) -> Job[Model]:
    """Each sample is measured by a model that was learnt and calibrated on the others."""
    heads = _table(samples, features_version(plan, gate, start))
    if gate:
        gate = gate.loosened_for(heads.features, heads.fractions > heads.fractions.mean())
        heads = heads[~gate.leaves_out(heads.features)]
    folds = np.unique(heads.folds)
    left_out = {}
    for done, fold in enumerate(folds):
        yield Progress("Validating", done, len(folds) + 1)
        others = heads[heads.folds != fold]
        networks, scores, _route = _best(others, plan, start)
        hdy = _calibrated(scores, likely_classes(scores, others.samples, others.fractions))
        for number in np.unique(heads.samples[heads.folds == fold]):
            own, sample = heads.features[heads.samples == number], samples[number]
            measured = hdy.prevalence(networks.score(own)) if hdy else others.fractions.mean()
            left_out[number] = LeftOutSample(
                sample.name, sample.damaged_fraction, float(measured), len(own)
            )
    yield Progress("Training", len(folds), len(folds) + 1)
    *main, route = _best(heads, plan, start)
    specialists = (_cross_fitted(heads, part) for part in SPECIALISTS.values())
    classifiers, all_scores = zip(main, *specialists, strict=True)
    damaged = likely_classes(all_scores[0], heads.samples, heads.fractions)
    hdy = _calibrated(all_scores[0], damaged, heads.samples)
    if hdy is None or np.bincount(damaged, minlength=2).min() < FEWEST_HEADS_A_CLASS:
        raise AcrosomeError(
            "Nothing can be learnt from these samples. Add some with very different percentages."
        )
    tested = tuple(left_out[number] for number in sorted(left_out))
    follows_slides = _follows_slides(heads, all_scores[0], gate)
    counts = CountsValidation(tested, follows_slides, _slide_variance(tested))
    card = Card(
        name=plan.name,
        optics=plan.optics,
        species=plan.species,
        feature_set=plan.feature_set,
        head_length_px=float(np.median([h.length_px for one in samples for h in one.heads])),
        simulated=plan.simulated,
        trained_on=plan.trained_on,
        created=datetime.now(UTC).replace(microsecond=0),
        program_version=__version__,
        seed=plan.seed,
        hidden_units=(),
        training_steps=(),
        validation=_validation(counts, hdy),
        started_from=start.card.name if start else "",
        route=route,
    )
    stored = heads.features.astype(np.float16).astype(np.float32)
    reference = Reference(damaged, heads.samples, np.column_stack(all_scores), stored)
    tolerances = FitChecks(reference).tolerances(heads.samples)
    rules = ensembles.design(reference.scores, damaged)
    return Model(card, classifiers, reference, tolerances, rules, gate)


def _table(samples: Sequence[KnownSample], version: int) -> _Heads:
    fractions = np.array([sample.damaged_fraction for sample in samples])
    if len(samples) < FEWEST_TO_TRAIN or not np.ptp(fractions):
        raise AcrosomeError(
            "Learning from percentages needs at least {fewest} samples, and their percentages "
            "must differ. Six from 10% to 95% are good.",
            fewest=FEWEST_TO_TRAIN,
        )
    numbers = np.repeat(np.arange(len(samples)), [len(sample.heads) for sample in samples])
    folds = fractions.argsort().argsort() % _MOST_FOLDS  # each spans the percentages
    features = feature_table([head for sample in samples for head in sample.heads], version)
    return _Heads(features, numbers, fractions[numbers], folds[numbers])


def _best(heads: _Heads, plan: TrainingPlan, start: Model | None) -> tuple[Networks, Array, Route]:
    """The route whose held-out scores follow the percentages most closely."""
    routes = {}
    if start:
        as_many = range(len(np.unique(heads.folds)))
        network = Networks.stacked([start.classifiers[0].fold(fold) for fold in as_many])
        pooled, rows = network.score(heads.features), np.arange(len(heads.samples))
        routes[Route.UNCHANGED] = network, pooled[rows, rows % pooled.shape[1]]
    routes[Route.NEW] = _cross_fitted(heads, plan.feature_set.columns)
    if plan.feature_set is FeatureSet.LEARNED:
        routes[Route.NEW_ON_ALL_FEATURES] = _cross_fitted(heads, ALL_FEATURES, radial=True)

    def merit(route: Route) -> float:
        following = spearmanr(routes[route][1], heads.fractions).statistic
        return float(np.nan_to_num(following)) - _LEAST_GAIN * (route is not Route.UNCHANGED)

    best = max(routes, key=merit)
    return *routes[best], best


def _cross_fitted(
    heads: _Heads, columns: Sequence[int], *, radial: bool = False
) -> tuple[Networks, Array]:
    return cross_fit_proportions(
        heads.features, heads.samples, heads.fractions, heads.folds, columns, radial=radial
    )


def _calibrated(scores: Array, damaged: Array, groups: Array | None = None) -> HDy | None:
    """None if the scores say nothing."""
    try:
        return HDy().fit(scores, damaged, groups=groups)
    except QuantificationError:
        return None


def _follows_slides(heads: _Heads, scores: Array, gate: FocusGate | None) -> bool:
    """Leaving samples out cannot show this, when focus or light drift with the percentage.

    Damage makes the heads of one sample differ, whereas a slide moves them all together.
    """
    gap, noise = class_gap_and_noise(as_log_odds(scores), heads.fractions)
    mixed = gap**2 * np.mean(heads.fractions * (1 - heads.fractions))
    if noise + mixed < _LEAST_MIXED_VARIANCE * mixed:
        return True
    # These are measured where damage changes nothing.
    conditions = [*heads.features[:, CONDITIONS[:-1]].T]
    if gate:
        conditions.append(gate.blur(heads.features))
    return any(_goes_with_percentage(values, heads) for values in conditions)


def _goes_with_percentage(values: Array, heads: _Heads) -> bool:
    _, first, slides = np.unique(heads.samples, return_index=True, return_inverse=True)
    means = np.bincount(slides, values) / np.bincount(slides)
    gap, _ = class_gap_and_noise(values, heads.fractions)
    return bool(
        abs(gap) > _MOST_CONDITION_GAP * (values - means[slides]).std()
        and abs(np.corrcoef(means, heads.fractions[first])[0, 1]) > _LEAST_CONDITION_CORRELATION
    )


def _slide_variance(samples: Sequence[LeftOutSample]) -> float:
    """Widened by Student's t, because it is estimated from few samples."""
    squared = np.mean([(sample.measured - sample.known) ** 2 for sample in samples])
    drawing = np.mean([sample.known * (1 - sample.known) / sample.heads for sample in samples])
    return float(max(squared * (student_95(len(samples) - 1) / Z95) ** 2 - drawing, 0))


def _validation(counts: CountsValidation, hdy: HDy) -> Validation:
    """No head's class is known, so the figures about single heads claim nothing."""
    hdy.uncertainty.allow_for(counts.slide_variance)
    margin = min(Z95 * hdy.uncertainty.variance(USUAL_LIMIT, USUAL_HEADS) ** 0.5, 1)
    unknown = Performance(0.5, (0.0, 1.0), ((0, 0), (0, 0)), (), (), counts.mean_error)
    return Validation(
        intact=0,
        damaged=0,
        groups=len(counts.samples),
        performance=unknown,
        margin_at_200=margin,
        margin_with_many_labels=margin,
        auc_with_half_the_labels=unknown.auc,
        slides=len(counts.samples),
        from_counts=counts,
    )
