"""Outline the one head of a crop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection import outlines as tracing
from acrosome_app.imaging.detection.background import contrast, frame_pixels
from acrosome_app.imaging.detection.contour_metrics import contour_metrics, edge_strength
from acrosome_app.imaging.detection.detector import Detection
from acrosome_app.imaging.detection.ellipses import Ellipses
from acrosome_app.imaging.detection.off_centre import head_anywhere, likeness
from acrosome_app.imaging.detection.orientation import facing_forward
from acrosome_app.imaging.detection.sperm_check import TAIL_SEEN
from acrosome_app.imaging.resampling import rescale, shrink

# The search around the centre.
_WORKING_SIDE_PX = 128  # larger crops are shrunk to this, for speed
_LENGTH_SHARES = (0.3, 0.48, 0.75)
"""The head lengths that are tried, as shares of the crop. Their searches overlap."""
_HEADINGS = np.exp(1j * np.pi * np.arange(4) / 4)
_FINALISTS = 4  # only the best first outlines are worth the time that refining takes

# How outlines around the centre are ranked. These are tuned values.
_USUAL_SLENDERNESS = 1.8  # length over width
_RIM_WEIGHT = 3  # an edge counts in full once a third of its step lies above the background
_LEAST_EDGE_CREDIT = 0.1  # the share of its step that an edge with no matter inside still earns
_SUPPORT_POWER = 3  # lets an unbroken outline beat a stronger but broken one
_LEAST_RANKED_SUPPORT = 0.5  # most of an outline must lie on an edge

_RIVAL_MARGIN = 4
"""A crop is usually centred, so an outline elsewhere must be this much more like a head."""
_MIDDLE_SHARE = 0.25  # of the crop's side; a head with its tail in the crop lies further out
_WHOLE_OVER_PART = 1.25  # in length; two outlines of one head differ by less

# Limits on `ContourMetrics` that about 99 in 100 real head crops keep, blurred ones too.
_LEAST_BODY = 0.05
_EMPTY_BODY = 0.02
_MOST_SURROUNDINGS = 0.5
_UNBROKEN_SUPPORT = 0.9
_SOFTEST_CORE = 2.2
_LEAST_SUPPORT = 0.7
_MOST_IRREGULARITY = 0.07
_LEAST_SLENDERNESS = 1.15
_MOST_SLENDERNESS = 2.8


def detect_in_crop(
    grey: Array, optics: Optics, *, length_px: float | None = None, bright: bool | None = None
) -> tuple[Detection, DetectionParams]:
    """The one head of a crop, wherever it lies. It is rejected if it is plainly not a head.

    Phase-contrast heads may be dark or bright. `bright` says which to try first.
    """
    polarities = optics.polarities if bright is None else (bright,)
    found, params = _centred(grey, optics, length_px, polarities)
    if not _is_plainly_a_head(found, optics, grey.shape):
        rival = head_anywhere(grey, optics, length_px, polarities)
        if rival and _beats(rival[0], found, grey.shape):
            found, params = rival
        # A head beyond the focus is bright, with a dark fringe or vacuole that passes for one.
        if untried := [one for one in optics.polarities if one not in polarities]:
            inverse, its_params = _centred(grey, optics, length_px, untried)
            if _is_plainly_a_head(inverse, optics, grey.shape) and _is_the_whole(inverse, found):
                found, params = inverse, its_params
    return replace(found, rejections=(_rejection(found, optics),)), params


def _beats(rival: Detection, centred: Detection, shape: tuple[int, ...]) -> bool:
    """A smaller one near the middle, inside the centred outline, is only its strongest part."""
    centre = rival.shapes.centre
    near = abs(centre[0] - complex(shape[1], shape[0]) / 2) < _MIDDLE_SHARE * max(shape)
    smaller = rival.shapes.length[0] < centred.shapes.length[0]
    if near and smaller and centred.shapes.radius_of(centre[None])[0, 0] < 1:
        return False
    return _likeness(rival) > _RIVAL_MARGIN * _likeness(centred)


def _is_the_whole(whole: Detection, part: Detection) -> bool:
    is_larger = bool(whole.shapes.length[0] > _WHOLE_OVER_PART * part.shapes.length[0])
    return is_larger and _likeness(whole) > _likeness(part)


def _likeness(found: Detection) -> float:
    return float(likeness(found.shapes, found.metrics)[0])


def _is_plainly_a_head(found: Detection, optics: Optics, shape: tuple[int, ...]) -> bool:
    """False for a small outline, and for one on empty slide, on a halo or on a stretch of tail."""
    metrics = found.metrics
    small = found.shapes.length[0] <= _LENGTH_SHARES[0] * max(shape)
    faint = optics is not Optics.FLUORESCENCE and metrics.body[0] < _LEAST_BODY
    hemmed_in = metrics.surroundings[0] > _MOST_SURROUNDINGS
    broken = metrics.support[0] < _UNBROKEN_SUPPORT
    too_slender = found.shapes.slenderness[0] > _MOST_SLENDERNESS
    return not (small or faint or hemmed_in or broken or too_slender)


def _centred(
    grey: Array, optics: Optics, length_px: float | None, polarities: Sequence[bool]
) -> tuple[Detection, DetectionParams]:
    """The best outline around the centre, or an ellipse there when no edge can be followed."""
    small = shrink(grey, max(grey.shape) / _WORKING_SIDE_PX)
    zoom = grey.shape[1] / small.shape[1]
    frame = frame_pixels(small)
    # Black corners are left by turning a crop, and black sides by cutting it at a field's edge.
    blank = (small == 0) & (optics is not Optics.FLUORESCENCE)
    lit = frame[frame > 0]
    background = float(np.median(lit if blank.any() and len(lit) else frame))
    if optics is not Optics.FLUORESCENCE:
        background = max(background, 1e-6)
    middle = complex(small.shape[1] - 1, small.shape[0] - 1) / 2
    lengths = [length_px / zoom] if length_px else np.multiply(_LENGTH_SHARES, max(small.shape))
    headings, sizes = (grid.ravel() for grid in np.meshgrid(_HEADINGS, lengths))
    seeds = Ellipses.typical(np.full(len(sizes), middle), headings, sizes)

    candidates = []
    for polarity in polarities:
        signal = np.where(
            blank, 0, contrast(small, background, DetectionParams(optics, 0, polarity))
        )
        outlines = tracing.search(signal, seeds, optics)
        outlines = outlines[np.argsort(-_merit(outlines, middle))[:_FINALISTS]]
        for _ in range(tracing.REFINEMENTS):
            outlines = tracing.refine(signal, outlines, optics)
        merits = _merit(outlines, middle)
        winner = outlines[merits.argmax(0, keepdims=True)]
        candidates.append((merits.max(), polarity, signal, winner))
    merit, polarity, signal, best = max(candidates, key=lambda candidate: candidate[0])
    if merit <= 0:
        centred = Ellipses.typical(np.array([middle]), np.array([-1j]), float(np.median(sizes)))
        best = tracing.Outlines(middle + centred.spokes(), best.inside, best.outside)

    shapes = Ellipses.fitted(best.points)
    metrics = contour_metrics(signal, best, shapes)
    forward = facing_forward(signal, best.points, shapes, metrics, optics)
    points = rescale(best.points, small.shape, grey.shape)
    shapes = Ellipses.fitted(points).facing(forward.heading)
    found = Detection(points, shapes, metrics, (None,), np.array([background]), 0.0)
    return found, DetectionParams(optics, float(shapes.length[0]), polarity)


def _rejection(found: Detection, optics: Optics) -> Rejection | None:
    """Only what has no tail is doubted, since many crops are too blurred for anything stricter."""
    metrics = found.metrics
    if optics is not Optics.FLUORESCENCE and metrics.body[0] < _EMPTY_BODY:
        return Rejection.FAINT
    if metrics.tail[0] > TAIL_SEEN:
        return None
    if metrics.core[0] > _SOFTEST_CORE or metrics.support[0] < _LEAST_SUPPORT:
        return Rejection.FAINT
    oval = _LEAST_SLENDERNESS < found.shapes.slenderness[0] < _MOST_SLENDERNESS
    if not oval or metrics.irregularity[0] > _MOST_IRREGULARITY:
        return Rejection.SHAPE
    return None


def _merit(outlines: tracing.Outlines, middle: complex) -> Array:
    """Highest for a strong, unbroken, large oval at the centre, and zero for what is no head."""
    shapes = Ellipses.fitted(outlines.points)
    step, support = edge_strength(outlines)
    rim = np.median(outlines.inside, 1)
    off_centre = shapes.radius_of(np.full((len(shapes), 1), middle))[:, 0]
    form = np.exp(-(np.log(shapes.slenderness / _USUAL_SLENDERNESS) ** 2) - off_centre**2)
    edge = np.clip(_RIM_WEIGHT * rim, _LEAST_EDGE_CREDIT * step, step)
    merit = edge * support**_SUPPORT_POWER * form * np.sqrt(shapes.length)
    return np.where((off_centre < 1) & (support > _LEAST_RANKED_SUPPORT), merit, 0)
