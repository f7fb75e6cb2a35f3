"""Damaged heads lie on a ring round the intact ones, so no straight line divides them."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from acrosome_app.learning.network import Networks
from acrosome_app.learning.proportions import cross_fit_proportions
from acrosome_app.learning.radial import RadialBasis, fit_radial
from acrosome_app.learning.routes import corrected
from tests.mixtures import FRACTIONS

COLUMNS = range(3)


def ring(damaged, rng):
    directions = rng.normal(size=(len(damaged), 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return directions * np.where(damaged, 3, 1)[:, None] + rng.normal(0, 0.3, directions.shape)


def test_the_design_holds_the_likeness_of_every_two_heads():
    features = np.random.default_rng(0).normal(5, 2, (50, 3))
    standard = (features - features.mean(0)) / features.std(0)
    design = RadialBasis(features, COLUMNS).design
    likeness = np.exp(-cdist(standard, standard) / np.sqrt(3))
    assert design @ design.T == pytest.approx(likeness, abs=0.003)


@pytest.mark.parametrize("heads", [60, 1200])
def test_it_learns_the_ring_and_stays_small(heads):
    rng, damaged = np.random.default_rng(1), np.arange(heads) % 3 == 0
    network = fit_radial(ring(damaged, rng), damaged, COLUMNS)
    assert np.mean((network.score(ring(damaged, rng))[:, 0] > 0.5) == damaged) > 0.95
    assert network.radial_units == min(heads, 1000)


def test_folds_of_different_sizes_keep_their_scores_and_can_be_corrected():
    rng, damaged = np.random.default_rng(2), np.arange(80) % 2 == 0
    features, new = ring(damaged, rng), ring(damaged, rng)
    parts = [fit_radial(features[:size], damaged[:size], COLUMNS) for size in (50, 80)]
    both = Networks.stacked(parts)
    assert both.score(new) == pytest.approx(np.hstack([part.score(new) for part in parts]))
    assert roc_auc_score(damaged, corrected(both)(features, damaged, 0).score(new)) > 0.98


def test_it_learns_the_ring_from_percentages():
    rng, samples = np.random.default_rng(3), np.repeat(np.arange(6), 60)
    fractions = np.array(FRACTIONS)[samples]
    damaged = np.tile(np.arange(60), 6) < 60 * fractions
    features = ring(damaged, rng)
    _, held_out = cross_fit_proportions(features, samples, fractions, samples, COLUMNS, radial=True)
    assert roc_auc_score(damaged, held_out) > 0.98
