"""The quality gate for one field, and what kind of optics heads were taken with."""

from functools import reduce

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import BRIGHT, HALO, SHARPNESS
from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection.detector import Detection
from acrosome_app.imaging.resampling import nearest_at

# The limits are tuned: stricter ones warn about usable fields, and looser ones pass poor ones.
SHORTEST_USEFUL_HEAD_PX = 33
"""On a shorter head, the apical ridge covers a pixel or two at most."""
_LEAST_SHARPNESS = {Optics.PHASE: 0.23, Optics.STAINED: 0.2, Optics.FLUORESCENCE: 0.15}
"""Limits on the SHARPNESS feature. A halo steepens an edge, so phase contrast must reach more."""
_FEWEST_GREY_LEVELS = 8  # between a head and the slide; with fewer, rounding hides its texture
_LEAST_HALO = 0.13  # the HALO feature above which heads are taken to be in phase contrast

MOST_CLIPPED_SHARE = 0.05
"""Of the field's pixels. A few glints stay below it, and a clipped slide does not."""
_HEAD_AREA_PER_CLIPPED_AREA = 3  # in fluorescence only heads can clip, and a third of them may
_SAMPLING_STRIDE_PX = 7  # clipping is judged on a sample of the pixels, for speed
_LOWEST_CEILING_IN_BYTES = 250  # a byte image that stays below this has not clipped
_WHITE_IN_BYTES = 253  # JPEG moves clipped pixels by a level or two
# Where a phase-contrast image is brightest, in radii of the head.
_HALO_RADII = np.array([1.08, 1.16, 1.26])
_BRIGHT_HEAD_RADII = np.array([0.6, 0.75, 0.9])
_MOST_CLIPPED_HALO = 0.08
"""Of the way round the heads. The corners of the base may clip in a well-exposed image."""

_FEWEST_IN_A_CROWD = 10  # among fewer objects, a pair or two would decide the share
_MOST_COVER = 0.12  # the share of the field that lies under objects
_MOST_OVERLAPPED_SHARE = 0.3


def field_faults(
    pixels: Array, found: Detection, features: Array, params: DetectionParams
) -> list[Fault]:
    """What is wrong with the field as a photograph. `features` has a row for each object."""
    accepted = found.accepted
    faults = []
    if _is_crowded(found, pixels.shape):
        faults.append(Fault.CROWDED)
    if _is_overexposed(pixels, found, params):
        faults.append(Fault.OVEREXPOSED)
    if not accepted.any():
        return faults
    if np.median(found.shapes.length[accepted]) < SHORTEST_USEFUL_HEAD_PX:
        faults.append(Fault.COARSE)
    elif np.median(features[accepted, SHARPNESS]) < _LEAST_SHARPNESS[params.optics]:
        faults.append(Fault.BLURRED)
    levels = found.metrics.body
    if params.optics is not Optics.FLUORESCENCE:  # the signal is a share of the background
        levels = levels * found.background
    if pixels.dtype.kind != "f" and np.median(levels[accepted]) < _FEWEST_GREY_LEVELS:
        faults.append(Fault.UNDEREXPOSED)
    return faults


def _cover(found: Detection, shape: tuple[int, ...]) -> float:
    areas = np.pi / 4 * found.shapes.length * found.shapes.width
    return float(areas.sum() / (shape[0] * shape[1]))


def _is_crowded(found: Detection, shape: tuple[int, ...]) -> bool:
    objects = len(found.shapes)
    overlapped = found.rejections.count(Rejection.OVERLAP)
    dense = _cover(found, shape) > _MOST_COVER or overlapped > _MOST_OVERLAPPED_SHARE * objects
    return objects >= _FEWEST_IN_A_CROWD and dense


def _is_overexposed(pixels: Array, found: Detection, params: DetectionParams) -> bool:
    if params.optics is Optics.FLUORESCENCE and found.accepted.any():
        return clipped_share(pixels) > _cover(found, pixels.shape) / _HEAD_AREA_PER_CLIPPED_AREA
    if clipped_share(pixels) > MOST_CLIPPED_SHARE:
        return True
    if params.optics is not Optics.PHASE or not found.accepted.any():
        return False
    # A halo is brighter than the slide, so it clips first, and the ridge beside it fades.
    heads = found[np.flatnonzero(found.accepted)]
    centres = heads.shapes.centre[:, None, None]
    reaches = _BRIGHT_HEAD_RADII if params.bright else _HALO_RADII
    points = centres + (heads.outlines[..., None] - centres) * reaches
    brightest = nearest_at(pixels, points).reshape(*points.shape[:2], -1).max(2)
    white = _WHITE_IN_BYTES if pixels.dtype == np.uint8 else pixels.max()
    return bool(np.mean(brightest >= white) > _MOST_CLIPPED_HALO)


def clipped_share(pixels: Array) -> float:
    """The share of pixels at the brightest value. The camera's true ceiling is rarely recorded."""
    sparse = pixels[::_SAMPLING_STRIDE_PX, ::_SAMPLING_STRIDE_PX]
    brightest = reduce(np.maximum, np.moveaxis(sparse, 2, 0)) if sparse.ndim == 3 else sparse
    if pixels.dtype == np.uint8 and brightest.max() < _LOWEST_CEILING_IN_BYTES:
        return 0.0
    return float(np.mean(brightest == brightest.max()))


def apparent_optics(features: Array) -> Optics:
    """Judged from many heads' features: only phase contrast has a halo."""
    if np.median(features[:, HALO]) > _LEAST_HALO:
        return Optics.PHASE
    mostly_bright = features[:, BRIGHT].mean() > 0.5
    return Optics.FLUORESCENCE if mostly_bright else Optics.STAINED
