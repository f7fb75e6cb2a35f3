import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from acrosome_app.quantification.comparisons import (
    MeasuredShare,
    ReaderAgreement,
    has_risen,
    pool,
    replicates_agree,
)


def counted(damaged, heads=200, model_error=0):
    smoothed = (damaged + 1) / (heads + 2)
    return MeasuredShare(damaged / heads, smoothed * (1 - smoothed) / heads + model_error**2, heads)


def test_pooled_counts_are_one_larger_count():
    pooled = pool([counted(44), counted(20, 100)])
    assert (pooled.share, pooled.heads) == (pytest.approx(64 / 300), 300)
    wilson = stats.binomtest(64, 300).proportion_ci(method="wilson")
    assert pooled.interval == pytest.approx(tuple(wilson), abs=0.003)


def test_a_models_error_does_not_average_out():
    low, high = pool([counted(40, model_error=0.03)] * 50).interval
    assert (high - low) / 2 == pytest.approx(1.96 * 0.03, rel=0.03)


@pytest.mark.parametrize("reads", [2, 4])
def test_true_replicates_disagree_one_time_in_twenty(reads):
    draws = np.random.default_rng(0).binomial(200, 0.2, (2000, reads))
    agreeing = np.mean([replicates_agree(list(map(counted, draw))) for draw in draws])
    assert agreeing == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("truth", "least", "most"),
    [
        ([0.03] * 6, 0, 0.025),
        ([0.15] * 6, 0, 0.025),
        ([0.3, 0.25, 0.2, 0.15, 0.1, 0.05], 0, 0),
        ([0.1] * 5 + [0.22], 0.9, 1),
        ([0.08, 0.1, 0.13, 0.16, 0.19, 0.22], 0.9, 1),
    ],
)
def test_a_rise_is_flagged_and_noise_is_not(truth, least, most):
    draws = np.random.default_rng(0).binomial(200, truth, (1000, 6))
    assert least <= np.mean([has_risen(list(map(counted, draw))) for draw in draws]) <= most


def test_two_readers_agree_as_the_libraries_say():
    for cells in np.random.default_rng(0).integers(1, 25, (50, 4)).tolist():
        agreed = ReaderAgreement(*cells)
        first, second = np.repeat([[0, 1, 1, 0], [0, 1, 0, 1]], cells, axis=1)
        assert agreed.kappa == pytest.approx(cohen_kappa_score(first, second))
        assert agreed.damaged_shares == pytest.approx((first.mean(), second.mean()))
        assert agreed.one_is_stricter == (stats.binomtest(cells[2], sum(cells[2:])).pvalue < 0.05)
    assert ReaderAgreement(40, 0, 0, 0).kappa is None
