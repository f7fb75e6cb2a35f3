"""The full-size runs of tests that have a quick form in `tests`: pytest benchmarks"""

import pytest

from acrosome_app.domain.features import FeatureSet
from tests import real_heads
from tests.laboratory import first_samples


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
