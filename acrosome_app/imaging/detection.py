"""Find the heads of one field: flatten, seed, outline, judge."""

from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.optics import Look, Optics
from acrosome_app.imaging import outlines as tracing
from acrosome_app.imaging.background import flatten
from acrosome_app.imaging.ellipses import Ellipses
from acrosome_app.imaging.evidence import Evidence, edge_strength, typical, weigh
from acrosome_app.imaging.judging import judge
from acrosome_app.imaging.resampling import rescale, sample
from acrosome_app.imaging.seeds import ring_seeds, solid_seeds


@dataclass(frozen=True)
class Detection:
    """The objects of a field, in its own pixels. Each shape's heading points at the acrosome."""

    outlines: Array
    shapes: Ellipses
    evidence: Evidence
    rejections: tuple[Rejection | None, ...]
    background: Array
    """The grey level of the empty slide at each object."""
    clutter: float
    """The median size of the signal: near zero when most of the picture is empty slide."""

    @property
    def accepted(self) -> Array:
        return np.array([reason is None for reason in self.rejections], bool)

    @property
    def cluttered(self) -> bool:
        """Too busy to be a slide: its "heads" hardly stand out from the rest of the picture."""
        heads = self.evidence[self.accepted]
        return bool(len(heads.body)) and bool(
            self.clutter > 0.15 * np.median(heads.body)
            or (len(heads.body) > 2 and np.median(heads.surroundings) > 0.3)
        )


def detect(grey: Array, look: Look) -> Detection:
    """Outline and judge every head-like object in a (height, width) float32 image."""
    flat = flatten(grey, look)
    signal = flat.signal
    seeds = solid_seeds(signal, flat.length_px)
    if look.optics is Optics.PHASE:
        seeds = Ellipses.joined(seeds, ring_seeds(signal, flat.length_px))
    outlines = tracing.search(signal, seeds, look.optics)
    for _ in range(2):
        step, support = edge_strength(outlines)
        promising = (support > 0.68) & (step > 0.1 * typical(step))
        outlines = tracing.refine(signal, outlines[promising], look.optics)
    shapes = Ellipses.fitted(outlines.points)
    evidence = weigh(signal, outlines, shapes)
    keep, rejections = judge(outlines.points, shapes, evidence, flat, look.optics)

    points = rescale(outlines.points[keep], signal.shape, grey.shape)
    centres = rescale(shapes.centre[keep], signal.shape, flat.background.shape)
    return Detection(
        points,
        facing_forward(points, shapes[keep], evidence[keep]),
        evidence[keep],
        rejections,
        sample(flat.background, centres),
        float(np.median(np.abs(signal[::4, ::4]))),
    )


def facing_forward(points: Array, shapes: Ellipses, evidence: Evidence) -> Ellipses:
    """Ellipses fitted to `points` and turned away from the tail that `evidence` saw."""
    fitted = Ellipses.fitted(points)
    flipped = ((fitted.heading / shapes.heading).real < 0) ^ evidence.backwards
    return replace(fitted, heading=np.where(flipped, -fitted.heading, fitted.heading))
