"""The quality gate for one field, and what kind of optics heads were taken with."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import BRIGHT, HALO, SHARPNESS
from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.optics import Look, Optics
from acrosome_app.imaging.detection import Detection

SHORTEST_USEFUL_HEAD_PX = 33
_LEAST_SHARPNESS = {Optics.PHASE: 0.23, Optics.STAINED: 0.2, Optics.FLUORESCENCE: 0.15}
_FEWEST_GREY_LEVELS = 8
_LEAST_HALO = 0.13


def field_faults(pixels: Array, found: Detection, features: Array, look: Look) -> list[Fault]:
    """`features` has a row for each object in `found`."""
    accepted = found.accepted
    if not accepted.any():
        return [Fault.OVEREXPOSED] if clipped_share(pixels) > 0.05 else []
    shapes = found.shapes
    cover = float(np.pi / 4 * (shapes.length * shapes.width).sum() / np.prod(pixels.shape[:2]))
    dark_field = look.optics is Optics.FLUORESCENCE
    levels = found.evidence.body * (1 if dark_field else found.background)
    coarse = np.median(shapes.length[accepted]) < SHORTEST_USEFUL_HEAD_PX
    overlapped = found.rejections.count(Rejection.OVERLAP)
    checks = {
        Fault.COARSE: coarse,
        Fault.BLURRED: not coarse
        and np.median(features[accepted, SHARPNESS]) < _LEAST_SHARPNESS[look.optics],
        Fault.OVEREXPOSED: clipped_share(pixels) > (cover / 3 if dark_field else 0.05),
        Fault.UNDEREXPOSED: pixels.dtype.kind != "f"
        and np.median(levels[accepted]) < _FEWEST_GREY_LEVELS,
        Fault.CROWDED: len(shapes) >= 10 and (cover > 0.12 or overlapped > 0.3 * len(shapes)),
    }
    return [fault for fault, failed in checks.items() if failed]


def clipped_share(pixels: Array) -> float:
    """The share of pixels at the brightest value. The camera's true ceiling is rarely recorded."""
    sparse = pixels[::7, ::7]
    brightest = sparse.max(2) if sparse.ndim == 3 else sparse
    if pixels.dtype == np.uint8 and brightest.max() < 250:
        return 0.0
    return float(np.mean(brightest == brightest.max()))


def apparent_optics(features: Array) -> Optics:
    """Judged from many heads' features: only phase contrast has a halo."""
    if np.median(features[:, HALO]) > _LEAST_HALO:
        return Optics.PHASE
    return Optics.FLUORESCENCE if features[:, BRIGHT].mean() > 0.5 else Optics.STAINED
