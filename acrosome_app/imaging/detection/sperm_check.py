"""Whether a picture shows sperm at all.

The limits are tuned: looser ones take other pictures for sperm, and stricter ones refuse poor
slides. Most apply to the `ContourMetrics` of the same name.
"""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Rejection
from acrosome_app.domain.optics import Optics
from acrosome_app.imaging.detection.clumps import of_one_size
from acrosome_app.imaging.detection.detector import Detection

# A crisp object has an unbroken, smooth outline and an even inside.
_CRISP_SUPPORT = 0.91
_CRISP_IRREGULARITY = 0.055
_CRISP_PADDLE_IRREGULARITY = 0.08  # a large head shows that it is a paddle and not an ellipse
_CRISP_PATCHINESS = 0.35
_CRISP_PHASE_PATCHINESS = 0.5  # the inside of such a head is as bright as the slide in places
_CRISP_CORE = 2.6  # a blurred blob rises far above the step at its edge
_SPECK_PX = 18
"""Any speck this small is a smooth oval, so more is asked of its outline."""
_CRISP_SPECK_SUPPORT = 0.96

# A convincing object is crisp, stands out, and lies on a tail.
_LEAST_SLENDERNESS = 1.45  # droplets and bubbles are rounder
_LEAST_BODY = 0.04
_LEAST_GLOW_OVER_NOISE = 15  # takes the place of the tail in fluorescence
TAIL_SEEN = 0.25
"""A line of this contrast, in steps of the head's edge, is a tail whatever the noise."""
_FAINT_TAIL = 0.07
"""A stain for the nucleus leaves the tail pale, yet far clearer than the slide's grain."""
_FAINT_TAIL_OVER_NOISE = 8
_FAINT_TAIL_SUPPORT = 0.94
_SECOND_TAIL_SHARE = 0.5
"""At too fine a scale a stretch of tail is an oval too, but one with a tail at both ends."""

# A flawless object convinces without a tail, so these limits are the strictest.
_FLAWLESS_SLENDERNESS = 2
_FLAWLESS_SLENDERNESS_ERROR = 0.35
_FLAWLESS_SUPPORT = 0.98
_FLAWLESS_CORE = 0.8  # below 1, because part of the step is the halo
_FLAWLESS_SURROUNDINGS = 0.1
_LARGE_HEAD_PX = 60
_FLAWLESS_BODY_OVER_NOISE = 10

# The picture as a whole.
_LEAST_CONVINCING_SHARE = 0.3  # well under half, since real heads may hide or lose their tails
_BUSY_PICTURE = 0.17
"""A picture is busy when its clutter is over this share of its heads' contrast."""
_BUSY_SURROUNDINGS = 0.3
_FEW_HEADS = 2  # among more real heads, one would convince
_CHANCE_SHARE = 0.17  # of any picture's blobs, nearly this many may be neat ovals
_FEWEST_IN_CROWD = 10  # fewer could be of one size by chance
_MOST_CRISP_PER_CONVINCING = 3  # in a crowd, neighbours hide many of the tails
_CROWDED_OUT = (None, Rejection.OVERLAP)

# A field with no convincing tails, when the rest of the sample shows sperm.
_MOST_LOG_LENGTH_ERROR = np.log(1.3)
_LONE_SUPPORT = 0.85
_LEAST_SHARE_OF_OBJECTS = 0.25  # among many rejected objects, one may pass by chance
_LEAST_ALIKE_SHARE = 0.5  # of several heads, which must be crisp ovals; damaged ones seldom are


def _crisp(found: Detection, optics: Optics) -> Array:
    metrics = found.metrics
    least_support = np.where(found.shapes.length < _SPECK_PX, _CRISP_SPECK_SUPPORT, _CRISP_SUPPORT)
    most_patchy = _CRISP_PHASE_PATCHINESS if optics is Optics.PHASE else _CRISP_PATCHINESS
    large = found.shapes.length > _LARGE_HEAD_PX
    most_irregular = np.where(large, _CRISP_PADDLE_IRREGULARITY, _CRISP_IRREGULARITY)
    outlined = (metrics.support > least_support) & (metrics.irregularity < most_irregular)
    return outlined & (metrics.patchiness < most_patchy) & (metrics.core < _CRISP_CORE)


