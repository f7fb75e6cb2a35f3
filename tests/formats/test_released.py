"""What a release has stored must open for ever. The files here are never written again."""

import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from acrosome_app.analysis.analyser import measure_for
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup, Species
from acrosome_app.domain.records import Details, Search
from acrosome_app.domain.results import Criteria
from acrosome_app.domain.settings import Laboratory, Settings
from acrosome_app.gui.window_state import recent_numbers
from acrosome_app.io.labelled_folders import list_labelled
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.staff.restoring import restore_backup
from acrosome_app.lab.training.training_sets import from_labels

V1 = Path(__file__).parent / "v1"
NUMBER = "20261225-ABD5BF34"
SCORES = [0.86938, 0.97929, 0.02430, 0.00555, 0.00067]


@pytest.fixture(params=["folder", "backup"])
def old(request, home):
    if request.param == "folder":
        shutil.copytree(V1 / "home", home, dirs_exist_ok=True)
    else:
        restore_backup(home, V1 / "home.acrobackup")
    return Lab(home)


def test_records_open_whole(old):
    assert [one.number for one in old.records.find(Search("animal 1"))] == [NUMBER]
    signed, amended = old.records.load(NUMBER, 0), old.editor.open(NUMBER)
    assert signed.details == Details(
        "S-1", "Animal 1", collected=date(2026, 3, 2), operator="Operator", notes="Ñ"
    )
    result = signed.analysis.result
    assert (result.reading.fraction, *result.reading.interval) == pytest.approx(
        (0.38391, 0.07272, 0.80415), abs=1e-5
    )
    assert (signed.signature.by, amended.amendment.why) == ("Signer", "Reason")
    assert [head.thumbnail[:2] for _, head in signed.analysis.sample.heads()] == [b"\xff\xd8"] * 5
    assert old.reviews.mark(NUMBER, [], None).analysis.result.reading.fraction == 0


def test_settings_and_labels_open_whole(old):
    setups = (Setup("Bench 1", head_length_px=48),)
    laboratory, criteria = Laboratory("Laboratory", "Address"), Criteria(0.25, 150, 0.05)
    assert old.settings == Settings(laboratory, criteria, "Operator", setups, "Bench 1", "dark")
    labels = from_labels(old.labels, Optics.STAINED, Species.BOAR)
    assert (labels.count(damaged=False), labels.count(damaged=True)) == (1, 2)
    assert [labelled.random for labelled in labels.heads].count(True) == 1


def test_a_model_stays_approved_and_scores_an_image_as_it_did(old):
    """This also fails if a feature's meaning changes, which would mislead every stored model."""
    analyser = old.editor.analyser()
    assert (analyser.stamp.name, analyser.stamp.approval.by) == ("fixture-v1", "Approver")
    sample = finish(measure_for([V1 / "field.png"], old.settings.setup, old.library.load()))[0]
    (field,), (then,) = sample.fields, old.editor.open(NUMBER).analysis.sample.fields
    places = [field.place_of(head.x, head.y) for head in then.heads]
    scores = analyser.analyse(sample, Criteria()).scores
    assert [scores[field.digest, place] for place in places] == pytest.approx(SCORES, abs=0.005)
    for head, place in zip(then.heads, places, strict=True):
        assert np.allclose(head.features, field.heads[place].features, atol=0.05)


def test_the_windows_memory_opens(home):
    shutil.copy(V1 / "home/window.ini", home)
    assert recent_numbers() == [NUMBER]


def test_exported_labels_keep_which_heads_were_picked():
    files = list_labelled(V1 / "labelled", {})
    assert [(one.damaged, one.random) for one in files] == [
        (True, False),
        (True, True),
        (False, False),
    ]
