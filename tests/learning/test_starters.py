"""The starter for phase contrast, and the gate for heads that cannot be judged."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from acrosome_app.analysis.analyser import Analyser
from acrosome_app.analysis.simulated import heads_with_truth, labelled_slide, measure_simulated
from acrosome_app.domain.calls import Mark, Selection
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.domain.results import Criteria
from acrosome_app.domain.samples import Sample
from acrosome_app.learning.training import train
from acrosome_app.simulation.forms import HeadShape, Tail
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.storage.library import Library
from acrosome_app.storage.model_file import load_model
from tests.shortcuts import skip_the_choice_of_network
from tests.support import PHASE_SCOPE, ROOT, SCOPE, codes, with_calls


@pytest.fixture
def starter(home):
    return Library(home).load("boar-phase")


def measured(scope, heads):
    fields = simulate_sample(scope, heads=heads, damaged_fraction=0.2, seed=1)
    return Sample(tuple(measure_simulated(scope, field) for field in fields))


@pytest.mark.parametrize("usual", [PHASE_SCOPE, SCOPE], ids=["phase", "stained"])
def test_abnormal_tails_and_heads_do_not_read_as_damaged_acrosomes(home, usual):
    (_, *tails), (_, *shapes) = Tail, HeadShape
    forms = dict.fromkeys(tails, 1 / len(tails)) | dict.fromkeys(shapes, 1 / len(shapes))
    heads, cells = zip(*heads_with_truth(replace(usual, forms=forms), 96, seed=1), strict=True)
    assert {form for cell in cells for form in (cell.tail, cell.shape)} == set(forms)
    model = Library(home).load(f"boar-{usual.optics}").model
    called = model.score(model.features_of(heads))[..., 0].mean(1) > 0.5
    damaged = np.array([cell.damaged for cell in cells])
    knobbed = np.array([cell.shape is HeadShape.KNOBBED for cell in cells])
    assert max(called[~damaged].mean(), called[~damaged & ~knobbed].mean()) <= 0.1
    assert called[damaged].mean() >= 0.85


def test_blurred_heads_are_left_out_with_a_count_and_do_not_move_the_figure(starter):
    analyser, blurry = Analyser(starter), measured(replace(PHASE_SCOPE, blurred_share=0.35), 200)
    analysis = analyser.analyse(blurry, Criteria())
    result = analysis.result
    assert result.reading.fraction == pytest.approx(0.2, abs=0.07)
    assert 40 < result.heads.rejections[Rejection.BLURRED] < 85
    assert "many_blurred" in codes(result)
    assert all(head.rejection is not Rejection.BLURRED for _, head in blurry.heads())

    by_eye = with_calls(blurry, {min(analysis.sample.blurred): Mark.INTACT}, Selection.PICKED)
    reviewed = analyser.analyse(by_eye, Criteria()).result
    assert reviewed.heads.counted == result.heads.counted + 1


def test_a_model_trained_on_soft_images_still_scores_them(home, monkeypatch):
    skip_the_choice_of_network(monkeypatch)
    gate, soft = Library(home).load("boar-stained").model.gate, replace(SCOPE, blur_um=0.6)
    heads = [head for seed in (1, 2, 3) for head in labelled_slide(soft, 36, seed)]
    model = finish(train(heads, TrainingPlan("soft", Optics.STAINED, ""), gate))
    fresh = model.features_of([one.head for one in labelled_slide(soft, 48, 4)])
    assert gate.leaves_out(fresh).mean() > 0.5
    assert model.gate.leaves_out(fresh).mean() < 0.15


def test_only_todays_phase_starter_allows_for_a_shift_of_its_scores(home):
    """Intact heads that all score a little high, and no damaged one."""
    rng = np.random.default_rng(0)
    scores, library = expit(rng.normal(-1.2, 2.3, 280)), Library(home)
    starter = library.load("boar-phase").model
    assert starter.quantifier.prevalence(scores) < 0.03
    assert starter.quantifier.plain_prevalence(scores) > 0.08
    old = load_model(ROOT / "models/release-2/boar-phase.acromodel")
    for model in (old, library.load("boar-stained").model, library.demo().model):
        assert model.quantifier.prevalence(scores) == model.quantifier.plain_prevalence(scores)
