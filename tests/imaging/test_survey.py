from unittest.mock import Mock

import numpy as np
import pytest

from acrosome_app.analysis import fields
from acrosome_app.analysis.measuring import measure_surveyed
from acrosome_app.analysis.survey import survey
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup
from acrosome_app.io.frames import ArraySource
from tests.support import SCOPE, one_field


def stained(*seeds):
    return [ArraySource(f"field {seed}", one_field(SCOPE, seed).pixels) for seed in seeds]


def test_nothing_after_the_survey_searches_for_the_scale_again(monkeypatch):
    surveyed = finish(survey(stained(0, 1), Setup()))
    assert surveyed.options.params.length_px == pytest.approx(SCOPE.head_length_px, rel=0.08)

    monkeypatch.setattr(fields, "estimate_params", Mock(side_effect=AssertionError))
    sample = finish(measure_surveyed(surveyed))
    added = finish(survey(stained(2), Setup(), Optics.PHASE, into=sample))
    sample = finish(measure_surveyed(added, into=sample))
    assert [bool(field.accepted) for field in sample.fields] == [True] * 3
    assert {field.params.optics for field in sample.fields} == {Optics.STAINED}


def test_images_from_other_optics_than_expected_are_told_apart():
    assert finish(survey(stained(0), Setup(), Optics.FLUORESCENCE)).optics is Optics.STAINED


def test_a_blank_field_has_neither_optics_nor_scale():
    surveyed = finish(survey([ArraySource("", np.full((300, 400), 150, np.uint8))], Setup()))
    assert (surveyed.optics, surveyed.options.params) == (None, None)
