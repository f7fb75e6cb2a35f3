"""Decide which outlines are countable heads, and give every other one its reason."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.detection.background import Flattened
from acrosome_app.imaging.detection.clumps import on_clump
from acrosome_app.imaging.detection.contour_metrics import ContourMetrics, Measured, typical
from acrosome_app.imaging.detection.ellipses import Ellipses
from acrosome_app.imaging.detection.outlines import Outlines
from acrosome_app.imaging.resampling import as_pairs, nearest_at


@dataclass(frozen=True)
class _Ramp:
    """A doubt that is 0 at `usual`, where heads lie, and 1 at `limit`, which rejects on its own."""

    usual: float
    limit: float

    def __call__(self, values: Array) -> Array:
        return ((values - self.usual) / (self.limit - self.usual)).clip(0, _MOST_DOUBT)


# The ramps are tuned. Each is loose, because damaged heads are the ragged and pale ones and a
# strict filter would lower the percentage. Debris is caught by failing a little in several ways.
# These take a value over that of the field's sound heads:
_SHORT = _Ramp(usual=0.92, limit=0.69)
_NARROW = _Ramp(usual=0.9, limit=0.62)
_LONG = _Ramp(usual=1.15, limit=1.55)
_WIDE = _Ramp(usual=1.2, limit=1.6)
_PALE_BODY = _Ramp(usual=0.65, limit=0.25)
_WEAK_EDGE = _Ramp(usual=0.55, limit=0.2)
_DOUBLE_BODY = _Ramp(usual=1.45, limit=2.1)  # two heads in a stack hold twice the stain
# These take the slenderness, or one of the `ContourMetrics`, as it is:
_ROUND = _Ramp(usual=1.5, limit=1.15)
_SLENDER = _Ramp(usual=2.4, limit=3.2)
_IRREGULAR = _Ramp(usual=0.05, limit=0.14)
_PATCHY = _Ramp(usual=0.3, limit=0.85)
_TAILLESS = _Ramp(usual=0.25, limit=0.05)
_BROKEN_OUTLINE = _Ramp(usual=0.95, limit=0.72)
_EMPTY_RIM = _Ramp(usual=0.1, limit=0)
_LOW_CONTRAST = _Ramp(usual=0.05, limit=0.02)  # the body, as a share of the slide's brightness
_HOLLOW_CORE = _Ramp(usual=0.7, limit=0.4)
_HOLLOW_PHASE_CORE = _Ramp(usual=-0.05, limit=-0.3)  # phase contrast leaves a real head hollow

_MOST_DOUBT = 10  # far past rejection; it only bounds the total
_DOUBT_NORM = 1.5
"""Doubts are combined by this norm, which lies between their sum and the largest of them."""
_TAILLESS_WEIGHT = 0.75  # below 1, so that a detached head with no other flaw is counted
_CLEAR_TAILS = 0.3  # a missing tail is doubted only where sound heads have tails this strong
_TILT_ALLOWANCE = 0.65
"""A swimming head rolls and dips, so a crisp one on a tail may look this much less small."""
_TILTED_LEAST_TAIL = 0.15
_TILTED_LEAST_SUPPORT = 0.95
_TILTED_LEAST_BODY_SHARE = 0.9

# Sound heads set the field's norms, so these tuned limits favour keeping debris out.
_SOUND_SUPPORT = 0.92
_SOUND_PATCHINESS = 0.4
_SOUND_LOG_LENGTH_ERROR = 0.3
_USUAL_SLENDERNESS = 2
_SOUND_SLENDERNESS_ERROR = 0.7

# Specks and stretches of tail are not worth a technician's glance, so they are not even listed.
_VISIBLE_BODY_SHARE = 0.4  # of a typical head's
_VISIBLE_SUPPORT = 0.8

# Overlap is the larger of the shares that two outlines have inside each other.
_MOST_SHARED_AREA = 0.12  # heads that merely touch may share this much
_SAME_OBJECT_AREA = 0.4  # beyond this, two outlines are two attempts at one head
_FILLING_RADII = (0.41, 0.71, 0.91)  # sqrt(1/6, 3/6, 5/6): each ring stands for a third of the area
_FILLING_RAY_STRIDE = 2
_NEIGHBOUR_LENGTHS = 1.3  # heads with centres further apart are not compared
_TOUCHING_LENGTHS = 0.9  # a missed head this near to another is put down to overlap
_DOUBT_DECIMALS = 1  # of outlines that are about as doubtful, the larger is kept

_FRAME_MARGIN_PX = 0.5  # an outline that enters the outermost pixels is cut


def reject(
    measured: Measured, flat: Flattened, edges: Array | None, optics: Optics
) -> tuple[Measured, tuple[Rejection | None, ...]]:
    """Keep one outline of each object, ordered from the top of the field, and judge it.

    Each kept outline has its reason for rejection, or None if it is a countable head. Clumps are
    sought in `edges`, the field's `busyness`.
    """
    outlines, shapes, metrics = measured.outlines, measured.shapes, measured.metrics
    doubts = _doubts(shapes, metrics, flat.length_px, optics)
    sizes = np.array([size for _, size in doubts])
    doubt = np.linalg.norm(sizes, _DOUBT_NORM, axis=0)
    cut = _cut(outlines.points, flat)
    headlike = doubt < 1
    kept, overlapped = _deduplicate(outlines.points, shapes, headlike, doubt, flat.length_px)
    visible = metrics.body > _VISIBLE_BODY_SHARE * typical(metrics.body[headlike])
    kept &= headlike | (visible & (metrics.support > _VISIBLE_SUPPORT))
    clumped = np.zeros(len(shapes), bool)
    if edges is not None:
        clumped[kept] = on_clump(edges, flat.signal.shape, shapes[kept], headlike[kept])

    def verdict(index: int) -> Rejection | None:
        if cut[index]:
            return Rejection.EDGE
        if clumped[index]:
            return Rejection.CLUMP
        if not headlike[index]:
            reason, _ = doubts[sizes[:, index].argmax()]
            return reason
        return Rejection.OVERLAP if overlapped[index] else None

    order = np.flatnonzero(kept)[np.argsort(shapes.centre[kept].imag)]
    return measured[order], tuple(verdict(index) for index in order)


def reasons_for_missed(missed: Outlines, known: Ellipses, flat: Flattened) -> tuple[Rejection, ...]:
    """Why each of these head-sized objects could not be outlined, beside the `known` ones."""
    centres = missed.points.mean(1)
    distances = abs(centres[:, None] - np.concatenate([known.centre, centres]))
    touching = np.count_nonzero(distances < _TOUCHING_LENGTHS * flat.length_px, axis=1) > 1
    reasons = []
    for cut, touches in zip(_cut(missed.points, flat), touching, strict=True):
        if cut:
            reasons.append(Rejection.EDGE)
        elif touches:
            reasons.append(Rejection.OVERLAP)
        else:
            reasons.append(Rejection.FAINT)
    return tuple(reasons)


def _doubts(
    shapes: Ellipses, metrics: ContourMetrics, length_px: float, optics: Optics
) -> list[tuple[Rejection, Array]]:
    """Each way of failing to be a head, with how far every outline goes in it."""
    sound = _sound(shapes, metrics, length_px)
    # The field's own heads set the norm; the expected size decides when they are few.
    width_px = length_px / _USUAL_SLENDERNESS
    length = shapes.length / np.median(np.append(shapes.length[sound], [length_px, length_px]))
    width = shapes.width / np.median(np.append(shapes.width[sound], [width_px, width_px]))

    def over_norm(values: Array) -> Array:
        return values / (np.median(values[sound]) if sound.any() else values)

    body, step = over_norm(metrics.body), over_norm(metrics.step)
    tails_show = sound.any() and np.median(metrics.tail[sound]) > _CLEAR_TAILS
    tail_weight = _TAILLESS_WEIGHT if tails_show else 0
    solid_on_a_tail = (
        (metrics.tail > _TILTED_LEAST_TAIL)
        & (metrics.support > _TILTED_LEAST_SUPPORT)
        & (body > _TILTED_LEAST_BODY_SHARE)
    )
    leniency = np.where(solid_on_a_tail & (optics is Optics.PHASE), _TILT_ALLOWANCE, 1)
    doubts = [
        (Rejection.SMALL, leniency * _SHORT(length)),
        (Rejection.SMALL, leniency * _NARROW(width)),
        (Rejection.LARGE, np.maximum(_LONG(length), _WIDE(width))),
        (Rejection.SHAPE, np.maximum(_ROUND(shapes.slenderness), _SLENDER(shapes.slenderness))),
        (Rejection.SHAPE, _IRREGULAR(metrics.irregularity)),
        (Rejection.SHAPE, _PATCHY(metrics.patchiness)),
        (Rejection.SHAPE, tail_weight * np.minimum(_TAILLESS(metrics.tail), 1)),
        (Rejection.FAINT, _BROKEN_OUTLINE(metrics.support)),
        (Rejection.FAINT, np.maximum(_PALE_BODY(body), _WEAK_EDGE(step))),
        (Rejection.FAINT, _EMPTY_RIM(metrics.rim)),
    ]
    if optics is not Optics.FLUORESCENCE:
        doubts.append((Rejection.FAINT, _LOW_CONTRAST(metrics.body)))
    if optics is Optics.PHASE:
        doubts.append((Rejection.FAINT, _HOLLOW_PHASE_CORE(metrics.core)))
    else:
        doubts.append((Rejection.FAINT, _HOLLOW_CORE(metrics.core)))
        doubts.append((Rejection.OVERLAP, _DOUBLE_BODY(body)))
    return doubts


def _sound(shapes: Ellipses, metrics: ContourMetrics, length_px: float) -> Array:
    """Which outlines are so plainly heads that the others can be compared with them."""
    sound = (
        (metrics.support > _SOUND_SUPPORT)
        & (metrics.patchiness < _SOUND_PATCHINESS)
        & (metrics.rim > 0)
        & (abs(np.log(shapes.length / length_px)) < _SOUND_LOG_LENGTH_ERROR)
        & (abs(shapes.slenderness - _USUAL_SLENDERNESS) < _SOUND_SLENDERNESS_ERROR)
    )
    return sound & (metrics.body > _VISIBLE_BODY_SHARE * typical(metrics.body[sound]))


def _cut(points: Array, flat: Flattened) -> Array:
    """Which outlines reach the frame or an unlit region."""
    rows, columns = flat.signal.shape
    cut = np.minimum(points.real, points.imag) < _FRAME_MARGIN_PX
    cut |= points.real > columns - 1 - _FRAME_MARGIN_PX
    cut |= points.imag > rows - 1 - _FRAME_MARGIN_PX
    if flat.unlit is not None:
        cut |= nearest_at(flat.unlit, points)
    return cut.any(1)


def _deduplicate(
    points: Array, shapes: Ellipses, headlike: Array, doubt: Array, length_px: float
) -> tuple[Array, Array]:
    """Which outlines to keep, least doubtful first, and which of those lie on another head."""
    tree = KDTree(as_pairs(shapes.centre))
    pairs = tree.query_pairs(_NEIGHBOUR_LENGTHS * length_px, output_type="ndarray")
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T  # each pair in both orders
    spokes = points[own, ::_FILLING_RAY_STRIDE] - shapes.centre[own, None]
    filling = shapes.centre[own, None] + np.hstack([spokes * radius for radius in _FILLING_RADII])
    covered = (shapes[other].radius_of(filling) < 1).mean(1)
    shared = np.maximum(covered, np.roll(covered, len(pairs)))

    crowds_out = shared >= np.where(headlike[own], _SAME_OBJECT_AREA, _MOST_SHARED_AREA)
    rivals: list[list[int]] = [[] for _ in range(len(shapes))]
    for index, rival in zip(own[crowds_out].tolist(), other[crowds_out].tolist(), strict=True):
        rivals[index].append(rival)
    kept = np.zeros(len(shapes), bool)
    for index in np.lexsort((-shapes.length * shapes.width, doubt.round(_DOUBT_DECIMALS))):
        kept[index] = not any(kept[rival] for rival in rivals[index])
    stacked = own[kept[own] & kept[other] & headlike[other] & (shared > _MOST_SHARED_AREA)]
    return kept, np.bincount(stacked, minlength=len(shapes)) > 0
