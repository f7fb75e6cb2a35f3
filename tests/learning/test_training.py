from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.domain.colours import LIGHT
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.results import Criteria
from acrosome_app.learning.fitting import Hyperparameters, fit
from acrosome_app.learning.holdout import assign_folds, plan_holdout
from acrosome_app.learning.training import train
from acrosome_app.learning.validation import bland_altman
from acrosome_app.report.pages.validation import validation_page
from acrosome_app.text.validation import conclusion, reach
from tests import real_heads
from tests.shortcuts import skip_the_choice_of_network
from tests.support import SCOPE

PLAN = TrainingPlan("test", Optics.STAINED, "test slides")


def test_numpy_scores_as_the_scikit_learn_network_does():
    rng, damaged = np.random.default_rng(0), np.arange(300) % 2 == 1
    features = rng.uniform(-1, 1, (300, 5)) + damaged[:, None]
    standard = (features - features.mean(0)) / features.std(0)
    theirs = MLPClassifier((4,), solver="lbfgs", alpha=2, max_iter=10, random_state=3)
    expected = theirs.fit(standard, damaged).predict_proba(standard)[:, 1]
    ours = fit(features, damaged, range(5), Hyperparameters(4, 10, 2), 3)
    assert ours.score(features)[:, 0] == pytest.approx(expected, abs=1e-6)


def test_an_animal_stays_in_one_fold():
    groups = np.arange(140) // 20
    folds = assign_folds(np.arange(140) % 2 == 1, groups, most=5, seed=0)
    assert len(set(zip(groups, folds, strict=True))) == 7
    assert len(set(folds)) == 5


def test_validation_foretells_how_the_model_does_on_a_new_slide(model):
    fresh = labelled_slide(SCOPE, 150, seed=55)
    scores = model.score(model.features_of([one.head for one in fresh]))[..., 0].mean(1)
    auc = roc_auc_score([one.damaged for one in fresh], scores)
    assert auc > 0.97
    assert model.card.validation.performance.auc == pytest.approx(auc, abs=0.04)
    assert model.card.validation.groups == 6


def test_labels_of_one_slide_leave_the_error_on_a_new_one_unknown(labelled, model, monkeypatch):
    skip_the_choice_of_network(monkeypatch)
    single = finish(train(labelled[:70], PLAN))
    assert "unknown" in conclusion(single.card, Criteria(), single.margin(Criteria()))
    assert "could pass samples that read below" in conclusion(model.card, Criteria(), 0.07)
    assert "below 13%, and fail those above 27%" in conclusion(model.card, Criteria(), 0.07)
    assert "could never pass" in reach(Criteria(), 0.305)
    assert "could never pass" in reach(Criteria(), 0.198)


def test_a_model_that_could_pass_nothing_is_not_shown_in_green(model):
    margin = model.margin(Criteria())
    roomy, tight = (
        validation_page(model, "test", "", Criteria(limit_fraction=limit))
        for limit in (margin + 0.2, 0.01)
    )
    assert LIGHT.good in roomy and LIGHT.bad not in roomy
    assert LIGHT.bad in tight and LIGHT.good not in tight


def test_an_animal_is_one_however_its_name_is_typed(labelled):
    spellings = ["boar 1", "Boar 1", "BOAR-1", "boar 2"]
    heads = [replace(head, group=spellings[k % 4]) for k, head in enumerate(labelled[:80])]
    assert plan_holdout(heads, np.arange(80)).slides == 2


def test_15_heads_a_class_train_reproducibly_and_widen_the_result(labelled, model):
    few = [one for c in (False, True) for one in [h for h in labelled if h.damaged == c][::14][:15]]
    first, second = (finish(train(few, PLAN)) for _ in range(2))
    assert np.array_equal(first.reference.scores, second.reference.scores)
    assert first.card.validation.better_than_chance
    assert first.card.validation.margin_at_200 > 1.5 * model.card.validation.margin_at_200


def test_shuffled_labels_are_no_better_than_chance(labelled):
    labels = np.random.default_rng(0).permutation([one.damaged for one in labelled[:200]])
    heads = [replace(one, damaged=label) for one, label in zip(labelled, labels, strict=False)]
    checked = finish(train(heads, PLAN)).card.validation
    assert not checked.better_than_chance
    assert not checked.strong_enough


def test_picked_heads_stay_out_of_the_reference(labelled):
    heads = [replace(one, random=k % 2 == 0) for k, one in enumerate(labelled[:100])]
    model = finish(train(heads, replace(PLAN, feature_set=FeatureSet.PAPER)))
    assert model.reference.damaged.tolist() == [one.damaged for one in heads[::2]]
    assert len(model.classifiers[0].columns) == 20


def test_a_handful_of_heads_is_refused_by_name(labelled):
    heads = [one for k, one in enumerate(labelled) if not one.damaged or k < 5]
    with pytest.raises(AcrosomeError, match=r"intact and . damaged"):
        finish(train(heads, PLAN))


def test_bland_altman_on_a_worked_example():
    agreement = bland_altman([("a", 0.1, 0.1), ("b", 0.2, 0.22), ("c", 0.3, 0.34)])
    assert agreement.bias == pytest.approx(0.02)
    assert agreement.limits == pytest.approx((0.02 - 1.96 * 0.02, 0.02 + 1.96 * 0.02), abs=1e-5)


@pytest.mark.usefixtures("data")
def test_real_boar_crops_give_a_model_that_works_on_unseen_whole_fields(monkeypatch):
    """With the usual network. In `benchmarks/test_long_runs.py` each model chooses its own."""
    skip_the_choice_of_network(monkeypatch)
    crops, *whole = (float(text.split()[0]) for text in real_heads.boar(FeatureSet.EXTENDED))
    assert crops >= 0.97
    assert min(whole) >= 0.95
