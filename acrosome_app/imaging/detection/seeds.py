"""Rough places for heads. Seeds are generous: outlining and judging come after."""

from functools import cache

import cv2
import numpy as np
from skimage.morphology import octagon
from skimage.segmentation import watershed

from acrosome_app.domain.arrays import Array
from acrosome_app.imaging.detection.contour_metrics import typical
from acrosome_app.imaging.detection.ellipses import TYPICAL_ASPECT, Ellipses
from acrosome_app.imaging.resampling import rescale, shrink

# The floors are tuned: lower ones find paler heads, and cost time on specks and noise.
_SOLID_LENGTH_PX = 18  # at this head length, the opening removes a tail and spares a head
_OPENING = octagon(3, 1)  # 5 px across
_SOLID_FLOOR_SIGMAS = 3
_SOLID_FLOOR_OF_HIGHEST = 0.02  # for images with next to no noise
_SOLID_FLOOR_OF_TYPICAL = 0.22
_SOLID_SMOOTHING_PX = 5  # about half a head's width, which leaves a head few peaks
_SOLID_PEAK_REACH_PX = 3  # less than the distance between two heads that lie side by side
_MOST_WEIGHT_OF_PEAK = 0.6  # so that a dark base does not drag the centre towards it

_RING_LENGTH_PX = 14  # coarse, because each heading costs a wide filter
_RING_FLOOR_SIGMAS = 4
_RING_FLOOR_OF_HIGHEST = 0.15
_RING_PEAK_REACH_PX = 2
_RING_EDGE_WIDTH_PX2 = 1.6  # twice a Gaussian's variance: it weighs a pixel to each side of the rim
_HEADINGS = np.exp(1j * np.pi * np.arange(8) / 8)

_MOST_SEEDS = 3000  # bounds the time that a noisy picture can take

_NOISE_STRIDE_PX = 3
_QUIET_QUANTILE = 0.3  # low enough to lie on empty slide in a crowded field
_QUIET_QUANTILE_SIGMAS = 0.385  # that quantile of the absolute value of a standard normal variable


def solid_seeds(signal: Array, length_px: float) -> Ellipses:
    """Drop the tails, threshold, and split touching heads by watershed."""
    coarse = shrink(signal, length_px / _SOLID_LENGTH_PX)
    bodies = _without_tails(coarse)
    floor = max(_SOLID_FLOOR_SIGMAS * _spread(coarse), _SOLID_FLOOR_OF_HIGHEST * bodies.max())
    del coarse  # to make room, in a very large image
    relief = cv2.blur(bodies, (_SOLID_SMOOTHING_PX,) * 2, borderType=cv2.BORDER_REFLECT)
    rows, columns = _peaks(relief, floor, reach=_SOLID_PEAK_REACH_PX)
    heights = relief[rows, columns]
    floor = max(floor, _SOLID_FLOOR_OF_TYPICAL * typical(heights))
    rows, columns = rows[heights > floor], columns[heights > floor]
    matter = bodies > floor
    matter[rows, columns] = True
    y, x, owner = basins(relief, matter, rows, columns)

    points = rescale(x + 1j * y, bodies.shape, signal.shape)
    ceiling = _MOST_WEIGHT_OF_PEAK * relief[rows, columns][owner]
    weight = np.minimum(np.maximum(bodies[y, x], floor), ceiling)

    def mean(values: Array) -> Array:
        real = np.bincount(owner, weight * values.real)
        imaginary = np.bincount(owner, weight * values.imag)
        return (real + 1j * imaginary) / np.bincount(owner, weight)

    centre = mean(points)
    heading = np.exp(0.5j * np.angle(mean((points - centre[owner]) ** 2)))
    return Ellipses.typical(centre, heading, length_px)


