import numpy as np
import pytest
from scipy.stats import binomtest

from acrosome_app.quantification import HDy
from acrosome_app.quantification.review import Calibration, corrected
from tests.scores import gaussian_scores

LABELS = np.arange(600) % 2


def fitted(rng, error_rate=0.1, labels=LABELS):
    return HDy().fit(gaussian_scores(labels, error_rate, rng), labels)


@pytest.mark.parametrize("fraction", [0.02, 0.2, 0.6])
def test_the_interval_covers_the_ejaculate(fraction):
    rng, held = np.random.default_rng(0), []
    for _ in range(400):
        sample = gaussian_scores(rng.random(200) < fraction, 0.1, rng)
        low, high = fitted(rng).estimate(sample).interval
        held.append(low <= fraction <= high)
    assert 0.92 <= np.mean(held) <= 0.985


def test_fields_that_disagree_widen_the_interval_enough():
    rng, fields, held = np.random.default_rng(0), np.arange(200) // 8, []
    for _ in range(300):
        sample = gaussian_scores(rng.random(200) < rng.beta(0.6, 1.4, 25)[fields], 0.1, rng)
        quantifier = fitted(rng)
        estimates = quantifier.estimate(sample, fields=fields), quantifier.estimate(sample)
        held.append([one.interval[0] <= 0.3 <= one.interval[1] for one in estimates])
    aware, unaware = np.mean(held, 0)
    assert aware >= 0.92
    assert unaware < 0.9


def test_a_small_reference_widens_the_interval():
    rng = np.random.default_rng(0)
    sample = gaussian_scores(np.arange(400) < 100, 0.1, rng)
    few, many = (fitted(rng, labels=LABELS[:n]).estimate(sample).interval for n in (30, 600))
    assert np.ptp(few) > 1.4 * np.ptp(many)


def test_the_heads_asked_for_just_settle_the_verdict():
    uncertainty = fitted(np.random.default_rng(0)).uncertainty
    needed = uncertainty.heads_to_settle(0.14, 0.2)
    assert uncertainty.interval(0.14, needed)[1] == pytest.approx(0.2, abs=1e-4)
    assert uncertainty.heads_to_settle(0.199, 0.2) == np.inf


def test_three_training_slides_are_enough_for_the_interval_to_hold(shift_sd=0.6):
    """`benchmarks/test_long_runs.py` has slides that differ less."""
    rng, slides, held = np.random.default_rng(0), np.arange(360) // 120, []
    for _ in range(600):
        shifts = rng.normal(0, shift_sd, 4)
        reference = gaussian_scores(LABELS[:360], 0.07, rng, shifts[slides])
        sample = gaussian_scores(rng.random(250) < 0.2, 0.07, rng, shifts[3])
        low, high = HDy().fit(reference, LABELS[:360], groups=slides).estimate(sample).interval
        held.append(low <= 0.2 <= high)
    assert np.mean(held) >= 0.92


def test_the_interval_is_built_around_the_estimate():
    rng = np.random.default_rng(0)
    quantifier = fitted(rng)
    estimate = quantifier.estimate(gaussian_scores(rng.random(200) < 0.15, 0.1, rng))
    assert estimate.interval == quantifier.uncertainty.interval(estimate.prevalence, 200)


def test_with_no_doubt_left_it_is_wilsons_interval():
    interval = fitted(np.random.default_rng(0)).uncertainty.interval(37 / 200, 200, doubt=0)
    assert interval == pytest.approx(binomtest(37, 200).proportion_ci(method="wilson"), abs=1e-5)


def test_reviewing_the_least_certain_heads_helps_and_adds_no_bias():
    rng, truth, errors = np.random.default_rng(0), (np.arange(200) < 30).astype(float), []
    for _ in range(200):
        reference, scores = (gaussian_scores(labels, 0.15, rng) for labels in (LABELS, truth))
        before = HDy().fit(reference, LABELS).prevalence(scores)
        probabilities = Calibration(reference, LABELS == 1).probabilities(scores[:, None], before)
        doubt = abs(scores - 0.5)
        after, _ = corrected(
            probabilities, np.where(doubt < np.quantile(doubt, 0.3), truth, np.nan)
        )
        errors.append([after, before])
    after, before = np.subtract(errors, 0.15).T
    assert abs(after.mean()) < 0.005
    assert abs(after).mean() < abs(before).mean()
