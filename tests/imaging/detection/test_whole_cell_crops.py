"""In a crop of a whole cell, the head is outlined and nothing else."""

import numpy as np
import pytest
from PIL import Image

from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.detection.crops import detect_in_crop
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.simulation.microscope import Microscope
from benchmarks import crops
from tests.support import one_field


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("optics", [Optics.PHASE, Optics.STAINED])
def test_nine_in_ten_of_the_hard_cases_in_other_forms(optics):
    rng = np.random.default_rng(7)
    varied = [crops.varied(name, rng) for name in crops.HARD_CASES for _ in range(10)]
    assert np.mean([crops.is_outlined(crop, optics) for crop in varied]) >= 0.9


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", ["human-stained/images", "bull-phase/images"])
def test_nine_in_ten_of_the_cells_of_real_fields(name):
    cut = list(crops.cut_from_fields(name, np.random.default_rng(7)))[:30]
    assert np.mean([crops.is_outlined(crop, crops.FIELDS[name]) for crop in cut]) >= 0.9


@pytest.mark.parametrize("optics", Optics)
def test_a_head_in_the_corner_is_found_under_any_optics(optics):
    field = one_field(Microscope(optics, 40, (500, 500), 1, debris_per_field=0))
    cell = next(true.cell for true in field.truth if true.visibility == "clear")
    top, left = (max(0, round(place) - 28) for place in (cell.y, cell.x))
    found, _ = detect_in_crop(to_grey(field.pixels[top : top + 180, left : left + 180]), optics)
    assert found.accepted[0]
    assert abs(found.shapes.centre[0] - complex(cell.x - left, cell.y - top)) < 4


def test_empty_slide_beside_a_tail_is_not_a_head():
    grey = np.random.default_rng(0).normal(180, 0.5, (140, 100)).astype(np.float32)
    grey[:, 20:22] -= 60
    assert not detect_in_crop(grey, Optics.STAINED)[0].accepted[0]


def test_a_bright_head_among_dark_ones_is_not_outlined_by_its_fringe(data):
    """These heads are about 38 px long, and one in twenty lies beyond the focus."""
    paths = sorted(data.glob("human-unstained-heads/train/abnormal/*"))[:120]
    greys = (to_grey(np.asarray(Image.open(path))) for path in paths)
    lengths = [detect_in_crop(grey, Optics.PHASE, bright=False)[1].length_px for grey in greys]
    assert np.count_nonzero(np.less(lengths, 24)) <= 8


@pytest.mark.usefixtures("data")
def test_no_bright_gap_takes_the_place_of_a_dark_head():
    cut = next(one for name, _, one in crops.crop_sets() if name == "bull-phase/images")
    found = (detect_in_crop(to_grey(crop.pixels), Optics.PHASE, bright=False) for crop in cut)
    assert not any(params.bright for _, params in found)
