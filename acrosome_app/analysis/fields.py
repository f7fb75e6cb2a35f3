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
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.heads import Fault, Field, Head, Rejection, SkippedFile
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
from acrosome_app.imaging.quality import MOST_CLIPPED_SHARE, clipped_share, field_faults
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.frames import Frame, FrameSource
from acrosome_app.io.images import frames_at

_SCALE_TOLERANCE = np.log(1.2)
"""Heads this far from the length that was searched for are outlined again at their own."""
_WRONG_SCALE = np.log(1.35)
"""More than staining and the animal explain, and less than the step between two objectives."""
_CLEAR_MAJORITY = 0.65
_WRONG_SIZES_FOR_EACH_HEAD = 4
"""With more objects than this rejected for their size, the scale is in doubt."""
_FEWEST_HEADS_FOR_A_SCALE = 3


@dataclass(frozen=True)
class MeasureOptions:
    """How to measure the fields of one sample."""

    optics: Optics
    setup: Setup = Setup()
    crops: bool = False
    params: DetectionParams | None = None
    """Found on the sample's first images. A field that it does not suit finds its own."""
    thumbnails: bool = True
    """Whether anyone will look at the heads' crops, which cost a sixth of the time."""

    def frames_of(self, source: FrameSource) -> Iterator[Frame]:
        return source.frames(dark_field=self.optics is Optics.FLUORESCENCE)

    def estimate_params(self, frames: Iterable[Frame]) -> DetectionParams | None:
        """Use the scale given, else the metadata's if heads are seen at it, else estimate one."""
        remaining = iter(frames)
        first = next(remaining, None)
        if first is None:
            return None
        length = self.setup.expected_length_px()
        if length is None and first.um_per_px:
            stated = self.setup.species.head_length_um / first.um_per_px
            if params := estimate_params(
                [View.of(first, self.optics).searched], self.optics, length_px=stated
            ):
                return params
        pictures = (View.of(frame, self.optics).searched for frame in chain([first], remaining))
        return estimate_params(pictures, self.optics, length_px=length)

    def estimate_crop_params(self, frames: Iterable[Frame]) -> DetectionParams | None:
        """Dark or bright, if most crops agree: in a single one the halo can pass for the head."""
        sightings = (_in_crop(self, to_grey(frame.pixels)) for frame in frames)
        found = [sighting[1] for sighting in sightings if sighting]
        for bright in self.optics.polarities:
            alike = [params for params in found if params.bright == bright]
            if len(alike) > _CLEAR_MAJORITY * len(found):
                return alike[0]
        return None


def measure_source(options: MeasureOptions, source: FrameSource) -> list[Field | SkippedFile]:
    found: list[Field | SkippedFile] = []
    try:
        for frame in options.frames_of(source):
            found.append(measure_frame(options, frame, source.name))
    except UnreadableImageError as error:
        found.append(SkippedFile(source.name, error.reason))
    return found


def measure_frame(options: MeasureOptions, frame: Frame, path: str) -> Field:
    um_per_px = options.setup.um_per_px or frame.um_per_px
    faults = [Fault.STACK] if frame.from_stack else []
    heads: tuple[Head, ...] = ()
    view = View.of(frame, options.optics, trim=not options.crops)
    if options.crops:
        sighting = _in_crop(options, to_grey(view.pixels))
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
            if pink := view.eosin_heads(found, params, thumbnails=options.thumbnails):
                faults.append(Fault.VITALITY_STAIN)
                heads = (*(head for head in heads if not _is_among(head, pink)), *pink)
    return Field(
        path=path,
        page=frame.page,
        digest=_digest(frame.pixels),
        width_px=frame.pixels.shape[1],
        height_px=frame.pixels.shape[0],
        params=sighting[1] if sighting else None,
        um_per_px=um_per_px,
        heads=heads,
        faults=tuple(faults),
    )


def shows_heads(options: MeasureOptions, frame: Frame) -> bool:
    """Whether measuring this whole field would count any head, at less cost."""
    sighting = _in_field(options, frame, View.of(frame, options.optics))
    return bool(sighting and sighting[0].accepted.any() and _holds_sperm(sighting[0], options))


def _holds_sperm(found: Detection, options: MeasureOptions) -> bool:
    if sperm_count(found, options.optics):
        return True
    return options.params is not None and resembles_sperm(found, options.params.length_px)


def _is_among(head: Head, others: Iterable[Head]) -> bool:
    return any(math.hypot(head.x - o.x, head.y - o.y) < o.length_px / 2 for o in others)


def pixels_of(field: Field) -> Array | None:
    """The field's image as bytes to display; None if it has moved or changed."""
    dark_field = field.params is not None and field.params.optics is Optics.FLUORESCENCE
    with suppress(UnreadableImageError):
        for frame in frames_at(Path(field.path), field.page, dark_field=dark_field):
            if _digest(frame.pixels) == field.digest:
                return frame.to_uint8()
    return None


def _digest(pixels: Array) -> str:
    digest = hashlib.sha256(f"{pixels.shape}".encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return digest.hexdigest()


def _in_crop(options: MeasureOptions, grey: Array) -> tuple[Detection, DetectionParams] | None:
    if grey.min() == grey.max():
        return None
    length, bright = (
        options.setup.expected_length_px(),
        options.params.bright if options.params else None,
    )
    return detect_in_crop(grey, options.optics, length_px=length, bright=bright)


def _in_field(
    options: MeasureOptions, frame: Frame, view: View
) -> tuple[Detection, DetectionParams] | None:
    given, params = options.setup.expected_length_px(), options.params
    if params is None and given:
        params = DetectionParams(options.optics, given, options.optics.polarities[0])
    found = view.detect(params) if params else None
    stated = options.setup.species.head_length_um / frame.um_per_px if frame.um_per_px else None
    states_another = bool(
        stated and params and abs(np.log(stated / params.length_px)) > _WRONG_SCALE
    )
    if not given and (found is None or states_another or not _suits(found, options.optics)):
        own = options.estimate_params([frame])
        rival = view.detect(own) if own else None
        # One head at another scale than the rest of the sample is more likely debris.
        needed = 0 if found is None else sperm_count(found, options.optics) + 1
        if states_another:  # unless the image's own pixel size says so too
            needed = max(0, needed - 2)
        if rival is not None and sperm_count(rival, options.optics) > needed:
            found, params = rival, own
    if found is None or params is None or (is_busy(found) and not is_crowd(found, options.optics)):
        return None
    if not given and _scale_error(found, params.length_px) > _SCALE_TOLERANCE:
        params = replace(params, length_px=float(np.median(found.shapes.length[found.accepted])))
        found = view.detect(params)
    return found, params


def _suits(found: Detection, optics: Optics) -> bool:
    wrong_size = found.rejections.count(Rejection.SMALL) + found.rejections.count(Rejection.LARGE)
    return sperm_count(found, optics) > wrong_size / _WRONG_SIZES_FOR_EACH_HEAD


def _scale_error(found: Detection, length_px: float) -> float:
    lengths = found.shapes.length[found.accepted]
    if len(lengths) < _FEWEST_HEADS_FOR_A_SCALE:
        return 0.0
    return float(abs(np.log(np.median(lengths) / length_px)))
