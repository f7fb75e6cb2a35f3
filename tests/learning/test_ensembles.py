import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

from acrosome_app.learning.ensembles import Rules, adapt, combine, design

DAMAGED = np.arange(3000) % 3 == 0


def complementary(seed):
    """Each of two detectors sees half of the damaged heads."""
    rng = np.random.default_rng(seed)
    seen = DAMAGED[:, None] & (rng.integers(2, size=(len(DAMAGED), 1)) == [0, 1])
    return rng.normal(3.5 * seen, 1)


def test_a_rule_reads_from_the_left():
    rule = Rules(np.zeros((1, 3)), np.array([[False, False, True]]))
    votes = np.array([[1, -1, 1], [1, 1, -1], [-1, -1, 1], [-1, 1, 1]])
    assert rule.decide(votes).tolist() == [[True, False, False, True]]


def test_two_detectors_together_beat_either_on_new_heads():
    combination = combine(complementary(0), DAMAGED)
    flags = combination.rules.decide(complementary(1))[combination.select(0.5, 0.05)]
    assert flags[~DAMAGED].mean() < 0.07
    assert flags[DAMAGED].mean() > 0.88


def test_the_curve_and_the_best_f1_agree_with_scikit_learn():
    combination = combine(scores := complementary(0), DAMAGED)
    flags, best = combination.rules.decide(scores), combination.select(0.5, None)
    assert best == np.argmax([f1_score(DAMAGED, row) for row in flags])
    assert combination.precision(0.5)[best] == pytest.approx(precision_score(DAMAGED, flags[best]))
    assert combination.recall[best] == pytest.approx(recall_score(DAMAGED, flags[best]))


def test_rare_damage_moves_the_best_f1_to_fewer_false_alarms():
    combination = combine(complementary(0), DAMAGED)
    rare, common = (combination.false_alarms[combination.select(s, None)] for s in (0.02, 4))
    assert rare < common / 5


def test_algorithm_1_approximates_cheaply_inside_the_designed_skews_and_recombines_outside():
    stored, fresh = design(complementary(0), DAMAGED), complementary(1)
    full, near = combine(fresh, DAMAGED), adapt(stored, 0.15, fresh, DAMAGED)
    recalls = [one.recall[one.select(0.15, 0.05)] for one in (full, near)]
    assert recalls[1] == pytest.approx(recalls[0], abs=0.02)
    assert near.evaluations * 50 < full.evaluations
    assert adapt(stored, 100, fresh, DAMAGED).evaluations == full.evaluations
