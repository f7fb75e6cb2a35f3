import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage as ndi
from skimage import data as pictures

from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.analysis.simulated import heads_with_truth, measure_simulated
from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.optics import DetectionParams, Optics, Setup, Species
from acrosome_app.imaging.detection.crops import detect_in_crop
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.frames import Frame
from acrosome_app.simulation.forms import Tail
from acrosome_app.simulation.microscope import Microscope, Objective
from tests.support import PHASE_SCOPE, SCOPE, centres, field_of, one_field

LOW_POWER = Objective(aperture=0.65, ring_half_width=0.02)
SCOPES = {
    "100x phase": Microscope(Optics.PHASE, 110, (1100, 820), 7),
    "one cell at 300 px": Microscope(Optics.PHASE, 300, (1100, 850), 1, debris_per_field=1),
    "low-power phase": Microscope(Optics.PHASE, 26, (520, 400), 16, objective=LOW_POWER),
    "bright phase": Microscope(
        Optics.PHASE, 45, (600, 450), 10, objective=replace(LOW_POWER, bright=True)
    ),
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
    assert np.mean(upright) >= 0.95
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
    field = field_of(pixels, optics)
    assert (Fault.NO_SPERM in field.faults, field.accepted) == (True, ())


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"blur_um": 0.7}, Fault.BLURRED),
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
    assert field.params.length_px == pytest.approx(48)
    assert field.faults == ()


def test_a_crop_is_outlined_and_one_without_a_head_is_rejected():
    truth = one_field()
    cell = next(true.cell for true in truth.truth if true.visibility == "clear")
    crop = Image.fromarray(truth.pixels).crop((cell.x - 40, cell.y - 40, cell.x + 40, cell.y + 40))
    _, params = detect_in_crop(to_grey(np.asarray(crop)), Optics.STAINED)
    assert params.length_px == pytest.approx(cell.length_px, rel=0.1)

    ramp = np.add.outer(np.arange(64), np.zeros(64)).astype(np.float32) / 100 + 100
    found, _ = detect_in_crop(ramp, Optics.STAINED)
    assert not found.accepted.any()
    assert abs(found.shapes.centre[0] - (31.5 + 31.5j)) < 8


@pytest.mark.parametrize("scope", [SCOPE, PHASE_SCOPE], ids=["stained", "phase"])
def test_detached_heads_coiled_tails_and_droplets_face_the_right_way(scope):
    heads = heads_with_truth(replace(scope, oddity_share=0.25), 100, seed=3)
    assert {cell.tail for _, cell in heads} == {Tail.PROXIMAL_DROPLET, Tail.COILED, Tail.DETACHED}
    assert np.mean([cell.local(*head.outline[0])[0] > 0.4 for head, cell in heads]) >= 0.97


def test_a_field_of_detached_heads_counts_where_its_sample_shows_sperm():
    scope = replace(SCOPE, forms={Tail.DETACHED: 1})
    truth = one_field(scope)
    clear = [true for true in truth.truth if true.visibility == "clear"]
    assert len(measure_simulated(scope, truth).accepted) >= len(clear) > 5
    assert Fault.NO_SPERM in field_of(truth.pixels).faults


@pytest.mark.parametrize("name", ["camera", "coins", "gravel", "page", "text"])
def test_another_picture_among_those_of_sperm_adds_no_heads(name):
    options = MeasureOptions(SCOPE.optics, params=DetectionParams(SCOPE.optics, 45, bright=False))
    assert measure_frame(options, Frame(getattr(pictures, name)()), name).accepted == ()


@pytest.mark.parametrize("offset", [(0, 12), (20, 8), (0, 18), (35, 0), (8, 22)])
def test_overlapping_heads_are_listed_even_if_not_counted(offset):
    field = field_of(drawn((200, 200), (200 + offset[0], 200 + offset[1])))
    centres = np.array([(head.x, head.y) for head in field.heads])
    for corner in ((200, 200), np.add(offset, 200)):
        assert np.linalg.norm(centres - np.add(corner, (30, 15)), axis=1).min() < 20


def test_a_very_crowded_field_is_called_crowded_and_not_empty():
    field = field_of(one_field(replace(SCOPE, cells_per_field=80)).pixels)
    assert Fault.CROWDED in field.faults
    assert Fault.NO_SPERM not in field.faults


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize("shade", ["white", "#f0f0f0", "#aaaaaa", "#303030"])
def test_a_window_around_the_picture_adds_no_head(shade, jpeg):
    picture = one_field(replace(SCOPE, cells_per_field=20)).pixels[70:380, 90:520]
    window = Image.new("RGB", (700, 480), shade)
    pen = ImageDraw.Draw(window)
    pen.rectangle([0, 0, 700, 24], "navy")
    pen.text((6, 4), "File   Edit   View   Capture", font_size=15)
    pen.text((560, 90), "Exposure\nGain\nBalance", "black", font_size=15)
    window.paste(Image.fromarray(picture), (61, 83))
    if jpeg:
        window.save(file := io.BytesIO(), "JPEG", quality=90)
        window = Image.open(file)
    screenshot = np.asarray(window)
    plain, framed = field_of(screenshot[83:393, 61:491]), field_of(screenshot)
    assert Rejection.EDGE in [head.rejection for head in plain.heads]
    distances = np.linalg.norm(centres(framed)[:, None] - (61, 83) - centres(plain), axis=2)
    assert distances.min(1).max() < 1.5
    assert len(framed.accepted) >= len(plain.accepted) - jpeg  # JPEG blurs where the picture ends


def test_clipped_halos_are_overexposure_although_the_slide_is_not_white():
    pixels = one_field(replace(PHASE_SCOPE, contrast=1.3)).pixels
    brighter = np.clip(pixels * 1.65, 0, 255).astype(np.uint8)
    assert np.mean(brighter == 255) < 0.05
    assert Fault.OVEREXPOSED not in field_of(pixels, Optics.PHASE).faults
    assert Fault.OVEREXPOSED in field_of(brighter, Optics.PHASE).faults