def convincing(found: Detection, optics: Optics) -> Array:
    """Which objects are evidence of sperm by themselves: crisp, oval, and on a tail."""
    metrics = found.metrics
    crisp = _crisp(found, optics)
    elongated = found.shapes.length > _LEAST_SLENDERNESS * found.shapes.width
    if optics is Optics.FLUORESCENCE:  # dyes for the nucleus leave the tail dark
        return crisp & elongated & (metrics.body > _LEAST_GLOW_OVER_NOISE * found.clutter)
    faint_tail = (metrics.tail > _FAINT_TAIL) & elongated & (metrics.support > _FAINT_TAIL_SUPPORT)
    faint_tail &= metrics.tail * metrics.step > _FAINT_TAIL_OVER_NOISE * found.clutter
    one_tail = metrics.tails.min(1) < np.maximum(TAIL_SEEN, _SECOND_TAIL_SHARE * metrics.tail)
    on_a_tail = one_tail & ((metrics.tail > TAIL_SEEN) | faint_tail)
    return crisp & (metrics.body > _LEAST_BODY) & (on_a_tail | _flawless(found, optics))


def _flawless(found: Detection, optics: Optics) -> Array:
    """A large oval inside an unbroken halo, on clean slide, is a head even without its tail."""
    metrics, shapes = found.metrics, found.shapes
    oval = abs(shapes.slenderness - _FLAWLESS_SLENDERNESS) < _FLAWLESS_SLENDERNESS_ERROR
    large = shapes.length > _LARGE_HEAD_PX
    haloed = (
        (metrics.support > _FLAWLESS_SUPPORT)
        & (metrics.core < _FLAWLESS_CORE)
        & (metrics.surroundings < _FLAWLESS_SURROUNDINGS)
    )
    clean = metrics.body > _FLAWLESS_BODY_OVER_NOISE * found.clutter
    return oval & large & haloed & clean & (optics is Optics.PHASE)


def sperm_count(found: Detection, optics: Optics) -> int:
    """How many heads speak for this being a picture of sperm at this scale.

    Zero when the picture is too busy to be a slide, or when its "heads" have no tails.
    """
    sure = convincing(found, optics)
    if is_crowd(found, optics):
        return int(sure.sum())
    sure = sure[found.accepted]
    if not len(sure) or is_busy(found) or sure.mean() < _LEAST_CONVINCING_SHARE:
        return 0
    by_chance = sure.sum() <= _FEW_HEADS and sure.sum() < _CHANCE_SHARE * len(found.shapes)
    return 0 if by_chance else int(sure.sum())


def resembles_sperm(found: Detection, optics: Optics, length_px: float) -> bool:
    """The lesser proof that is asked of one field when the rest of its sample shows sperm.

    Its heads may all be detached, and its only head ragged or blurred too. Dropping those would
    bias the result, so they need only be of the sample's size and lie on empty slide.
    """
    heads = found[np.flatnonzero(found.accepted)]
    count = len(heads.shapes)
    if not count or count < _LEAST_SHARE_OF_OBJECTS * len(found.shapes) or is_busy(found):
        return False
    alike = abs(np.log(heads.shapes.length / length_px)) < _MOST_LOG_LENGTH_ERROR
    alike &= heads.metrics.surroundings < _BUSY_SURROUNDINGS
    if count <= _FEW_HEADS:
        return bool((alike & (heads.metrics.support > _LONE_SUPPORT)).all())
    alike &= _crisp(heads, optics) & (heads.shapes.slenderness > _LEAST_SLENDERNESS)
    return bool(alike.mean() > _LEAST_ALIKE_SHARE)


def is_busy(found: Detection) -> bool:
    """Whether the accepted heads hardly stand out from the rest of the picture."""
    heads = found.metrics[found.accepted]
    if not len(heads.body):
        return False
    hemmed_in = (
        len(found.shapes) > _FEW_HEADS and np.median(heads.surroundings) > _BUSY_SURROUNDINGS
    )
    return bool(hemmed_in or found.clutter > _BUSY_PICTURE * np.median(heads.body))


def is_crowd(found: Detection, optics: Optics) -> bool:
    """Whether many objects are convincing heads, however busy the picture is around them."""
    whole = np.array([reason in _CROWDED_OUT for reason in found.rejections], bool)
    whole &= found.shapes.length > _SPECK_PX
    crisp = _crisp(found, optics) & whole
    sure = convincing(found, optics) & whole
    if crisp.sum() < max(_FEWEST_IN_CROWD, _LEAST_CONVINCING_SHARE * whole.sum()):
        return False
    enough_convince = sure.sum() >= crisp.sum() / _MOST_CRISP_PER_CONVINCING
    return bool(enough_convince) and of_one_size(found.shapes.length[crisp])
