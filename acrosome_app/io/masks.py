"""Tell a mask of outlined objects from a photograph, whatever its colours and its compression."""

import cv2
import numpy as np

from acrosome_app.domain.arrays import Array

_SAMPLES_PER_SIDE = 60
_LEAST_GROUND_SHARE = 0.4
"""Of the pixels, which must have exactly one colour. In a photograph only clipping does that."""
_LARGEST_SIDE_PX = 2000  # the middle of a larger picture is enough
_RIPPLE_WINDOW = np.ones((33, 33), np.uint8)  # JPEG's ripples reach 16 pixels from an edge
_HIGHEST_RIPPLE = 0.3  # of the object that causes it
_RIM_WINDOW = np.ones((5, 5), np.uint8)
_LEAST_ABRUPTNESS = 0.7
"""The share of an edge's height that one pixel's step takes. A lens spreads it over several."""
_MOST_UNEVENNESS = 0.04
"""Inside an object, over its contrast. A head that was cut out of a photograph has more."""
_LARGE_OBJECT_SHARE, _MOST_UNEVENNESS_IF_LARGE = 0.03, 0.002
"""So large an object may be a photograph inside a margin, and empty slide is nearly even."""
_LEAST_DRAWN_SHARE = 0.6
"""Of the objects. Labels that touch look uneven, and a scale bar looks drawn."""


def is_mask(pixels: Array) -> bool:
    """Objects of one flat colour each, with abrupt edges, on a flat ground."""
    layers = np.atleast_3d(pixels)
    step = max(1, min(layers.shape[:2]) // _SAMPLES_PER_SIDE)
    sparse = layers[::step, ::step].reshape(-1, layers.shape[2])
    ground = np.sort(sparse, axis=0, kind="stable")[len(sparse) // 2]  # a radix sort, for bytes
    if np.mean((sparse == ground).all(1)) < _LEAST_GROUND_SHARE:
        return False
    top, left = (max(0, (side - _LARGEST_SIDE_PX) // 2) for side in layers.shape[:2])
    middle = layers[top : top + _LARGEST_SIDE_PX, left : left + _LARGEST_SIDE_PX]
    drawn = _drawn_objects(_contrast(middle, ground))
    return len(drawn) > 0 and bool(drawn.mean() > _LEAST_DRAWN_SHARE)


def _contrast(layers: Array, ground: Array) -> Array:
    """In luminance, which JPEG keeps sharp while it smears the colours."""
    away = layers.astype(np.float32) - ground.astype(np.float32)
    return abs(cv2.cvtColor(away, cv2.COLOR_RGB2GRAY) if len(ground) == 3 else away[..., 0])


def _drawn_objects(contrast: Array) -> Array:
    """For each object, whether it is both even and abrupt."""
    objects = contrast > _HIGHEST_RIPPLE * cv2.dilate(contrast, _RIPPLE_WINDOW)
    cores = cv2.erode(objects.astype(np.uint8), _RIM_WINDOW)
    inside = cores > 0
    owners = cv2.connectedComponents(cores)[1][inside].astype(int) - 1
    areas = np.bincount(owners)

    def mean(values: Array) -> Array:
        return np.bincount(owners, values) / areas

    levels = mean(contrast[inside])
    unevenness = mean(abs(contrast[inside] / levels[owners] - 1))
    large = areas > _LARGE_OBJECT_SHARE * contrast.size
    steps = np.maximum(
        *(abs(np.diff(contrast, axis=axis, prepend=contrast.take([0], axis))) for axis in (0, 1))
    )
    steepest = np.zeros(len(areas), np.float32)
    np.maximum.at(steepest, owners, cv2.dilate(steps, _RIM_WINDOW, iterations=2)[inside])
    even = unevenness < np.where(large, _MOST_UNEVENNESS_IF_LARGE, _MOST_UNEVENNESS)
    return even & (steepest > _LEAST_ABRUPTNESS * levels)
