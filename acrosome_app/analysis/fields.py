"""From one frame to a measured field."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from acrosome_app.analysis.views import View
from acrosome_app.assays import ASSAYS
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.heads import Fault, Field, Head, Rejection
from acrosome_app.domain.optics import DetectionParams, Optics, Setup
from acrosome_app.imaging.detection.crops import detect_in_crop
from acrosome_app.imaging.detection.detector import Detection
from acrosome_app.imaging.detection.scale import estimate_params
from acrosome_app.imaging.detection.sperm_check import (
    is_busy,
    is_crowd,
    resembles_sperm,
    sperm_count,
)
from acrosome_app.imaging.features.learned import with_learned_features
from acrosome_app.imaging.quality import MOST_CLIPPED_SHARE, clipped_share, field_faults
from acrosome_app.io.frames import Frame, FrameSource
from acrosome_app.io.images import frames_at

_SCALE_TOLERANCE = np.log(1.2)
"""Heads this far from the length that was searched for are outlined again at their own."""
_WRONG_SCALE = np.log(1.35)
"""More than staining and the animal explain, and less than the step between two objectives."""
_WRONG_SIZES_FOR_EACH_HEAD = 4
"""With more objects than this rejected for their size, the scale is in doubt."""
_FEWEST_HEADS_FOR_A_SCALE = 3

_Sighting = tuple[Detection, DetectionParams]


@dataclass(frozen=True)
class MeasureOptions:
    """How to measure the fields of one sample."""

    optics: Optics
    setup: Setup = Setup()
    crops: bool = False
    params: DetectionParams | None = None
    """Found by the survey. A field that it does not suit finds its own."""
    thumbnails: bool = True
    """Whether anyone will look at the heads' crops, which cost a sixth of the time."""
    assays: tuple[str, ...] = (ACROSOME,)
    """Each is read in the fields that can show it."""
    stain: str = ""
    learned: bool = False
    """Whether the model reads the learned features, which are then made on every core."""

    def frames_of(self, source: FrameSource) -> Iterator[Frame]:
        frames = source.frames(dark_field=self.optics is Optics.FLUORESCENCE)
        return map(Frame.in_colour, frames) if self.stain else frames

    def estimate_params(self, frames: Iterable[Frame]) -> DetectionParams | None:
        """Use the scale given, else the metadata's if heads are seen at it, else estimate one."""
        remaining = iter(frames)
        first = next(remaining, None)
        if first is None:
            return None

        def estimate(frames: Iterable[Frame], length_px: float | None) -> DetectionParams | None:
            pictures = (
                View.of(one.developed(), self.optics, self.stain).searched for one in frames
            )
            params = estimate_params(pictures, self.optics, length_px=length_px)
            return params if params and (params.bright or not self.stain) else None

        length = self.setup.expected_length_px()
        if length is None and first.um_per_px:
            stated = self.setup.species.head_length_um / first.um_per_px
            if params := estimate([first], stated):
                return params
        return estimate(chain([first], remaining), length)


def measure_frame(options: MeasureOptions, frame: Frame, path: str) -> Field:
    digest, frame = _digest(frame.pixels), frame.developed()
    um_per_px = options.setup.um_per_px or frame.um_per_px
    faults = [Fault.STACK] if frame.from_stack else []
    heads: tuple[Head, ...] = ()
    view = View.of(frame, options.optics, options.stain, trim=not options.crops)
    if options.crops:
        sighting = _in_crop(options, view.measured)
    else:
        sighting = _in_field(options, frame, view)
    if frame.swimming:  # the same cell would be counted again in each new place
        faults.append(Fault.SWIMMING)
    elif sighting is None:
        faults.append(Fault.NO_SPERM)
        if clipped_share(view.pixels) > MOST_CLIPPED_SHARE:
            faults.append(Fault.OVEREXPOSED)
    else:
        found, params = sighting
        if not options.crops and not _holds_sperm(found, options):
            faults.append(Fault.NO_SPERM)
            found = found.rejected(Rejection.NO_SPERM)
        heads = view.heads(found, params, thumbnails=options.thumbnails)
        if not options.crops:
            features = np.array([head.features for head in heads])
            faults += field_faults(view.pixels, found, features, params)
            expected = replace(options.setup, um_per_px=um_per_px).expected_length_px()
            if expected and _scale_error(found, expected) > _WRONG_SCALE:
                faults.append(Fault.WRONG_SCALE)
            if not options.stain and (
                pink := view.eosin_heads(found, params, thumbnails=options.thumbnails)
            ):
                faults.append(Fault.VITALITY_STAIN)
                heads = (*(head for head in heads if not _is_among(head, pink)), *pink)
    if options.learned:
        heads = tuple(with_learned_features(heads))
    field = Field(
        path=path,
        page=frame.page,
        digest=digest,
        width_px=frame.pixels.shape[1],
        height_px=frame.pixels.shape[0],
        params=sighting[1] if sighting else None,
        um_per_px=um_per_px,
        heads=heads,
        faults=tuple(faults),
        assays=(),
        stain=options.stain,
    )
    return with_assays(field, frame.pixels, options.assays, thumbnails=options.thumbnails)


