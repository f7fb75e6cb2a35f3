import numpy as np
import pytest

from acrosome_app.domain.optics import Optics
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.storage.library import Library
from tests.shortcuts import once
from tests.support import SCOPE, field_of, one_field

CHANGES = {
    "rotation": (np.rot90, lambda x, y: (y, 599 - x), 0.04),
    "mirroring": (np.fliplr, lambda x, y: (599 - x, y), 0.04),
    "exposure": (lambda pixels: pixels * np.float32(0.4), lambda x, y: (x, y), 0.001),
    "bit depth": (lambda pixels: pixels.astype(np.uint16) * 16, lambda x, y: (x, y), 0.001),
}


@pytest.mark.parametrize("scope", [SCOPE, Microscope(Optics.PHASE, 62, (600, 450), 8)])
@pytest.mark.parametrize("name", CHANGES)
def test_scores_do_not_follow(name, scope, home):
    change, move, tolerance = CHANGES[name]
    model, pairs = Library(home).load(f"boar-{scope.optics}").model, []
    for seed in range(3):
        pixels = once(one_field, scope, seed).pixels
        before = once(field_of, pixels, scope.optics)
        after = field_of(change(pixels), scope.optics)
        for head in before.accepted:
            if (place := after.place_of(*move(head.x, head.y))) is not None:
                pairs.append((head, after.heads[place]))
    first, second = (
        model.score(model.features_of(side))[..., 0].mean(1) for side in zip(*pairs, strict=True)
    )
    assert len(pairs) >= 20
    assert np.ptp(first) > 0.9
    assert np.median(abs(first - second)) < tolerance
    assert abs(np.mean(first - second)) < tolerance
