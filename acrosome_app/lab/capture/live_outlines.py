"""The heads in a camera's live picture, and which of them are counted. It is only for display."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure_surveyed
from acrosome_app.analysis.survey import Survey, survey
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Fault, Field
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import DetectionParams, Optics, Setup
from acrosome_app.domain.samples import Sample
from acrosome_app.io.frames import ArraySource
from acrosome_app.lab.capture.frames import LiveFrame

_SAME_PLACE_LENGTHS = 0.4
"""Less than the distance between two heads that lie side by side."""


class OutlineState(Enum):
    COUNTED = auto()
    NEW = auto()
    UNUSABLE = auto()


@dataclass(frozen=True, eq=False)
class Outline:
    points: Array
    """(points, 2): x and y in the live picture."""
    standing: OutlineState


@dataclass(frozen=True)
class OutlinedFrame:
    """A recent frame in which the heads have been found, though not counted."""

    field: Field
    position: complex

    def outlines(self, position: complex, counted: Array) -> list[Outline]:
        """Moved by the stage's shift since. `counted` is from `counted_places`."""
        shift, outlines = self.position - position, []
        for head in self.field.heads:
            distances = np.abs(counted - complex(head.x, head.y) - self.position)
            if (distances < _SAME_PLACE_LENGTHS * head.length_px).any():
                standing = OutlineState.COUNTED
            elif head.rejection or Fault.BLURRED in self.field.faults:
                standing = OutlineState.UNUSABLE
            else:
                standing = OutlineState.NEW
            outlines.append(Outline(head.outline + np.array([shift.real, shift.imag]), standing))
        return outlines


def preview(
    frame: LiveFrame, optics: Optics, setup: Setup, params: DetectionParams | None
) -> OutlinedFrame | None:
    """`params` are those of an earlier frame, which saves looking for the scale."""
    images = [ArraySource("", frame.pixels)]
    if params:
        seen = Survey(images, MeasureOptions(params.optics, setup, params=params, thumbnails=False))
    else:
        seen = finish(survey(images, setup, optics, thumbnails=False))
    fields = finish(measure_surveyed(seen)).fields
    return OutlinedFrame(fields[0], frame.position) if fields else None


def counted_places(sample: Sample, positions: Mapping[str, complex]) -> Array:
    """Where on the slide each view of a counted cell lies, as x + iy, given each image's place."""
    counted = sample.counted()
    return np.array(
        [
            positions[field.path] + complex(head.x, head.y)
            for field in sample.fields
            if field.path in positions
            for place, head in enumerate(field.heads)
            if sample.repeats.get(key := (field.digest, place), key) in counted
        ],
        complex,
    )
