import shutil
import sys
from dataclasses import replace

import pytest

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.domain.calls import Mark
from acrosome_app.domain.errors import AcrosomeError, UnknownClassError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup, Species
from acrosome_app.io.labelled_folders import export_labelled
from acrosome_app.lab.training.labelling import start_labelling
from acrosome_app.lab.training.training_sets import from_folders, from_labels
from acrosome_app.text.reasons import skip_reason
from tests.real_heads import validation_with_copies
from tests.support import write_crops, write_sample

OPTIONS = MeasureOptions(Optics.STAINED)


def read(folder, answers=None):
    return finish(from_folders(folder, OPTIONS, answers or {}))


def counts(found):
    return found.count(damaged=False), found.count(damaged=True)


@pytest.fixture
def few(labelled):
    """Three intact heads and two damaged."""
    return [one for one in labelled if not one.damaged][:3] + [
        one for one in labelled if one.damaged
    ][:2]


@pytest.mark.parametrize(
    "names",
    [
        ("Intact", "DAMAGED" + " " * (sys.platform != "win32")),
        ("normal", "abnormal"),
        ("íntegros", "dañados"),
        ("intact", "reacted"),
    ],
)
def test_usual_class_names_are_understood(names, few, tmp_path):
    found = read(write_crops(tmp_path, few, names))
    assert counts(found) == (3, 2)
    assert 'The class "damaged" has only 2 heads' in found.warnings()[1]
    assert not found.is_enough()


def test_an_unknown_name_is_asked_about(few, tmp_path):
    write_crops(tmp_path, few, ("intact", "not intact"))
    with pytest.raises(UnknownClassError, match="not intact"):
        read(tmp_path)
    assert counts(read(tmp_path, {"not intact": Mark.DAMAGED})) == (3, 2)


def test_an_empty_class_is_refused_by_name(few, tmp_path):
    (write_crops(tmp_path, few[:3]) / "Damaged").mkdir()
    with pytest.raises(AcrosomeError, match="Damaged holds no images"):
        read(tmp_path)


def test_duplicates_and_contradictions_are_left_out_by_name(few, tmp_path):
    first, second, _ = sorted(write_crops(tmp_path, few).glob("intact/*/*"))
    shutil.copy(first, tmp_path / "damaged/both.jpg")
    shutil.copy(second, second.with_name("twin.jpg"))
    found = read(tmp_path)
    assert counts(found) == (2, 2)
    reasons = {
        file.path.replace("\\", "/").rpartition("/")[2]: skip_reason(file.reason)
        for file in found.skipped
    }
    assert reasons == {
        "0.jpg": "the same image is in both classes",
        "both.jpg": "the same image is in both classes",
        "twin.jpg": "it is a duplicate of 1.jpg",
    }


def test_whole_fields_give_their_heads_grouped_by_subfolder(tmp_path):
    write_sample(tmp_path / "intact/boar 1", 24, 0, 1)
    write_sample(tmp_path / "damaged/Boar 1", 12, 1, 2)
    found = read(tmp_path)
    assert counts(found) == pytest.approx((24, 12), abs=2)
    assert {one.group for one in found.heads} == {"boar 1"}


def test_labels_survive_renaming_and_resegmenting_and_export(lab, small, tmp_path):
    first = finish(start_labelling(small, OPTIONS, lab.library, lab.labels))
    first.mark(first.order()[:6], Mark.DAMAGED)
    first.mark(first.order()[6:10], Mark.INTACT)
    first.mark(first.order()[10:12], Mark.INTACT)
    first.undo()
    other = replace(OPTIONS, setup=Setup(head_length_px=53))
    moved = shutil.copytree(small, tmp_path / "moved")
    assert len(finish(start_labelling(moved, other, lab.library, lab.labels)).labels) == 10

    stored = from_labels(lab.labels, Optics.STAINED, Species.BOAR)
    export_labelled(tmp_path / "out", stored.heads)
    exported = read(tmp_path / "out")
    assert counts(exported) == (4, 6)
    assert sum(one.random for one in exported.heads) == sum(one.random for one in stored.heads)


def test_heads_picked_for_being_uncertain_are_not_a_random_draw(lab, day):
    labelling = finish(start_labelling(day / "near", OPTIONS, lab.library, lab.labels))
    uncertain = sorted(labelling.order(), key=lambda key: abs(labelling.scores[key] - 0.5))
    assert labelling.order()[0] == uncertain[0]
    labelling.mark(uncertain[:30], Mark.DAMAGED)
    assert sum(label.random for label in labelling.labels.values()) <= 2
    labelling.mark(uncertain[30:], Mark.INTACT)
    assert all(label.random for label in labelling.labels.values())


@pytest.mark.usefixtures("data")
def test_copies_of_randomly_labelled_real_heads_do_not_make_a_model(tmp_path):
    """`benchmarks/test_long_runs.py` has 150 of them."""
    checked = validation_with_copies(tmp_path, 60)
    assert 58 <= checked.copies <= 64
    assert not checked.better_than_chance
