"""Read each cell's tail with a convolutional network, and choose the cells that can be judged.

Distances are in the field's typical head lengths, from the head's centre.
"""

import io
import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image
from scipy.special import softmax

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Aspect, Head, Rejection
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection.ellipses import Ellipses
from acrosome_app.imaging.features.learned import mirrored_mean
from acrosome_app.imaging.features.whole_cells import TailField, upright
from acrosome_app.imaging.margins import photograph_area
from acrosome_app.imaging.resampling import rescale
from acrosome_app.io.frames import Frame
from acrosome_app.quantification.checks import as_log_odds

NETWORK_FILE = "tails-1.onnx"
FORMS = ("plain", "proximal droplet", "distal droplet", "bent or coiled", "detached")

# The columns of an aspect's features. Stored records and models rely on this order.
LEARNED = range(8)
FORM_ODDS = range(LEARNED.stop, LEARNED.stop + len(FORMS))
"""The log odds of each of `FORMS`."""
TURNED = FORM_ODDS.stop
"""1 where the tail shows that the head's outline and patch start at its base, else 0."""
FIELD_SCALE = TURNED + 1
"""The head length in pixels that the field was searched for. It changes with the objective."""
FEATURE_COUNT = FIELD_SCALE + 1

# The network gives the learned features and the forms, and then these.
BACKWARDS, SPERM, CLUTTER = range(FORM_ODDS.stop, FORM_ODDS.stop + 3)

MIDPIECE_REACH = 2.0
"""The frame must hold this much behind a head: the midpiece, where nearly every defect starts."""
_SHORTEST_HEAD_PX = 16  # a droplet is then four pixels across
_SMALLEST_FIELD_LENGTHS = 4  # anything less is a crop of one head
_MOST_CLUTTER = 1.6
"""Head lengths of other cells along the midpiece. Beyond it, they are taken for defects."""
_LEAST_CERTAINTY = 0.55
"""Of the likeliest form. Defects are doubted more than plain tails, so more would hide them."""
_PLAIN_PRIOR_ODDS = 0.6
"""Plain tails are commoner on a slide than among the network's examples."""
_SPERM_ODDS, _DEBRIS_ODDS = 3, -1  # what it takes to overrule the head finder, in each direction
_DOUBTED = (Rejection.SMALL, Rejection.LARGE, Rejection.SHAPE, Rejection.FAINT)
_SPERM_ALL_THE_SAME = (None, Rejection.BLURRED, Rejection.COLOUR)
_SURE = 1e-6  # bounds the log odds
_CELLS_AT_ONCE = 8  # more leave the processor's cache

_THUMBNAIL_HEAD_PX = (28, 48)
_THUMBNAIL_AHEAD, _THUMBNAIL_BEHIND, _THUMBNAIL_ASIDE = 0.9, 5.6, 2.5
_THUMBNAIL_JPEG_QUALITY = 80
_BEYOND_FRAME_GREY = 128


def can_show_tails(width_px: int, height_px: int, params: DetectionParams | None) -> bool:
    """False for fluorescence, for too few pixels to a head, and for a crop of one head."""
    return (
        params is not None
        and params.optics is not Optics.FLUORESCENCE
        and params.length_px >= _SHORTEST_HEAD_PX
        and max(width_px, height_px) >= _SMALLEST_FIELD_LENGTHS * params.length_px
    )


def measure(
    pixels: Array, heads: Sequence[Head], params: DetectionParams, *, thumbnails: bool
) -> list[Aspect]:
    """One for each of a field's heads, rejected or not. Their positions are those of `pixels`."""
    if not heads:
        return []
    rows, columns = photograph_area(pixels)
    pixels, origin = pixels[rows, columns], complex(columns.start, rows.start)
    field = TailField.of(pixels, params)
    centres = np.array([complex(head.x, head.y) for head in heads]) - origin
    axes = _typical_length_px(heads, params) * headings(heads)
    outputs, turned = _read_from_the_apex(field, centres, axes)
    axes = np.where(turned, -axes, axes)
    outputs[:, FORM_ODDS.start] += _PLAIN_PRIOR_ODDS
    shares = softmax(outputs[:, FORM_ODDS], 1).astype(float)
    odds, scale = as_log_odds(shares, _SURE), np.full(len(heads), params.length_px)
    features = np.column_stack([outputs[:, LEARNED], odds, turned, scale]).astype(np.float32)
    tailless = shares.argmax(1) == FORMS.index("detached")
    followed = (outputs[:, CLUTTER] < _MOST_CLUTTER) & (shares.max(1) > _LEAST_CERTAINTY)
    # The tail of a cell that has taken up eosin can be too dim to tell from none.
    followed &= ~(tailless & [head.rejection is Rejection.COLOUR for head in heads])
    rejections = map(
        _rejection,
        _not_cells(heads, outputs[:, SPERM], tailless),
        field.shows(centres - MIDPIECE_REACH * axes),
        followed,
    )
    pictures = _thumbnails(pixels, centres, axes) if thumbnails else [b""] * len(heads)
    return list(map(Aspect, features, rejections, pictures))


