"""Label phase-contrast heads from fluorescence images of the same fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from acrosome_app.analysis.crops import crops_of
from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.calls import HeadKey, Mark, Selection
from acrosome_app.domain.errors import AcrosomeError, UnreadableImageError
from acrosome_app.domain.heads import Field, SkippedFile
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.labels import Label
from acrosome_app.domain.messages import Message, SkipReason
from acrosome_app.domain.samples import Sample
from acrosome_app.imaging.acrosome_stain import Stain, brightness, suggest_threshold
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.images import list_images, read_frames
from acrosome_app.storage.database.labels import Labels

_PHASE_WORDS = {"phase", "ph", "pc", "bf", "trans", "contrast"}
_STAIN_WORDS = {"fluorescence", "fluor", "fluo", "fl", "fitc", "pna", "psa", "gfp", "green"}
_DOUBT = 0.1
"""Heads this near the threshold, on the scale of `brightness`, could be of either class."""
_LEAST_ALIGNED_SHARE = 0.25
"""In a good sample many fields have no lit acrosome, and so cannot be aligned."""
_LIT_QUANTILE = 0.95
_STRAY_GLOW = 0.5
"""A glow of half a lit acrosome, where no head is, belongs to another field."""


@dataclass(frozen=True, eq=False)
class StainReading:
    sample: Sample
    """The phase-contrast fields that were paired; files that were not are in `skipped`."""
    keys: tuple[HeadKey, ...]
    brightness: Array
    threshold: float
    """A suggestion."""
    shift_px: complex

    def doubtful(self, threshold: float) -> tuple[float, float]:
        return threshold - _DOUBT, threshold + _DOUBT

    def marks(self, threshold: float, *, bright_is_damaged: bool) -> dict[HeadKey, Mark]:
        """Heads near the threshold get no label."""
        low, high = self.doubtful(threshold)
        return {
            key: Mark.DAMAGED if (value > threshold) == bright_is_damaged else Mark.INTACT
            for key, value in zip(self.keys, self.brightness, strict=True)
            if not low < value < high
        }

    def keep(self, marks: Mapping[HeadKey, Mark], store: Labels, options: MeasureOptions) -> None:
        """No score chose these heads, so all count as drawn at random."""
        labels = {key: Label(mark, Selection.RANDOM) for key, mark in marks.items()}
        crops = crops_of(self.sample.fields, labels)
        store.save(self.sample.fields, labels, options.optics, options.setup.species, crops)


def pair_files(phase_folder: Path, stain_folder: Path) -> tuple[dict[Path, Path], list[Path]]:
    """Pairs whose names differ only by words such as "phase" and "fitc", and the files left over.

    In one shared folder, those words also tell the two kinds apart.
    """
    phase, stain = list_images([phase_folder]), list_images([stain_folder])
    if phase_folder == stain_folder:
        stain = [path for path in stain if _STAIN_WORDS & set(_words(path.stem))]
    phase = [path for path in phase if path not in stain]

    def name(path: Path, folder: Path) -> tuple[str, ...]:
        words = _words(str(path.relative_to(folder).with_suffix("")))
        return tuple(word.lstrip("0") for word in words if word not in _PHASE_WORDS | _STAIN_WORDS)

    partners = {name(path, stain_folder): path for path in stain}
    pairs = {
        path: partners.pop(key) for path in phase if (key := name(path, phase_folder)) in partners
    }
    if not pairs and len(phase) == len(stain):  # a camera that numbers on; registration checks it
        pairs = dict(zip(phase, stain, strict=True))
    paired = {*pairs, *pairs.values()}
    return pairs, [path for path in phase + stain if path not in paired]


def read_stain(
    phase_folder: Path, stain_folder: Path, options: MeasureOptions
) -> Job[StainReading]:
    pairs, single = pair_files(phase_folder, stain_folder)
    if not pairs:
        raise AcrosomeError(
            'No images could be paired. Name each pair alike, as in "12 phase.tif" and "12 '
            'fitc.tif".'
        )
    sample = yield from measure(list(pairs), options)
    skipped = [
        *sample.skipped,
        *(SkippedFile(str(path), Message(SkipReason.NO_PARTNER)) for path in single),
    ]
    fields = [field for field in sample.fields if field.accepted]
    shifts: dict[Field, complex | None] = {}
    for done, field in enumerate(fields):
        yield Progress("Aligning the pairs", done, len(fields))
        try:
            shifts[field] = _stain(field, pairs).shift_px()
        except UnreadableImageError as error:
            skipped.append(SkippedFile(str(pairs[Path(field.path)]), error.reason))
    known = np.array([shift for shift in shifts.values() if shift is not None])
    if len(known) < max(1, _LEAST_ALIGNED_SHARE * len(shifts)):
        raise AcrosomeError(
            "The glow does not lie on the heads. Check that each pair shows the same field."
        )
    usual = complex(np.median(known.real), np.median(known.imag))

    signals: dict[Field, Array] = {}
    strays: dict[Field, float] = {}
    for done, (field, shift) in enumerate(shifts.items()):
        yield Progress("Reading the acrosomes", done, len(shifts))
        stain = _stain(field, pairs)
        signals[field] = stain.signals(field.accepted, usual if shift is None else shift)
        strays[field] = stain.brightest() if shift is None else 0
    # A field with no lit acrosome cannot be aligned yet is right; one that glows elsewhere is not.
    lit = np.quantile(np.concatenate(list(signals.values())), _LIT_QUANTILE)
    for field in (field for field in strays if strays[field] > _STRAY_GLOW * lit):
        skipped.append(SkippedFile(field.path, Message(SkipReason.PARTNER_SHOWS_OTHER_FIELD)))
        del signals[field]
    keys = [
        (f.digest, k) for f in signals for k, head in enumerate(f.heads) if head.rejection is None
    ]
    values = brightness(np.concatenate(list(signals.values())))
    return StainReading(
        Sample(tuple(signals), tuple(skipped)),
        tuple(keys),
        values,
        suggest_threshold(values),
        usual,
    )


def _stain(field: Field, pairs: dict[Path, Path]) -> Stain:
    for frame in read_frames(pairs[Path(field.path)], dark_field=True):
        if frame.page == field.page:
            return Stain(to_grey(frame.pixels), field)
    raise UnreadableImageError(SkipReason.PARTNER_HAS_OTHER_PAGES)


def _words(name: str) -> Sequence[str]:
    return re.findall(r"\d+|[^\W\d_]+", name.casefold())
