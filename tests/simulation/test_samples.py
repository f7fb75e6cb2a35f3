from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.analysis.simulated import measure_simulated
from acrosome_app.imaging.resampling import interpolate_at, to_grey
from acrosome_app.simulation.cells import Acrosome
from acrosome_app.simulation.microscope import Objective
from acrosome_app.simulation.phase_contrast import phase_image
from acrosome_app.simulation.samples import simulate_sample
from tests.support import PHASE_SCOPE, SCOPE, one_field


def test_a_seed_fixes_the_picture():
    assert np.array_equal(one_field(seed=1).pixels, one_field(seed=1).pixels)
    assert not np.array_equal(one_field(seed=1).pixels, one_field(seed=2).pixels)


def test_a_sample_has_the_heads_and_the_fraction_asked_for():
    fields = simulate_sample(SCOPE, heads=50, damaged_fraction=0.3, seed=0)
    whole = [true for field in fields for true in field.truth if true.visibility != "edge"]
    assert (len(whole), sum(true.cell.damaged for true in whole)) == (50, 15)


def test_damaged_heads_are_in_every_state():
    scope = replace(SCOPE, faded_share=0.25)
    fields = simulate_sample(scope, heads=24, damaged_fraction=0.8, seed=0)
    assert {true.cell.acrosome for field in fields for true in field.truth} == set(Acrosome)


@pytest.mark.parametrize("bright", [False, True])
def test_a_small_phase_object_has_zernikes_contrast(bright):
    """Behind a quarter-wave ring of amplitude a, a weak shift p changes brightness by 2p/a."""
    objective = Objective(ring_half_width=0.03, ring_amplitude=0.5, bright=bright)
    stripes = np.tile(0.01 * np.cos(2 * np.pi * np.arange(160) / 16), (160, 1)).astype(np.float32)
    image = phase_image(stripes, 0.115, objective, defocus_um=0)
    change = (image[0, 0] - image[0, 8]) / 2
    assert change == pytest.approx((1 if bright else -1) * 2 * 0.01 / 0.5, rel=0.15)


def test_an_intact_head_at_100x_has_the_brightness_measured_on_real_ones():
    from_apex = np.array(
        [-0.08, -0.02, 0.04, 0.1, 0.17, 0.29, 0.42, 0.54, 0.6, 0.73, 0.85, 0.92, 0.98]
    )
    real_10th = [1.06, 1.13, 0.82, 0.76, 0.76, 0.82, 0.82, 0.85, 0.88, 0.75, 0.7, 0.61, 0.63]
    real_90th = [1.16, 1.25, 1.03, 0.9, 0.87, 0.94, 0.98, 1.03, 1.07, 0.96, 0.92, 0.82, 0.83]
    profiles = []
    for field in simulate_sample(PHASE_SCOPE, heads=40, damaged_fraction=0, seed=0):
        grey = to_grey(field.pixels)
        for head in measure_simulated(PHASE_SCOPE, field).accepted:
            centre = complex(head.x, head.y)
            heading = np.sign(complex(*head.outline[0]) - centre)
            points = centre + heading * head.length_px * (0.5 - from_apex)
            profiles.append(interpolate_at(grey, points) / np.median(grey))
    median = np.median(profiles, 0).round(2)
    assert np.clip(median, real_10th, real_90th).tolist() == median.tolist()
