from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.resampling import sample, to_grey
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.samples import simulate_sample
from tests.support import SCOPE, one_field


def test_a_seed_fixes_the_picture():
    assert np.array_equal(one_field(seed=1).pixels, one_field(seed=1).pixels)
    assert not np.array_equal(one_field(seed=1).pixels, one_field(seed=2).pixels)


def test_a_sample_has_the_heads_and_the_fraction_asked_for():
    fields = simulate_sample(SCOPE, heads=50, damaged_fraction=0.3, seed=0)
    whole = [true for field in fields for true in field.truth if true.visibility != "edge"]
    assert (len(whole), sum(true.cell.damaged for true in whole)) == (50, 15)


def test_100x_phase_contrast_has_the_brightness_measured_on_real_heads():
    scope = Microscope(Optics.PHASE, 200, (700, 700), 1, unevenness=0, debris_per_field=0)
    measured = []
    for seed in range(6):
        field = one_field(replace(scope, noise=0.002), seed)
        grey, cell = to_grey(field.pixels), field.truth[0].cell
        grey /= np.median(grey)
        centre, heading = complex(cell.x, cell.y), np.exp(1j * cell.angle)
        spokes = cell.rim()[5:12] @ [1, 1j] - centre
        profiles = sample(grey, centre + np.outer(spokes, np.linspace(0, 1.6, 80)))
        neck = centre + heading * cell.length_px * (-0.68 + 1j * np.linspace(-0.15, 0.15, 30))
        parts = profiles[:, :25], profiles.min(1), profiles.max(1), sample(grey, neck).min()
        measured.append([np.median(part) for part in parts])
    real = {
        "interior": (0.86, 0.98),
        "rim": (0.68, 0.79),
        "halo": (1.27, 1.46),
        "neck": (0.59, 0.75),
    }
    for value, (name, (low, high)) in zip(np.median(measured, 0), real.items(), strict=True):
        assert value == pytest.approx((low + high) / 2, abs=(high - low) / 2), name
