import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import acrosome_app
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.model_file import save_model
from tests.support import pdf_pages


def test_paths_arrays_and_the_command_line_give_one_result(acrosome, small, home):
    arrays = [np.asarray(Image.open(path)) for path in sorted(small.iterdir())]
    result = acrosome_app.analyse(str(small), model="boar-stained")
    printed = json.loads(acrosome("analyse", small, "--model", "boar-stained", "--json")[1])
    assert result.to_dict() == printed
    assert result.interval_percent[0] < result.damaged_percent < result.interval_percent[1]
    assert result.damaged_percent == pytest.approx(25, abs=8)
    assert (len(result.heads), len(result.rejected)) == (
        printed["heads_counted"],
        printed["heads_rejected"],
    )
    assert "too_few_heads" in [warning["code"] for warning in result.warnings]
    for images in (arrays, np.stack(arrays), iter(arrays), [a / 255 for a in arrays]):
        figure = acrosome_app.analyse(images).damaged_percent
        assert figure == pytest.approx(result.damaged_percent, abs=0.3)
    assert acrosome_app.analyse(arrays[0][..., 1]).to_dict()["fields_counted"] == 1
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("images", "options", "message"),
    [
        (np.zeros(9), {}, "shape"),
        (np.full((50, 50), np.nan), {}, "finite"),
        ([], {}, "at least one"),
        (np.zeros((50, 50)), {"um_per_px": 0}, "scale from"),
        (np.zeros((50, 50)), {"um_per_px": 0.1, "head_length_px": 50}, "not both"),
    ],
)
def test_a_wrong_call_says_what_was_expected(images, options, message):
    with pytest.raises(ValueError, match=message):
        acrosome_app.analyse(images, **options)


def test_no_heads_is_an_error_and_never_a_figure(tmp_path):
    with pytest.raises(acrosome_app.NoResultError, match="No sperm heads"):
        acrosome_app.analyse(np.full((300, 400), 150, np.uint8))
    with pytest.raises(acrosome_app.AcrosomeError, match=r"gone\.tif: there is no such file"):
        acrosome_app.analyse(tmp_path / "gone.tif")


def test_importing_and_analysing_load_no_qt_and_change_nothing_global(small):
    code = f"""
import logging, sys, warnings, acrosome_app
assert "numpy" not in sys.modules
from PIL import Image
limit = Image.MAX_IMAGE_PIXELS
acrosome_app.analyse({str(small)!r})
import acrosome_app.learning.training, acrosome_app.io.tiff
assert Image.MAX_IMAGE_PIXELS == limit and not logging.getLogger().handlers
assert not [f for f in warnings.filters if f[2].__name__ == "ConvergenceWarning"]
assert not {{"PySide6", "matplotlib"}} & set(sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_a_record_made_with_a_model_file_can_be_reviewed_later(model, small, home, tmp_path):
    save_model(model, file := tmp_path / "elsewhere.acromodel")
    result = acrosome_app.analyse(small, file, record=True)
    file.unlink()
    reviewed = Lab(home).reviews.mark(result.number, [], None)
    assert reviewed.analysis.result == result.record.analysis.result
    acrosome_app.open_record(result.number.lower()).write_report(tmp_path / "a.pdf")
    assert result.number in pdf_pages(tmp_path / "a.pdf")[0]
