"""Which model can be approved, and which is recommended."""

from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.domain.calls import Mark
from acrosome_app.domain.errors import ModelError
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.records import Details
from acrosome_app.domain.results import Criteria
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.training.recommendation import recommend
from acrosome_app.text.numbers import points
from acrosome_app.text.validation import conclusion
from tests.scored_samples import approved_model
from tests.support import tally


@pytest.fixture(scope="module")
def vague():
    """Its AUC is about 0.85."""
    return approved_model(0.23, np.random.default_rng(0), [0] * 6, 80).model


def test_the_margin_on_screen_is_the_one_that_decides_approval(home, vague):
    lab, margin = Lab(home), vague.margin(Criteria())
    name = lab.library.add(vague)
    assert vague.card.validation.strong_enough and margin > 0.12
    words = conclusion(vague.card, Criteria(), margin)
    assert f"±{points(margin)}" in words and f"needs ±{points(0.12)}" in words
    with pytest.raises(ModelError, match="almost no sample"):
        lab.library.approve(name, "Vet")
    assert recommend(lab, Optics.STAINED, Species.BOAR) is None

    lab.save_settings(replace(lab.settings, criteria=Criteria(limit_fraction=0.5)), "Vet")
    lab.library.approve(name, "Vet")
    assert lab.library.load(name).stamp.approval


def test_the_share_decided_is_of_the_laboratorys_own_samples(lab, vague):
    lab.library.add(vague)
    assert recommend(lab, Optics.STAINED, Species.BOAR).samples == 0
    for damaged in (2, 4, 38, 42, 100):
        marks = [Mark.DAMAGED] * damaged + [Mark.INTACT] * (200 - damaged)
        tally(lab, lab.samples.start_tally(Details(str(damaged), operator="Tech")), marks)
    best = recommend(lab, Optics.STAINED, Species.BOAR)
    assert (best.model, best.approved, best.samples) == ("lab-v1", True, 5)
    assert best.share_decided == 3 / 5  # all but those at 19% and 21%
    assert recommend(lab, Optics.STAINED, Species.BULL) is None