def basins(relief: Array, mask: Array, rows: Array, columns: Array) -> tuple[Array, Array, Array]:
    """Row, column and peak of each pixel of the mask that drains to one of these peaks."""
    # The watershed pays for every pixel, so each run of empty rows or columns is cut down to one.
    ys, xs = (np.flatnonzero(used | np.roll(used, 1)) for used in (mask.any(1), mask.any(0)))
    markers = np.zeros((len(ys), len(xs)), np.int32)
    markers[ys.searchsorted(rows), xs.searchsorted(columns)] = 1 + np.arange(len(rows))
    labels = watershed(-relief[ys].take(xs, 1), markers, mask=mask[ys].take(xs, 1))
    y, x = divmod(np.flatnonzero(labels > 0), len(xs))
    return ys[y], xs[x], labels[y, x] - 1


def ring_seeds(signal: Array, length_px: float) -> Ellipses:
    """Places where a head-sized ellipse is dark inside its rim and bright outside it.

    At 100x a phase-contrast head is a thin broken ring that no threshold closes.
    """
    coarse = shrink(signal, length_px / _RING_LENGTH_PX)
    votes = np.empty((len(_HEADINGS), *coarse.shape), np.float32)  # a stack would hold them twice
    for vote, ring in zip(votes, _rings(), strict=True):
        vote[:] = cv2.filter2D(coarse, -1, ring, borderType=cv2.BORDER_CONSTANT)
    best = votes.max(0)
    floor = max(_RING_FLOOR_SIGMAS * _spread(votes[0]), _RING_FLOOR_OF_HIGHEST * best.max())
    rows, columns = _peaks(best, floor, reach=_RING_PEAK_REACH_PX)
    centre = rescale(columns + 1j * rows, coarse.shape, signal.shape)
    return Ellipses.typical(centre, _HEADINGS[votes[:, rows, columns].argmax(0)], length_px)


@cache
def _rings() -> Array:
    """For each heading, a filter that takes a rim's outside from its inside."""
    steps = np.arange(1 - _RING_LENGTH_PX, _RING_LENGTH_PX)
    local = (steps + 1j * steps[:, None]) / _HEADINGS[:, None, None]
    radius = 2 * np.hypot(local.real, local.imag / TYPICAL_ASPECT) / _RING_LENGTH_PX
    outside_px = np.abs(local) * (1 - 1 / np.maximum(radius, 1e-6))
    edge = np.where(radius > 0, -outside_px * np.exp(-(outside_px**2) / _RING_EDGE_WIDTH_PX2), 0)
    inner, outer = np.maximum(edge, 0), np.maximum(-edge, 0)
    rings = inner / inner.sum((1, 2), keepdims=True) - outer / outer.sum((1, 2), keepdims=True)
    return rings.astype(np.float32)


def _without_tails(coarse: Array) -> Array:
    """A grey opening. The border is repeated outwards, so that a head on it keeps its bulk."""
    margin = len(_OPENING) // 2
    opened = cv2.morphologyEx(np.pad(coarse, margin, mode="edge"), cv2.MORPH_OPEN, _OPENING)
    return opened[margin:-margin, margin:-margin]


def _peaks(image: Array, floor: float, *, reach: int) -> tuple[Array, Array]:
    """Rows and columns of the local maxima above `floor`, highest first. A plateau gives one."""
    square = np.ones((2 * reach + 1,) * 2, np.uint8)
    earlier = square.copy()
    earlier.flat[square.size // 2 :] = 0
    highest = (image == cv2.dilate(image, square)) & (image > cv2.dilate(image, earlier))
    rows, columns = divmod(np.flatnonzero(highest & (image > max(floor, 1e-9))), image.shape[1])
    order = np.argsort(-image[rows, columns])[:_MOST_SEEDS]
    return rows[order], columns[order]


def _spread(image: Array) -> float:
    """The standard deviation of the empty slide, from its quietest third."""
    sparse = image[::_NOISE_STRIDE_PX, ::_NOISE_STRIDE_PX]
    return float(np.quantile(abs(sparse), _QUIET_QUANTILE) / _QUIET_QUANTILE_SIGMAS)
