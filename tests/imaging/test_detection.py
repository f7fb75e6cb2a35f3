from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage as ndi
from skimage import data as pictures

from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.optics import Optics, Setup, Species
from acrosome_app.imaging.crops import detect_in_crop
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.simulation.microscope import Microscope
from tests.support import SCOPE, centres, field_of, one_field

SCOPES = {
    "100x phase": Microscope(Optics.PHASE, 110, (1100, 820), 7),
    "one cell at 300 px": Microscope(Optics.PHASE, 300, (1100, 850), 1, debris_per_field=1),
    "low-power phase": Microscope(Optics.PHASE, 26, (520, 400), 16, solid=1, blur=0.02),
    "bright phase": Microscope(Optics.PHASE, 45, (600, 450), 10, solid=0.8, bright=True),
    "stained": SCOPE,
    "fluorescence": Microscope(Optics.FLUORESCENCE, 70, (700, 520), 7, dye=(0.1, 0.3, 1)),
}


@pytest.mark.parametrize("scope", SCOPES.values(), ids=SCOPES)
def test_heads_are_found_upright_and_at_their_size_with_no_scale_given(scope):
    found, right, upright, lengths = [], [], [], []
    for seed in range(3):
        truth = one_field(scope, seed)
        heads = field_of(truth.pixels, scope.optics).accepted
        matches = [truth.head_at(head.x, head.y) for head in heads]
        found += [true in matches for true in truth.truth if true.visibility == "clear"]
        right += [bool(true and true.visibility != "edge") for true in matches]
        for head, true in zip(heads, matches, strict=True):
            if true:
                upright.append(true.cell.local(*head.outline[0])[0] > 0)
                lengths.append(head.length_px / true.cell.length_px)
    assert np.mean(found) >= 0.93
    assert np.mean(right) >= 0.93
    assert np.mean(upright) >= 0.85
    assert np.median(lengths) == pytest.approx(1, abs=0.08)


def drawn(*heads):
    """Dark 60 x 30 px heads with tails, by their top left corners."""
    canvas = Image.new("L", (600, 450), 200)
    pen = ImageDraw.Draw(canvas)
    for x, y in [(100, 40), (300, 40), (100, 380), (300, 380), *heads]:
        pen.line([x + 58, y + 15, x + 170, y + 15], 110, 5)
        pen.ellipse([x, y, x + 60, y + 30], 110)
    grey = ndi.gaussian_filter(np.asarray(canvas, np.float32), 1)
    return grey + np.random.default_rng(0).normal(0, 1, grey.shape).astype(np.float32)


def test_touching_heads_are_split():
    field = field_of(drawn((200, 200), (200, 231)))
    assert len(field.accepted) == 6
    assert sorted(centres(field)[2:4, 1]) == pytest.approx([215, 246], abs=2)


def test_a_head_cut_by_the_frame_is_rejected_for_that_reason():
    field = field_of(drawn((-8, 200)))
    assert [head.rejection for head in field.heads if head.rejection] == [Rejection.EDGE]
    assert len(field.accepted) == 4


def test_round_debris_is_not_a_head():
    grey = drawn()
    grey[np.hypot(*(np.indices(grey.shape) - 220)) < 22] = 110
    assert len(field_of(grey).accepted) == 4


def scale_bar(pen):
    pen.rectangle([500, 430, 580, 438], "white")
    pen.text((10, 425), "2026-03-01 10:08", "black", font_size=18)


def black_border(pen):
    pen.rectangle([0, 0, 599, 449], outline="black", width=22)


def field_stop(pen):
    pen.ellipse([-230, -305, 830, 755], outline="black", width=220)


def sensor_dust(pen):
    for x in (30, 200, 420):
        pen.ellipse([x, 20, x + 14, 34], (150, 150, 150))


@pytest.mark.parametrize("clutter", [scale_bar, black_border, field_stop, sensor_dust])
def test_what_the_instrument_adds_is_not_a_head(clutter):
    truth = one_field(replace(SCOPE, unevenness=0.4))
    image = Image.fromarray(truth.pixels)
    clutter(ImageDraw.Draw(image))
    heads = field_of(np.asarray(image)).accepted
    assert len(heads) >= 8
    assert all(truth.head_at(head.x, head.y) for head in heads)


@pytest.mark.parametrize("optics", Optics)
@pytest.mark.parametrize("name", ["blank", "noise", "camera", "coins", "page", "text"])
def test_a_picture_that_is_not_sperm_says_so(name, optics):
    made = {
        "blank": np.full((400, 500), 150, np.uint8),
        "noise": np.random.default_rng(0).integers(0, 255, (400, 500), np.uint8),
    }
    pixels = made[name] if name in made else getattr(pictures, name)()
    assert Fault.NO_SPERM in field_of(pixels, optics).faults


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"blur": 0.07}, Fault.BLURRED),
        ({"lamp": (1.15, 1.15, 1.15)}, Fault.OVEREXPOSED),
        ({"lamp": (0.06, 0.06, 0.06), "noise": 0.001}, Fault.UNDEREXPOSED),
        ({"cells_per_field": 48}, Fault.CROWDED),
        ({"head_length_px": 25}, Fault.COARSE),
    ],
)
def test_the_quality_gate_names_the_fault(change, fault):
    assert field_of(one_field().pixels).faults == ()
    assert fault in field_of(one_field(replace(SCOPE, **change)).pixels).faults


def test_the_species_turns_a_pixel_size_into_a_head_length():
    setup = Setup(species=Species.STALLION, um_per_px=6.3 / 48)
    field = field_of(one_field().pixels, setup=setup)
    assert field.look.length_px == pytest.approx(48)
    assert field.faults == ()


def test_a_crop_is_outlined_and_one_without_an_outline_is_still_used():
    truth = one_field()
    cell = next(true.cell for true in truth.truth if true.visibility == "clear")
    crop = Image.fromarray(truth.pixels).crop((cell.x - 40, cell.y - 40, cell.x + 40, cell.y + 40))
    _, look = detect_in_crop(to_grey(np.asarray(crop)), Optics.STAINED)
    assert look.length_px == pytest.approx(cell.length_px, rel=0.1)

    ramp = np.add.outer(np.arange(64), np.zeros(64)).astype(np.float32) / 100 + 100
    found, _ = detect_in_crop(ramp, Optics.STAINED)
    assert found.accepted.all()
    assert abs(found.shapes.centre[0] - (31.5 + 31.5j)) < 8
