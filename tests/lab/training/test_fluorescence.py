import numpy as np
import pytest

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.domain.calls import Mark
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics
from acrosome_app.lab.training.fluorescence import read_stain
from acrosome_app.text.reasons import skip_reason
from tests.support import write_stain_pairs


def read(folder):
    return finish(read_stain(folder, folder, MeasureOptions(Optics.PHASE)))


@pytest.mark.parametrize("marks_damaged", [True, False])
def test_a_shifted_stain_labels_the_heads_rightly(marks_damaged, tmp_path):
    truth = write_stain_pairs(tmp_path, marks_damaged=marks_damaged)
    reading = read(tmp_path)
    assert abs(reading.shift_px - (9 - 6j)) < 3
    marks = reading.marks(reading.threshold, bright_is_damaged=marks_damaged)
    right = [
        (marks[field.digest, k] is Mark.DAMAGED)
        == truth[field.name].head_at(head.x, head.y).cell.damaged
        for field in reading.sample.fields
        for k, head in enumerate(field.heads)
        if (field.digest, k) in marks
    ]
    assert len(right) >= 40
    assert np.mean(right) >= 0.97


def test_doubtful_heads_stay_unlabelled(tmp_path):
    write_stain_pairs(tmp_path)
    reading = read(tmp_path)
    assert reading.keys[0] not in reading.marks(reading.brightness[0], bright_is_damaged=True)


def test_a_missing_or_wrong_partner_is_named(tmp_path):
    write_stain_pairs(tmp_path)
    (tmp_path / "0 FITC.png").replace(tmp_path / "1 FITC.png")
    reasons = {file.path[-11:]: skip_reason(file.reason) for file in read(tmp_path).sample.skipped}
    assert reasons == {
        "0 phase.png": "it has no partner",
        "1 phase.png": "its partner does not show the same field",
    }


def test_with_no_pairs_it_says_how_to_name_them(small):
    with pytest.raises(AcrosomeError, match="Name each pair alike"):
        read(small)
