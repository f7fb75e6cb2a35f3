"""Stored models keep their scores: x, y and score of each head, as release 2 gave them."""

import json
from pathlib import Path

import numpy as np
import pytest

from acrosome_app.analysis.measuring import measure_surveyed
from acrosome_app.analysis.survey import survey
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Setup
from acrosome_app.storage.model_file import load_model
from tests.support import ROOT

FOLDER = Path(__file__).parent / "release-2"
HEADS = json.loads((FOLDER / "heads.json").read_text())


@pytest.mark.parametrize("name", HEADS)
def test_a_simulated_field_scores_as_in_release_2(name):
    surveyed = finish(survey([FOLDER / f"{name}.jpg"], Setup()))
    model = load_model(ROOT / "models/release-2" / f"{name}.acromodel")
    assert surveyed.optics is surveyed.options.params.optics is model.card.optics

    (field,) = finish(measure_surveyed(surveyed)).fields
    scores = model.score(model.features_of(field.accepted))[..., 0].mean(1)
    then = np.array(HEADS[name])
    np.testing.assert_allclose([(h.x, h.y) for h in field.accepted], then[:, :2], atol=0.02)
    np.testing.assert_allclose(scores, then[:, 2], atol=0.002)
