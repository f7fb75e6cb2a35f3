"""Find the heads of one field: flatten, seed, outline, judge."""

from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection import outlines as tracing
from acrosome_app.imaging.detection.background import Flattened, flatten
from acrosome_app.imaging.detection.clumps import busyness
from acrosome_app.imaging.detection.contour_metrics import (
    ContourMetrics,
    Measured,
    edge_strength,
    typical,
)
from acrosome_app.imaging.detection.ellipses import Ellipses
from acrosome_app.imaging.detection.missed_heads import (
    around,
    clear_of,
    missed_heads,
    typical_fullness,
)
from acrosome_app.imaging.detection.orientation import facing_forward
from acrosome_app.imaging.detection.rejection import reasons_for_missed, reject
from acrosome_app.imaging.detection.seeds import ring_seeds, solid_seeds
from acrosome_app.imaging.resampling import interpolate_at, rescale

# Outlines below these tuned limits are dropped before refining. They are looser than those of
# `rejection`, and save the time that hopeless seeds would take.
_LEAST_PROMISING_SUPPORT = 0.68
_LEAST_PROMISING_STEP_SHARE = 0.1  # of the field's typical step

# Clutter compares samples that lie 4/12 of a head apart along each axis.
_CLUTTER_SAMPLES_PER_HEAD = 12
_CLUTTER_LAG_SAMPLES = 4
_ENOUGH_CLUTTER_ROWS = 80  # with as many columns, they place the median to about 2%
_HALO_REACH = 2.0
"""In radii of the head."""


@dataclass(frozen=True)
class Detection:
    """The objects of a field, in its own pixels. Each shape's heading points at the acrosome."""

    outlines: Array
    """(objects, RAYS) complex points."""
    shapes: Ellipses
    metrics: ContourMetrics
    rejections: tuple[Rejection | None, ...]
    """None for each accepted head."""
    background: Array
    """The grey level of the empty slide at each object."""
    clutter: float
    """How much the signal varies in a typical place: near zero when most of it is empty slide."""

    def __getitem__(self, rows: Array) -> "Detection":
        return Detection(
            self.outlines[rows],
            self.shapes[rows],
            self.metrics[rows],
            tuple(self.rejections[row] for row in rows),
            self.background[rows],
            self.clutter,
        )

    def rejected(self, reason: Rejection) -> "Detection":
        """A copy in which every accepted head is rejected for this reason."""
        return replace(self, rejections=tuple(own or reason for own in self.rejections))

    @property
    def accepted(self) -> Array:
        """A boolean mask over the objects."""
        return np.array([reason is None for reason in self.rejections], bool)


def detect(grey: Array, params: DetectionParams) -> Detection:
    """Outline and judge every head-like object in a grey float32 image."""
    optics = params.optics
    flat = flatten(grey, params)
    signal = flat.signal
    seeds = solid_seeds(signal, flat.length_px)
    if optics is Optics.PHASE:
        seeds = Ellipses.joined(seeds, ring_seeds(signal, flat.length_px))
    return detection_of(*_with_missed(flat, seeds, optics), flat, grey.shape, optics)


def detection_of(
    measured: Measured,
    rejections: tuple[Rejection | None, ...],
    flat: Flattened,
    shape: tuple[int, ...],
    optics: Optics,
) -> Detection:
    """Outlines on a flattened signal, facing forward and in the pixels of an image of `shape`."""
    signal = flat.signal
    outlines, shapes, metrics = measured.outlines, measured.shapes, measured.metrics
    forward = facing_forward(signal, outlines.points, shapes, metrics, optics)
    points = rescale(outlines.points, signal.shape, shape)
    return Detection(
        points,
        Ellipses.fitted(points).facing(forward.heading),
        metrics,
        rejections,
        interpolate_at(
            flat.background, rescale(shapes.centre, signal.shape, flat.background.shape)
        ),
        _clutter(flat, shapes[np.array([reason is None for reason in rejections], bool)]),
    )


def _clutter(flat: Flattened, heads: Ellipses) -> float:
    """From differences a third of a head apart, which uneven light and wide halos hardly touch."""
    step = max(1, round(flat.length_px / _CLUTTER_SAMPLES_PER_HEAD))
    sparse = flat.signal[::step, ::step]
    lag = _CLUTTER_LAG_SAMPLES
    stride = max(1, min(sparse.shape) // _ENOUGH_CLUTTER_ROWS)
    here, there = np.s_[lag::stride, lag::stride], np.s_[:-lag:stride, :-lag:stride]
    differences = sparse[here] - sparse[there]
    if len(heads) == 1:  # in a close-up of one cell, its own halo fills much of the picture
        rows, columns = step * np.indices(sparse.shape)
        beyond_halo = heads.radius_of((columns + 1j * rows).reshape(1, -1)) > _HALO_REACH
        away = beyond_halo.reshape(sparse.shape)
        if (both_away := away[here] & away[there]).any():
            differences = differences[both_away]
    return float(np.median(abs(differences)) / np.sqrt(2)) if differences.size else 0.0


def _with_missed(
    flat: Flattened, seeds: Ellipses, optics: Optics
) -> tuple[Measured, tuple[Rejection | None, ...]]:
    """Judged outlines. A missed head is tried again, and failing that is listed as rejected."""
    signal = flat.signal
    traced = _traced(signal, seeds, optics)
    # Debris takes up no dye, so in fluorescence there are no clumps to look for.
    edges = None if optics is Optics.FLUORESCENCE else busyness(signal, flat.length_px)
    kept, rejections = reject(traced, flat, edges, optics)
    heads = kept.shapes[np.array([reason is None for reason in rejections], bool)]
    if not len(heads):
        return kept, rejections
    fullness = typical_fullness(signal, heads)
    missed = missed_heads(signal, around(clear_of(seeds, heads)), heads, fullness)
    if not len(missed):
        return kept, rejections
    nearby = around(missed)
    kept, rejections = reject(traced + _traced(signal, nearby, optics), flat, edges, optics)
    missed = missed_heads(signal, nearby, kept.shapes, fullness)
    if not len(missed):
        return kept, rejections
    unoutlined = tracing.untraced(signal, missed)
    reasons = reasons_for_missed(unoutlined, kept.shapes, flat)
    return kept + Measured.on(signal, unoutlined), rejections + reasons


def _traced(signal: Array, seeds: Ellipses, optics: Optics) -> Measured:
    outlines = tracing.search(signal, seeds, optics)
    for _ in range(tracing.REFINEMENTS):
        step, support = edge_strength(outlines)
        promising = support > _LEAST_PROMISING_SUPPORT
        promising &= step > _LEAST_PROMISING_STEP_SHARE * typical(step)
        outlines = tracing.refine(signal, outlines[promising], optics)
    return Measured.on(signal, outlines)
