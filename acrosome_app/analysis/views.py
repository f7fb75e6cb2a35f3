"""A picture as the head finder sees it, and the heads that are cut from it."""

from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.assays import STAINS
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.heads import Head, Rejection
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.colour import any_dye, without_eosin
from acrosome_app.imaging.detection.background import background_at
from acrosome_app.imaging.detection.detector import Detection, detect
from acrosome_app.imaging.detection.ellipses import RAYS
from acrosome_app.imaging.features.descriptors import describe
from acrosome_app.imaging.features.patches import cut_patches, cut_thumbnails, network_patch
from acrosome_app.imaging.margins import photograph_area
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.frames import Frame

_MOST_AT_ONCE = 24  # heads described together; more leave the processor's cache
_PINK_OVER_NOISE = 3.5
"""Real pink heads stand 4 times above the colour noise of the slide."""


@dataclass(frozen=True, eq=False)
class View:
    pixels: Array
    """The part that the camera took, without any margin."""
    origin: complex
    """Where that part starts in the whole picture."""
    measured: Array
    """The grey levels on which features are measured."""
    searched: Array
    """What heads are looked for in: `measured`, unless that would hide those of one colour."""

    @classmethod
    def of(cls, frame: Frame, optics: Optics, stain: str = "", *, trim: bool = True) -> "View":
        pixels, origin = frame.pixels, 0j
        if trim:
            rows, columns = photograph_area(pixels)
            pixels = pixels[rows, columns]
            origin = complex(columns.start, rows.start)
        if stain and pixels.ndim == 3:
            alike = STAINS[stain][1].picture(pixels)
            glowing = optics is Optics.FLUORESCENCE  # a model of such images may read them too
            return cls(pixels, origin, to_grey(pixels) if glowing else alike, alike)
        dyes = any_dye(pixels) if optics is Optics.FLUORESCENCE else None
        grey = to_grey(pixels)
        return cls(pixels, origin, grey, grey if dyes is None else dyes)

    def detect(self, params: DetectionParams) -> Detection:
        found = detect(self.searched, params)
        if self.searched is self.measured:
            return found
        return replace(found, background=background_at(self.measured, params, found.shapes.centre))

    def heads(
        self, found: Detection, params: DetectionParams, *, thumbnails: bool
    ) -> tuple[Head, ...]:
        """Placed in the whole picture, each outline starting at its apex."""
        shapes = found.shapes
        batches = np.array_split(np.arange(len(shapes)), len(shapes) // _MOST_AT_ONCE + 1)
        patches = (cut_patches(self.measured, found[batch], params) for batch in batches)
        features = np.vstack([describe(batch, bright=params.bright) for batch in patches])
        crops = [b""] * len(shapes)
        if thumbnails:
            crops = cut_thumbnails(Frame(self.pixels).to_uint8(), found)
        from_centre = (found.outlines - shapes.centre[:, None]) / shapes.heading[:, None]
        order = (abs(np.angle(from_centre)).argmin(1)[:, None] + np.arange(RAYS)) % RAYS
        points = np.take_along_axis(found.outlines, order, 1) + self.origin
        outlines = np.stack([points.real, points.imag], 2).astype(np.float32)
        centres, axes = shapes.centre + self.origin, shapes.heading * shapes.length
        return tuple(
            Head(
                x=float(centres[k].real),
                y=float(centres[k].imag),
                length_px=float(shapes.length[k]),
                width_px=float(shapes.width[k]),
                outline=outlines[k],
                rejection=found.rejections[k],
                features=features[k],
                thumbnail=crops[k],
                patch=network_patch(
                    self.measured, shapes.centre[k], axes[k], bright=params.bright
                ).tobytes(),
            )
            for k in range(len(shapes))
        )

    def eosin_heads(
        self, white: Detection, params: DetectionParams, *, thumbnails: bool
    ) -> tuple[Head, ...]:
        """The pink heads beside bright ones, which betray an eosin-nigrosin vitality stain."""
        lit_slide = params.bright and params.optics is Optics.PHASE
        if not lit_slide or self.pixels.ndim == 2 or not white.accepted.any():
            return ()
        stained = DetectionParams(Optics.STAINED, params.length_px, bright=False)
        redness = without_eosin(self.pixels)
        found = detect(redness, stained)
        distances = abs(found.shapes.centre[:, None] - white.shapes.centre[white.accepted])
        apart = distances.min(1) > params.length_px / 2
        alike = abs(np.log(found.shapes.length / params.length_px)) < np.log(1.4)
        alike &= found.metrics.body > _PINK_OVER_NOISE * found.clutter
        pink = found[np.flatnonzero(found.accepted & apart & alike)].rejected(Rejection.COLOUR)
        return replace(self, measured=redness).heads(pink, stained, thumbnails=thumbnails)
