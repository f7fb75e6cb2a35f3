"""The statistical runs that are too long for `tests`: pytest benchmarks"""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.domain.features import FeatureSet
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.io.frames import Frame
from acrosome_app.storage.library import Library
from tests import real_heads
from tests.laboratory import first_samples
from tests.quantification import test_guided, test_interval
from tests.scored_samples import approved_model, heads_of
from tests.support import shared_tool


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ACROSOME_HOME", str(tmp_path_factory.mktemp("home")))


def test_a_laboratory_that_defeats_the_starter_has_verdicts_at_once_and_soon_a_model(tmp_path):
    found = first_samples(tmp_path, seed=9, new_samples=3)
    assert found.starter_error > 0.1
    assert found.samples < 15
    assert found.verdicts >= found.samples - 1
    assert found.own_error < 0.03


def test_real_boar_crops_give_a_model_that_works_on_unseen_whole_fields():
    crops, *whole = (float(text.split()[0]) for text in real_heads.boar(FeatureSet.EXTENDED))
    assert crops >= 0.97
    assert min(whole) >= 0.95


def test_copies_of_randomly_labelled_real_heads_do_not_make_a_model(tmp_path):
    checked = real_heads.validation_with_copies(tmp_path, 150)
    assert 148 <= checked.copies <= 160
    assert not checked.better_than_chance


def test_the_validated_error_is_that_of_new_slides_which_differ():
    rng, foretold, made = np.random.default_rng(0), [], []
    for _ in range(6):
        model = approved_model(0.07, rng, rng.normal(0, 0.6, 6), 100).model
        foretold.append(model.card.validation.performance.error_at_200)
        for fraction in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5) * 4:
            heads = heads_of(np.arange(200) < 200 * fraction, 0.07, rng, rng.normal(0, 0.6))
            scores = model.classifiers[0].score(model.features_of(heads))
            made.append(abs(model.quantifier.prevalence(scores) - fraction))
    assert np.mean(made) > 0.04
    assert np.mean(foretold) == pytest.approx(np.mean(made), rel=0.3)


def test_heads_drawn_by_another_program_are_read_right(tmp_path):
    starter = Library(tmp_path).load("boar-phase")
    prototype, rng, cells = shared_tool("phase_prototype"), np.random.default_rng(5), []
    for slide in (prototype.random_slide(rng) for _ in range(20)):
        params = DetectionParams(Optics.PHASE, slide["length"] / prototype.UM_PER_PX, bright=False)
        for grade in (0, 0, 0, 1, 2, 3):
            image = prototype.photograph(rng, slide, prototype.phase_map(rng, slide, grade))
            frame = Frame(np.clip(140 * image, 0, 255).astype(np.uint8))
            field = measure_frame(MeasureOptions(Optics.PHASE, params=params), frame, "")
            cells += [(grade > 0, head) for head in field.accepted]
    damaged = np.array([state for state, _ in cells])
    features = starter.model.features_of([head for _, head in cells])
    judged = ~starter.model.gate.leaves_out(features)
    damaged, scores = damaged[judged], starter.model.score(features[judged])[..., 0].mean(1)
    assert len(scores) >= 0.8 * 120
    assert np.mean(scores[~damaged] > 0.5) <= 6 / 41
    assert np.mean(scores[damaged] > 0.5) >= 4 / 6
    assert roc_auc_score(damaged, scores) >= 0.88


@pytest.mark.parametrize("quality", [1, -1], ids=["good", "inverted"])
def test_a_count_holds_whatever_the_scores_are_worth(quality):
    test_guided.test_it_holds_whatever_the_scores_are_worth(quality)


@pytest.mark.parametrize("shift_sd", [0.15, 0.4])
def test_three_training_slides_are_enough_for_the_interval_to_hold(shift_sd):
    test_interval.test_three_training_slides_are_enough_for_the_interval_to_hold(shift_sd)