def headings(heads: Sequence[Head]) -> Array:
    """Complex unit vectors along the heads, towards the end at which each outline starts."""
    outlines = np.array([head.outline for head in heads], float) @ (1, 1j)
    shapes = Ellipses.fitted(outlines)
    return shapes.facing(outlines[:, 0] - shapes.centre).heading


def _typical_length_px(heads: Sequence[Head], params: DetectionParams) -> float:
    """A tail's size does not follow its own head's. The expected size decides among few heads."""
    lengths = [head.length_px for head in heads if head.rejection is None]
    return float(np.median([*lengths, params.length_px, params.length_px]))


def _not_cells(heads: Sequence[Head], sperm_odds: Array, tailless: Array) -> list[Rejection | None]:
    """Why each object is no cell to judge. A doubted one needs a tail, or it could be debris."""
    sperm = [head for head, odds in zip(heads, sperm_odds, strict=True) if odds > _DEBRIS_ODDS]

    def lies_on_another(head: Head) -> bool:
        """And not merely on its own coiled tail, which the head finder can take for a head."""
        others = (other for other in sperm if other is not head)
        return any(math.hypot(head.x - o.x, head.y - o.y) < head.length_px for o in others)

    def reason(head: Head, odds: float, detached: bool) -> Rejection | None:
        if head.rejection in _SPERM_ALL_THE_SAME:
            return None if odds > _DEBRIS_ODDS else Rejection.NO_SPERM
        doubted = head.rejection in _DOUBTED
        doubted |= head.rejection is Rejection.OVERLAP and not lies_on_another(head)
        return None if doubted and odds > _SPERM_ODDS and not detached else head.rejection

    return list(map(reason, heads, sperm_odds, tailless))


def _rejection(not_a_cell: Rejection | None, in_frame: bool, followed: bool) -> Rejection | None:
    if not_a_cell:
        return not_a_cell
    if not in_frame:
        return Rejection.NEAR_EDGE
    return None if followed else Rejection.TAIL_LOST


def _read_from_the_apex(field: TailField, centres: Array, axes: Array) -> tuple[Array, Array]:
    """The outputs, and which cells had to be turned round, or they would have seemed detached."""
    outputs, turned = _read(field, centres, axes), np.zeros(len(centres), bool)
    if len(doubted := np.flatnonzero(outputs[:, BACKWARDS] > 0)):
        again = _read(field, centres[doubted], -axes[doubted])
        turned[doubted] = again[:, BACKWARDS] < outputs[doubted, BACKWARDS]
        outputs[turned] = again[turned[doubted]]
    return outputs, turned


def _read(field: TailField, centres: Array, axes: Array) -> Array:
    batches = (slice(k, k + _CELLS_AT_ONCE) for k in range(0, len(centres), _CELLS_AT_ONCE))
    cells = (field.cells(centres[batch], axes[batch]) for batch in batches)
    return np.vstack([mirrored_mean(NETWORK_FILE, batch) for batch in cells])


def _thumbnails(pixels: Array, centres: Array, axes: Array) -> list[bytes]:
    length_px = abs(axes[0])
    head_px = float(np.clip(length_px, *_THUMBNAIL_HEAD_PX))
    display, zoom = Frame(pixels).to_uint8(), min(head_px / length_px, 1)
    if zoom < 1:  # turning does not filter
        display = cv2.resize(display, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    shape = (
        round((_THUMBNAIL_AHEAD + _THUMBNAIL_BEHIND) * head_px),
        round(2 * _THUMBNAIL_ASIDE * head_px),
    )
    at, pictures = complex((shape[1] - 1) / 2, _THUMBNAIL_AHEAD * head_px), []
    for centre, axis in zip(rescale(centres, pixels.shape, display.shape), axes, strict=True):
        cell = upright(display, centre, axis * zoom / head_px, at, shape, beyond=_BEYOND_FRAME_GREY)
        Image.fromarray(cell).save(file := io.BytesIO(), "JPEG", quality=_THUMBNAIL_JPEG_QUALITY)
        pictures.append(file.getvalue())
    return pictures
