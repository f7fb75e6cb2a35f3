"""Retraining keeps what it starts from, unless held-out heads show that another route is better."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import LabelledHead, TrainingPlan
from acrosome_app.domain.models import Route
from acrosome_app.domain.optics import Optics
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.learning.routes import _placements, best_route
from acrosome_app.learning.training import train
from tests.scored_samples import approved_model, heads_of
from tests.scores import gaussian_scores

DAMAGED = np.arange(200) % 2 == 1
PLAN = TrainingPlan("own", Optics.STAINED, "", feature_set=FeatureSet.EXTENDED)


def retrained(start, heads):
    labelled = [
        LabelledHead(head, state, f"slide {k % 5}", "")
        for k, (head, state) in enumerate(zip(heads, DAMAGED, strict=True))
    ]
    return finish(train(labelled, PLAN, start=start, hyperparameters=Hyperparameters(4, 30, 1)))


@pytest.fixture(scope="module")
def start():
    return approved_model(0.07, np.random.default_rng(0), [0] * 3, 100).model


def test_placements_average_to_the_auc_even_with_ties():
    scores = gaussian_scores(DAMAGED, 0.2, np.random.default_rng(0)).round(1)
    for placements in _placements(scores, DAMAGED):
        assert placements.mean() == pytest.approx(roc_auc_score(DAMAGED, scores))


def test_a_route_that_is_no_better_is_seldom_chosen_for_its_luck():
    rng = np.random.default_rng(0)

    def chosen(error_rate):
        rates = {Route.UNCHANGED: 0.15, Route.NEW: error_rate}
        scores = {route: gaussian_scores(DAMAGED, rate, rng) for route, rate in rates.items()}
        return best_route(scores, DAMAGED)

    assert [chosen(0.15) for _ in range(200)].count(Route.NEW) < 0.22 * 200
    assert [chosen(0.03) for _ in range(200)].count(Route.NEW) > 0.95 * 200


def test_a_network_that_fits_is_kept_with_the_laboratorys_own_reference(start):
    heads = heads_of(DAMAGED, 0.07, np.random.default_rng(1))
    model = retrained(start, heads)
    assert (model.card.route, model.card.started_from) == (Route.UNCHANGED, "scores")
    assert model.card.validation.groups == 5
    assert model.reference.damaged.tolist() == DAMAGED[~start.has_seen(heads)].tolist()
    own, first = (one.score(one.features_of(heads))[..., 0].mean(1) for one in (model, start))
    assert own == pytest.approx(first, abs=0.05)


def test_a_network_that_reads_these_images_backwards_is_not_kept(start):
    rng = np.random.default_rng(2)
    model = retrained(start, heads_of(~DAMAGED, 0.07, rng))
    assert dict(model.card.trials)[Route.UNCHANGED] < 0.1
    scores = model.score(model.features_of(heads_of(~DAMAGED, 0.07, rng)))[..., 0].mean(1)
    assert roc_auc_score(DAMAGED, scores) > 0.95
