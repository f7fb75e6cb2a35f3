"""Outline the one head of a crop. No crop is refused: dropping hard ones would bias a model."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import Look, Optics
from acrosome_app.imaging import outlines as tracing
from acrosome_app.imaging.background import contrast
from acrosome_app.imaging.detection import Detection, facing_forward
from acrosome_app.imaging.ellipses import Ellipses
from acrosome_app.imaging.evidence import edge_strength, weigh
from acrosome_app.imaging.resampling import rescale, shrink

_WORKING_SIDE_PX = 128
_LENGTH_SHARES = (0.3, 0.48, 0.75)
_HEADINGS = np.exp(1j * np.pi * np.arange(4) / 4)
_FINALISTS = 4


def detect_in_crop(
    grey: Array, optics: Optics, *, length_px: float | None = None, bright: bool | None = None
) -> tuple[Detection, Look]:
    """The best outline around the centre, or an ellipse there when no edge can be followed.

    Unless `bright` says which, phase-contrast heads are tried both as dark and as bright.
    """
    small = shrink(grey, max(grey.shape) / _WORKING_SIDE_PX)
    zoom = grey.shape[1] / small.shape[1]
    frame = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    # Black corners are left by turning a crop, and black sides by cutting it at a field's edge.
    blank = (small == 0) & (optics is not Optics.FLUORESCENCE)
    lit = frame[frame > 0]
    background = float(np.median(lit if blank.any() and len(lit) else frame))
    background = background if optics is Optics.FLUORESCENCE else max(background, 1e-6)
    middle = complex(small.shape[1] - 1, small.shape[0] - 1) / 2
    lengths = [length_px / zoom] if length_px else np.multiply(_LENGTH_SHARES, max(small.shape))
    headings, sizes = (grid.ravel() for grid in np.meshgrid(_HEADINGS, lengths))
    seeds = Ellipses.typical(np.full(len(sizes), middle), headings, sizes)

    candidates = []
    for polarity in optics.polarities if bright is None else (bright,):
        signal = np.where(blank, 0, contrast(small, background, Look(optics, 0, polarity)))
        outlines = tracing.search(signal, seeds, optics)
        outlines = outlines[np.argsort(-_merit(outlines, middle))[:_FINALISTS]]
        for _ in range(2):
            outlines = tracing.refine(signal, outlines, optics)
        merits = _merit(outlines, middle)
        winner = outlines[merits.argmax(0, keepdims=True)]
        candidates.append((merits.max(), polarity, signal, winner))
    merit, polarity, signal, best = max(candidates, key=lambda candidate: candidate[0])
    if merit <= 0:
        centred = Ellipses.typical(np.array([middle]), np.array([-1j]), float(np.median(sizes)))
        best = tracing.Outlines(middle + centred.spokes(), best.inside, best.outside)

    shapes = Ellipses.fitted(best.points)
    evidence = weigh(signal, best, shapes)
    points = rescale(best.points, small.shape, grey.shape)
    shapes = facing_forward(points, shapes, evidence)
    found = Detection(points, shapes, evidence, (None,), np.array([background]), 0.0)
    return found, Look(optics, float(shapes.length[0]), polarity)


def _merit(outlines: tracing.Outlines, middle: complex) -> Array:
    """Strong, unbroken, head-shaped, large and centred. Zero for what cannot be the head."""
    shapes = Ellipses.fitted(outlines.points)
    step, support = edge_strength(outlines)
    rim = np.median(outlines.inside, 1)
    off_centre = shapes.radius_of(np.full((len(shapes), 1), middle))[:, 0]
    form = np.exp(-(np.log(shapes.length / shapes.width / 1.8) ** 2) - off_centre**2)
    merit = np.clip(3 * rim, 0.1 * step, step) * support**3 * form * np.sqrt(shapes.length)
    return np.where((off_centre < 1) & (support > 0.5), merit, 0)
