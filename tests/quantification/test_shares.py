"""Every quantifier gives a share for each class, and the damaged fraction."""

import numpy as np
import pytest

from acrosome_app.quantification import AC, CC, MS, PP, GradedHDy, HDy, Quantifier


@pytest.mark.parametrize("make", [HDy, HDy.paper, CC, AC, MS, PP, GradedHDy])
def test_two_classes_are_a_case_of_many(make):
    intact, damaged = [0.999, 0.001], [0.001, 0.999]
    quantifier = make().fit(scores=[intact, damaged] * 100, labels=[0, 1] * 100)
    estimate = quantifier.estimate(scores=(sample := [intact] * 160 + [damaged] * 40))
    assert isinstance(quantifier, Quantifier)
    assert estimate.prevalences == pytest.approx((0.8, 0.2), abs=0.005)
    assert estimate.prevalence == estimate.prevalences[1] == quantifier.prevalence(sample)
    low, high = estimate.interval
    assert low < 0.2 < high
    assert np.allclose(estimate.intervals, [(1 - high, 1 - low), (low, high)])


def test_the_damaged_fraction_is_all_classes_but_the_first():
    labels = np.arange(300) % 3
    sample = np.eye(3)[[0] * 140 + [1] * 40 + [2] * 20]
    estimate = GradedHDy().fit(np.eye(3)[labels], labels).estimate(sample)
    assert estimate.prevalence == pytest.approx(0.3, abs=1e-4)
    wilson_for_60_of_200 = (0.241, 0.367)
    assert estimate.interval == pytest.approx(wilson_for_60_of_200, abs=0.01)
