from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.simulated import measure_simulated
from acrosome_app.domain.errors import AcrosomeError, ModelError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.known_samples import KnownSample, Shortcoming, design_shortcoming
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.learning.from_counts import train_from_counts
from acrosome_app.learning.proportions import likely_classes
from acrosome_app.learning.training import train
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.storage.library import Library
from tests.mixtures import FRACTIONS, dealt, unlabelled
from tests.support import SCOPE

PLAN = TrainingPlan("mixtures", Optics.STAINED, "test mixtures")


def learnt(samples):
    return finish(train_from_counts(samples, PLAN))


def mixed(heads, fractions, size=50):
    return unlabelled(dealt(heads, fractions, [size] * len(fractions)), fractions)


def assert_refused(model, home, reason):
    library = Library(home)
    with pytest.raises(ModelError, match=reason):
        library.approve(library.add(model), "Vet")


def test_it_learns_single_heads_and_measures_a_slide_that_it_never_saw(labelled):
    fresh = [head for head in labelled if head.group == labelled[0].group]
    mixtures = dealt([head for head in labelled if head not in fresh], FRACTIONS, [60] * 6)
    model = learnt(unlabelled(mixtures, FRACTIONS))
    supervised = finish(train([head for heads in mixtures for head in heads], PLAN))
    features = model.features_of([head.head for head in fresh])
    damaged = np.array([head.damaged for head in fresh])
    scores, best = (one.classifiers[0].score(features) for one in (model, supervised))
    # Mixtures this small trail further than those of `benchmarks.from_counts`.
    assert roc_auc_score(damaged, scores.mean(1)) > roc_auc_score(damaged, best.mean(1)) - 0.08
    low, high = model.quantifier.estimate(scores).interval
    assert 0.2 < low <= damaged.mean() <= high < 0.8
    assert model.card.validation.from_counts.shortcoming is None


@pytest.mark.parametrize(
    ("fractions", "reason"),
    [((0.1, 0.4, 0.6, 0.95), "too few"), ((0.1, 0.14, 0.18, 0.22, 0.26, 0.9), "too close")],
)
def test_too_few_or_too_close_percentages_are_not_approved(labelled, home, fractions, reason):
    assert_refused(learnt(mixed(labelled, fractions, 40)), home, reason)


def test_one_mixture_must_lie_near_the_limit():
    assert design_shortcoming([0.4, 0.5, 0.6, 0.7, 0.9, 0.95]) is Shortcoming.TOO_CLOSE


def test_percentages_given_to_the_wrong_samples_are_not_approved(labelled, home):
    mixtures = dealt(labelled, FRACTIONS, [50] * 6)
    assert_refused(learnt(unlabelled(mixtures, (0.6, 0.1, 0.95, 0.25, 0.8, 0.4))), home, "weak")


def test_equal_percentages_teach_nothing(labelled):
    with pytest.raises(AcrosomeError, match="must differ"):
        learnt(mixed(labelled, [0.2] * 6, 30))


def blurred(pixels, amount):
    return gaussian_filter(pixels, (2 * amount, 2 * amount, 0))


def dimmed(pixels, amount):
    return pixels * (1 - 0.6 * amount)


def faded(pixels, amount):
    return pixels + 0.5 * amount * (np.median(pixels, (0, 1)) - pixels)


def photographed(fields, change, amount):
    changed = (replace(f, pixels=change(f.pixels, amount).astype(np.uint8)) for f in fields)
    return tuple(head for field in changed for head in measure_simulated(SCOPE, field).accepted)


@pytest.fixture(scope="module")
def fields():
    return list(simulate_sample(SCOPE, heads=36, damaged_fraction=0.25, seed=5))


@pytest.mark.parametrize(
    ("change", "reason"),
    # The features do not see the lamp, so it leaves nothing to learn.
    [(blurred, "focus or light"), (faded, "focus or light"), (dimmed, "too weak")],
)
def test_it_does_not_pass_by_learning_the_slides(fields, home, change, reason):
    """The same cells on every slide: only the picture changes with the claimed percentage."""
    samples = [KnownSample(str(f), f, photographed(fields, change, f)) for f in FRACTIONS]
    assert_refused(learnt(samples), home, reason)


def test_a_lamp_that_dims_with_the_true_percentage_is_not_learnt(fields):
    def mixture(seed, fraction):
        slide = simulate_sample(SCOPE, heads=36, damaged_fraction=fraction, seed=seed)
        return KnownSample(str(seed), fraction, photographed(slide, dimmed, fraction))

    def reading(amount):
        features = model.features_of(photographed(fields, dimmed, amount))
        return model.quantifier.prevalence(model.classifiers[0].score(features))

    model = learnt([mixture(*numbered) for numbered in enumerate(FRACTIONS, 40)])
    assert reading(1) == pytest.approx(reading(0), abs=0.05)
    assert 0.1 < reading(1) < 0.4


def test_scores_that_separate_the_classes_are_unmixed_into_those_classes():
    samples, wrong = np.repeat(np.arange(len(FRACTIONS)), 60), []
    fractions = np.array(FRACTIONS)[samples]
    damaged = np.tile(np.arange(60), len(FRACTIONS)) < np.round(60 * fractions)
    for seed in range(20):
        scores = np.random.default_rng(seed).normal(10 * damaged, 1)
        wrong.append(np.mean(likely_classes(scores, samples, fractions) != damaged))
    assert np.mean(wrong) < 0.035
