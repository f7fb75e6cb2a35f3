"""Cut each head out, turn it upright with the acrosome on top, and bring it to one size."""

import io
import math
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection.background import contrast
from acrosome_app.imaging.detection.detector import Detection
from acrosome_app.imaging.detection.ellipses import RAYS, TURNS

# The features of stored models depend on all of these values but the thumbnails'.
HEAD_PX = 48
"""Every head's length in its patch."""
PATCH_SHAPE = (72, 48)
"""Rows and columns, with room around the head for a halo or a loose cap."""
_SMOOTHING_SIGMA_PX = 0.8
"""Smoothing hides where the camera's pixel grid fell, so scores do not follow rotation."""
_SMOOTHING_WINDOW_PX = (5, 5)
_LEAST_STRENGTH_SIGMAS = 0.02  # of the patch's own spread, for a rear that does not stand out

_WINDOW_MARGIN_PX = 4  # room for the bicubic kernel
_OVERSAMPLING = 1.3  # turning does not filter, so the window is first shrunk nearly to size
_REDUCING_GAP = 3  # Pillow first averages whole blocks, which is fast, to within this factor

NETWORK_HEAD_PX = 56
"""In the network's patch, which is not smoothed: the apical ridge is two pixels wide there."""
LEVELS_A_DEVIATION = 24  # bytes then span five standard deviations to each side
_DARKEST_SHARE = 0.03  # of the brightest pixel; below it a logarithm would only enlarge noise

# A thumbnail keeps the camera's own resolution, within limits that keep it legible and small.
THUMBNAIL_SIDE_LENGTHS = 1.6
_SHORTEST_THUMBNAIL_HEAD_PX = 16
_LONGEST_THUMBNAIL_HEAD_PX = 64
_THUMBNAIL_JPEG_QUALITY = 93  # high, since people judge the ridge on it

CENTRE = complex(PATCH_SHAPE[1] - 1, PATCH_SHAPE[0] - 1) / 2
_Y, _X = np.indices(PATCH_SHAPE)
_FROM_CENTRE = 1j * (_X + 1j * _Y - CENTRE)  # the real axis points at the acrosome
_DISTANCE = np.abs(_FROM_CENTRE)
_RAY = np.rint(np.angle(_FROM_CENTRE) / TURNS[1]).astype(int) % RAYS


@dataclass(frozen=True)
class Patches:
    """Upright heads of one size and one contrast."""

    signal: Array
    """(n, 72, 48) float32: 0 on the empty slide, about 1 in the head's strongest part."""
    radii: Array
    """(n, RAYS): the outline's distance from the centre in patch pixels, clockwise from the top."""
    masks: Array
    """(n, 72, 48): True inside the outline."""
    contrast: Array
    """(n,): what `signal` was divided by."""


def cut_patches(grey: Array, found: Detection, params: DetectionParams) -> Patches:
    """A patch for each object in `found`, rejected or not."""
    shapes = found.shapes
    patches = np.empty((len(shapes), *PATCH_SHAPE), np.float32)
    for k, (centre, heading, length) in enumerate(
        zip(shapes.centre.tolist(), shapes.heading.tolist(), shapes.length.tolist(), strict=True)
    ):
        upright = _upright_by_pillow(grey, centre, heading * length / HEAD_PX)
        patches[k] = cv2.GaussianBlur(
            contrast(upright, float(found.background[k]), params),
            _SMOOTHING_WINDOW_PX,
            _SMOOTHING_SIGMA_PX,
            borderType=cv2.BORDER_REFLECT,
        )
    radii = _radii(found)
    masks = radii[:, _RAY] >= _DISTANCE
    strength = _strength(patches, masks)
    signal = patches / strength[:, None, None].astype(np.float32)
    if params.optics is Optics.FLUORESCENCE:
        strength = strength / np.maximum(strength + found.background, 1e-12)
    return Patches(signal, radii, masks, strength)


def network_patch(
    grey: Array, centre: complex, axis: complex, *, bright: bool, margin_px: int = 0
) -> Array:
    """What the convolutional network sees: bytes of `PATCH_SHAPE`, in which the head is dark.

    They are the logarithm of grey in standard scores, so exposure and gamma make no difference.
    `axis` runs from the head's base to its apex.
    """
    shape = PATCH_SHAPE[0] + 2 * margin_px, PATCH_SHAPE[1] + 2 * margin_px
    upright = _upright(grey, complex(centre), complex(axis) / NETWORK_HEAD_PX, shape)
    level = np.log(np.maximum(upright, max(_DARKEST_SHARE * upright.max(), 1e-9)))
    mean, spread = (one.item() for one in cv2.meanStdDev(level))
    gain = LEVELS_A_DEVIATION / max(spread, 1e-6) * (-1 if bright else 1)
    return cv2.addWeighted(level - mean, gain, level, 0, 128, dtype=cv2.CV_8U)


