import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from acrosome_app.quantification import GuidedCount, HDy
from acrosome_app.quantification.drift import disagreement, has_drifted
from acrosome_app.quantification.guided import skips_bar_a_pass
from tests.scores import gaussian_scores


def counted(scores, truth, **options):
    count, calls = GuidedCount(scores, **options), 0
    while (head := count.next_head()) is not None:
        count.call(head, truth[head])
        calls += 1
    return count, calls


def test_with_like_calls_in_every_stratum_the_interval_is_the_binomial_likelihood_ratios():
    """A fifth of 200 calls, among so many heads that which were imaged adds nothing."""
    count = GuidedCount(np.arange(100_000), seed=1)
    for place, head in enumerate(range(250, 100_000, 500)):
        count.replay(head, place % 5 == 2, look=False)

    def z(share):
        return np.sqrt(2 * (binom.logpmf(40, 200, 0.2) - binom.logpmf(40, 200, share)))

    assert list(map(z, count.estimate.interval)) == pytest.approx([2.45, 2.65], abs=0.03)


def test_a_fixed_count_of_every_head_has_wilsons_interval():
    truth = np.arange(200) < 37
    count, calls = counted(truth + 0.0, truth, fixed=200)
    assert calls == 200
    assert count.estimate.interval == pytest.approx(
        binomtest(37, 200).proportion_ci(method="wilson")
    )


def test_it_holds_whatever_the_scores_are_worth(quality=0):
    """Useless scores are the hardest case. `benchmarks/test_long_runs.py` has the others."""
    rng, at_limit, clear = np.random.default_rng(0), [], []
    for fraction, found in ((0.2, at_limit), (0.05, clear)):
        for seed in range(750 if found is at_limit else 80):
            truth = rng.random(600) < fraction
            count, calls = counted(quality * gaussian_scores(truth, 0.05, rng), truth, seed=seed)
            low, high = count.estimate.interval
            found.append((low <= fraction <= high, count.verdict == "pass", calls))
    assert np.mean(at_limit, 0)[0] >= 0.93
    assert np.mean(at_limit, 0)[1] <= 0.035
    assert np.mean(clear, 0)[1] == 1
    assert np.mean(clear, 0)[2] <= (42 if quality > 0 else 52)


@given(st.lists(st.sampled_from([True, False, None]), min_size=1, max_size=90), st.integers(0, 99))
def test_any_calls_give_a_sound_estimate_and_can_be_undone(answers, seed):
    count = GuidedCount(np.zeros(len(answers)), seed=seed)
    assert sorted(count.order) == list(range(len(answers)))
    while (head := count.next_head()) is not None:
        assert count.verdict == "undecided"
        before = count.estimate
        count.call(head, True)
        count.undo()
        assert (count.next_head(), count.estimate) == (head, before)
        count.call(head, answers[head])
    estimate = count.estimate
    assert -1e-9 <= estimate.interval[0] <= estimate.prevalence <= estimate.interval[1] <= 1 + 1e-9


def test_too_few_heads_give_no_verdict_and_misuse_is_refused():
    count, _ = counted(np.zeros(19), [True] * 19)
    assert (count.verdict, count.out_of_heads) == ("undecided", True)
    for call in (
        lambda: count.call(3, True),
        lambda: count.call(99, True),
        lambda: GuidedCount([0], 20),
    ):
        with pytest.raises(ValueError):
            call()


def test_8_points_of_missed_damage_are_caught_within_a_few_counts_and_a_sound_model_is_left_alone():
    rng, labels = np.random.default_rng(0), np.arange(2000) % 2
    uncertainty = HDy().fit(gaussian_scores(labels, 0.04, rng), labels).uncertainty

    def alarmed(counts, missed):
        checks = []
        for _ in range(counts):
            truth = rng.random(80) < 0.15
            scores = gaussian_scores(truth, 0.04, rng)
            truth |= rng.random(80) < missed
            checks.append(disagreement(uncertainty, scores[:, None], truth))
        return has_drifted(checks)

    assert np.mean([alarmed(20, 0) for _ in range(100)]) <= 0.02
    assert np.mean([alarmed(7, 0.08 / 0.85) for _ in range(100)]) >= 0.9


def test_skips_on_a_worked_example():
    """4 damaged and 10 skipped of 100 shown: 14%, and 1.645 standard errors of 3 points."""
    assert skips_bar_a_pass(4, 90, 10, limit=0.189)
    assert not skips_bar_a_pass(4, 90, 10, limit=0.19)


def test_skipping_damage_buys_no_pass_and_a_few_random_skips_cost_none():
    def passes(share, damaged_skipped, intact_skipped, seed):
        truth = (rng := np.random.default_rng(seed)).random(600) < share
        skipped = rng.random(600) < np.where(truth, damaged_skipped, intact_skipped)
        answers = np.where(skipped, None, truth)
        return counted(gaussian_scores(truth, 0.05, rng), answers, seed=seed)[0].verdict == "pass"

    assert sum(passes(0.25, 0.5, 0.15, seed) for seed in range(60)) <= 1
    assert sum(passes(0.05, 0.08, 0.08, seed) for seed in range(60)) >= 57


def test_heads_that_the_program_finds_blurred_may_be_skipped():
    answers = [None if head % 3 == 0 else False for head in range(300)]
    verdicts = [
        counted(np.zeros(300), answers, seed=0, blurred=blurred)[0].verdict
        for blurred in ((), range(0, 300, 3))
    ]
    assert verdicts == ["undecided", "pass"]