def with_assays(field: Field, pixels: Array, assays: Iterable[str], *, thumbnails: bool) -> Field:
    """One with no sperm belongs to every assay, so that each can say what is wrong with it."""
    for assay in (ASSAYS[name] for name in assays if name not in field.assays + field.unfit_for):
        aspects = assay.measure(pixels, field, thumbnails) if field.heads else None
        if aspects is not None:
            pairs = zip(field.heads, aspects, strict=True)
            heads = (
                replace(head, aspects={**head.aspects, assay.name: one}) for head, one in pairs
            )
            field = replace(field, heads=tuple(heads))
        if aspects is not None or assay.name == ACROSOME or not (field.heads or assay.stains):
            field = replace(field, assays=(*field.assays, assay.name))
        else:
            field = replace(field, unfit_for=(*field.unfit_for, assay.name))
    return field


def _holds_sperm(found: Detection, options: MeasureOptions) -> bool:
    optics, usual = options.optics, options.params
    if sperm_count(found, optics):
        return True
    return usual is not None and resembles_sperm(found, optics, usual.length_px)


def _is_among(head: Head, others: Iterable[Head]) -> bool:
    return any(math.hypot(head.x - o.x, head.y - o.y) < o.length_px / 2 for o in others)


def frame_of(field: Field) -> Frame | None:
    """None if its image has moved or changed."""
    dark_field = field.params is not None and field.params.optics is Optics.FLUORESCENCE
    with suppress(UnreadableImageError):
        frames = frames_at(Path(field.path), field.page, dark_field=dark_field)
        for frame in map(Frame.in_colour, frames) if field.stain else frames:
            if _digest(frame.pixels) == field.digest:
                return frame.developed()
    return None


def pixels_of(field: Field) -> Array | None:
    """As bytes to display."""
    return frame.to_uint8() if (frame := frame_of(field)) else None


def _digest(pixels: Array) -> str:
    digest = hashlib.sha256(f"{pixels.shape}".encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return digest.hexdigest()


def _in_crop(options: MeasureOptions, grey: Array) -> _Sighting | None:
    if grey.min() == grey.max():
        return None
    length = options.setup.expected_length_px()
    bright = options.params.bright if options.params else None
    return detect_in_crop(grey, options.optics, length_px=length, bright=bright)


def _in_field(options: MeasureOptions, frame: Frame, view: View) -> _Sighting | None:
    """A scale that a person gave is final. Any other gives way to that of the field's own heads."""
    if given := options.setup.expected_length_px():
        optics = options.optics
        params = options.params or DetectionParams(
            optics, given, bool(options.stain) or optics.polarities[0]
        )
        found = view.detect(params)
    elif sighting := _at_best_scale(options, frame, view):
        found, params = sighting
    else:
        return None
    if is_busy(found) and not is_crowd(found, options.optics):
        return None
    if not given and _scale_error(found, params.length_px) > _SCALE_TOLERANCE:
        params = replace(params, length_px=float(np.median(found.shapes.length[found.accepted])))
        found = view.detect(params)
    return found, params


def _at_best_scale(options: MeasureOptions, frame: Frame, view: View) -> _Sighting | None:
    """At the sample's scale, unless this field was taken through another objective."""
    optics, usual, heads_to_beat = options.optics, None, 0
    if params := options.params:
        found = view.detect(params)
        usual, heads = (found, params), sperm_count(found, optics)
        stated = frame.um_per_px and options.setup.species.head_length_um / frame.um_per_px
        if stated and abs(np.log(stated / params.length_px)) > _WRONG_SCALE:
            heads_to_beat = max(0, heads - 1)  # its own pixel size decides a tie
        elif _suits(found, heads):
            return usual
        else:
            heads_to_beat = heads + 1  # one more head at another scale is more likely debris
    if own := options.estimate_params([frame]):
        rival = view.detect(own)
        if sperm_count(rival, optics) > heads_to_beat:
            return rival, own
    return usual


def _suits(found: Detection, heads: int) -> bool:
    wrong_size = found.rejections.count(Rejection.SMALL) + found.rejections.count(Rejection.LARGE)
    return heads > wrong_size / _WRONG_SIZES_FOR_EACH_HEAD


def _scale_error(found: Detection, length_px: float) -> float:
    lengths = found.shapes.length[found.accepted]
    if len(lengths) < _FEWEST_HEADS_FOR_A_SCALE:
        return 0.0
    return float(abs(np.log(np.median(lengths) / length_px)))