def cut_thumbnails(display: Array, found: Detection) -> list[bytes]:
    """Upright JPEG crops of a byte image, for people to look at."""
    shapes = found.shapes
    pictures = []
    for centre, axis in zip(shapes.centre, shapes.heading * shapes.length, strict=True):
        file = io.BytesIO()
        head_px = float(np.clip(abs(axis), _SHORTEST_THUMBNAIL_HEAD_PX, _LONGEST_THUMBNAIL_HEAD_PX))
        side = round(THUMBNAIL_SIDE_LENGTHS * head_px)
        picture = Image.fromarray(_upright(display, centre, axis / head_px, (side, side)))
        picture.save(file, "JPEG", quality=_THUMBNAIL_JPEG_QUALITY)
        pictures.append(file.getvalue())
    return pictures


def _radii(found: Detection) -> Array:
    """Each outline's distance from its centre on the upright rays, in pixels of the patch."""
    shapes = found.shapes
    local = (found.outlines - shapes.centre[:, None]) / shapes.heading[:, None]
    local = np.take_along_axis(local, np.angle(local).argsort(1), 1) * HEAD_PX
    angles = np.hstack([np.angle(local) + 2 * np.pi * lap for lap in (0, 1)])
    distances = np.tile(abs(local) / shapes.length[:, None], 2)
    radii = [np.interp(TURNS, *one) for one in zip(angles, distances, strict=True)]
    return np.array(radii, np.float32).reshape(-1, RAYS)


def _strength(patches: Array, masks: Array) -> Array:
    """Each rear half's contrast against its surroundings, which damage does not change."""
    half = PATCH_SHAPE[0] // 2
    flat = (len(patches), half * PATCH_SHAPE[1])
    rear, inside = patches[:, half:].reshape(flat), masks[:, half:].reshape(flat)
    heads, area = np.arange(len(rear)), inside.sum(1)
    # The upper quartile inside and the lowest sixth outside pass over a hollow middle and the tail.
    head_level = np.sort(np.where(inside, rear, np.inf))[heads, area * 3 // 4]
    slide_level = np.sort(np.where(inside, np.inf, rear))[heads, (flat[1] - area) // 6]
    least = np.maximum(_LEAST_STRENGTH_SIGMAS * patches.std((1, 2)), 1e-9)
    return np.where(area > 0, np.maximum(head_level - slide_level, least), 1).astype(float)


def _upright(image: Array, centre: complex, up: complex, shape: tuple[int, int]) -> Array:
    """Resample around `centre`; `up` is the step in the image for one pixel up in the result."""
    window, side, matrix = _window(image, centre, up, shape)
    if side < len(window):
        window = cv2.resize(window, (side, side), interpolation=cv2.INTER_AREA)
    matrix[:, 2] += (matrix[:, :2].sum(1) - 1) / 2  # OpenCV counts from a pixel's centre
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(window, matrix, shape[::-1], flags=flags)


def _upright_by_pillow(grey: Array, centre: complex, up: complex) -> Array:
    """Slower, but stored models saw their patches through Pillow's filters."""
    square, side, matrix = _window(grey, centre, up, PATCH_SHAPE)
    window, bicubic = Image.fromarray(np.ascontiguousarray(square)), Image.Resampling.BICUBIC
    if side < len(square):
        window = window.resize((side, side), bicubic, reducing_gap=_REDUCING_GAP)
    affine = Image.Transform.AFFINE
    return np.asarray(window.transform(PATCH_SHAPE[::-1], affine, matrix.ravel().tolist(), bicubic))


def _window(
    image: Array, centre: complex, up: complex, shape: tuple[int, int]
) -> tuple[Array, int, Array]:
    """The square round a head, the side to shrink it to, and the map into it from the result."""
    reach = int(abs(up) * math.hypot(*shape) / 2) + _WINDOW_MARGIN_PX
    top, left = int(centre.imag) - reach, int(centre.real) - reach
    if min(top, left) >= 0 and top + 2 * reach <= len(image) and left + 2 * reach <= image.shape[1]:
        square = image[top : top + 2 * reach, left : left + 2 * reach]
    else:  # the border is repeated outwards
        span = np.arange(2 * reach)
        square = image[
            (top + span).clip(0, len(image) - 1)[:, None], (left + span).clip(0, image.shape[1] - 1)
        ]
    side = min(2 * reach, round(2 * reach * _OVERSAMPLING / abs(up)))
    zoom = side / (2 * reach)
    right, down = 1j * up * zoom, -up * zoom
    middle = (centre - complex(left, top) + 0.5 + 0.5j) * zoom
    columns = np.array([right, down, middle - (right * shape[1] + down * shape[0]) / 2])
    return square, side, np.array([columns.real, columns.imag])
