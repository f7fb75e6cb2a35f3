"""Simulated log odds, which each slide shifts for each class. The true share is known."""

import numpy as np
import pytest
from scipy.special import expit

from acrosome_app.quantification import HDy
from acrosome_app.quantification.shifted import ShiftedHDy


def slide(heads, fraction, rng, shifts=None):
    damaged = np.arange(heads) < round(heads * fraction)
    of_intact, of_damaged = rng.normal(0, 1.5, 2) if shifts is None else shifts
    odds = np.where(damaged, 5 + of_damaged, -5 + of_intact) + rng.normal(0, 2.5, heads)
    return expit(odds), damaged


@pytest.fixture(scope="module")
def fitted():
    rng = np.random.default_rng(0)
    scores, damaged = np.hstack([slide(20, 0.5, rng) for _ in range(200)])
    groups = np.repeat(np.arange(200), 20)
    return [kind().fit(scores, damaged, groups=groups) for kind in (HDy, ShiftedHDy)]


def test_it_errs_less_than_hdy_on_new_slides(fitted):
    rng, fractions = np.random.default_rng(1), np.linspace(0.05, 0.95, 100)
    samples = [slide(280, fraction, rng)[0] for fraction in fractions]
    plain, shifted = (abs([*map(one.prevalence, samples)] - fractions).mean() for one in fitted)
    assert shifted < 0.8 * plain


@pytest.mark.parametrize(("shifts", "least_plain_error"), [((3, 0), 0.08), ((0, -3), 0.03)])
def test_a_class_that_scores_oddly_is_not_taken_for_the_other(fitted, shifts, least_plain_error):
    scores, _ = slide(2000, 0.3, np.random.default_rng(2), shifts)
    plain, shifted = (abs(one.prevalence(scores) - 0.3) for one in fitted)
    assert shifted < 0.5 * plain
    assert plain > least_plain_error


def test_its_interval_spans_hdys_and_its_curve_is_lowest_at_its_figure(fitted):
    rng = np.random.default_rng(3)
    for fraction in (0, 0.2, 0.6, 1):
        scores, _ = slide(200, fraction, rng, (3, -3))
        plain, shifted = (one.estimate(scores) for one in fitted)
        assert shifted.interval[0] <= plain.interval[0] <= plain.interval[1] <= shifted.interval[1]
        prevalences, distances = fitted[1].curve(scores)
        assert prevalences[distances.argmin()] == pytest.approx(shifted.prevalence, abs=0.01)


def test_a_reference_of_one_slide_allows_no_shift():
    rng = np.random.default_rng(4)
    reference, (scores, _) = slide(4000, 0.5, rng, (0, 0)), slide(2000, 0.3, rng, (3, 0))
    plain, shifted = (kind().fit(*reference).prevalence(scores) for kind in (HDy, ShiftedHDy))
    assert shifted == pytest.approx(plain, abs=0.03)
