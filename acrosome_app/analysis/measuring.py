"""From images to a sample of measured fields."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from acrosome_app.analysis.fields import (
    MeasureOptions,
    measure_frame,
    measure_source,
    shows_heads,
)
from acrosome_app.analysis.repeats import with_repeats_found
from acrosome_app.analysis.videos import measure_recording
from acrosome_app.domain.arrays import Array
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.heads import Field, SkippedFile
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.optics import Optics, Setup
from acrosome_app.domain.samples import Sample
from acrosome_app.imaging.quality import apparent_optics
from acrosome_app.io.frames import Frame, FrameSource
from acrosome_app.io.images import FileSource, list_sources, recording_in
from acrosome_app.io.recordings import Recording, sharp_frames
from acrosome_app.system.parallel import ordered_map

Images = Sequence[Path | FrameSource]
"""Image files, folders of them, and other sources of frames."""

_PROBES = 6
"""Frames on which the scale and optics are judged. Each holds several heads; a crop holds one."""
_CROP_PROBES = 25
_HEADS_TO_TELL_OPTICS = 8


def measure(
    images: Images,
    options: MeasureOptions,
    *,
    into: Sample | None = None,
    any_optics: bool = False,
    each_cell_once: bool = True,
) -> Job[Sample]:
    """Find the heads in all the images, and add them to a sample.

    With `any_optics`, images that show no heads under the given optics are tried under the
    others, so that the result can say which model would suit them.
    """
    sample, sources = into or Sample(), list_sources(images)
    known = next((field.params for field in sample.fields if field.params and field.accepted), None)
    if known:
        options = replace(options, optics=known.optics, params=known)
    fields = {field.digest: field for field in sample.fields}
    retried = {source.name for source in sources}
    skipped = [file for file in sample.skipped if file.path not in retried]
    duplicates = list(sample.duplicates)
    for item in (yield from measure_all(sources, options, any_optics=any_optics)):
        if isinstance(item, SkippedFile):
            skipped.append(item)
        elif item.digest not in fields:
            fields[item.digest] = item
        elif item.source != fields[item.digest].source and item.source not in duplicates:
            duplicates.append(item.source)
    sample = Sample(tuple(fields.values()), tuple(skipped), tuple(duplicates), sample.review)
    return with_repeats_found(sample) if each_cell_once else sample


def measure_all(
    sources: Sequence[FrameSource], options: MeasureOptions, *, any_optics: bool = False
) -> Job[list[Field | SkippedFile]]:
    if options.params is None:
        yield Progress("Measuring the scale", 0, len(sources))
        options = _with_params(options, sources, any_optics)
    found: list[Field | SkippedFile] = []
    with closing(ordered_map(partial(_measure_stills, options), sources)) as measured:
        for done, (source, items) in enumerate(zip(sources, measured, strict=True), 1):
            if not isinstance(items, list):
                items = yield from measure_recording(options, items, source.name)
            found += items
            yield Progress("Finding heads", done, len(sources))
    return found


def _measure_stills(
    options: MeasureOptions, source: FrameSource
) -> list[Field | SkippedFile] | Recording:
    """A recording is handed back: it takes long, so it needs progress and a way to stop."""
    recording = _recording(source)
    return measure_source(options, source) if recording is None else recording


def _recording(source: FrameSource) -> Recording | None:
    return recording_in(source.path) if isinstance(source, FileSource) else None


def optics_of(images: Images, setup: Setup, *, crops: bool = False) -> Optics | None:
    """How these images seem to have been taken, judged on a few; None if they show no heads."""
    sources = list_sources(images)
    options = _with_params(
        MeasureOptions(Optics.PHASE, setup, crops, thumbnails=False), sources, True
    )
    if options.params is None and not crops:
        return None
    features: list[Array] = []
    for frame in _probes(options, sources, _CROP_PROBES if crops else _PROBES):
        features += [head.features for head in measure_frame(options, frame, "").accepted]
        if len(features) >= _HEADS_TO_TELL_OPTICS:
            break
    return apparent_optics(np.array(features)) if features else None


def _with_params(
    options: MeasureOptions, sources: Sequence[FrameSource], any_optics: bool
) -> MeasureOptions:
    if options.crops:
        return replace(
            options, params=options.estimate_crop_params(_probes(options, sources, _CROP_PROBES))
        )
    others = [optics for optics in Optics if any_optics and optics is not options.optics]
    doubtful = []
    for trial in (options, *(replace(options, optics=optics) for optics in others)):
        if params := trial.estimate_params(_probes(trial, sources, _PROBES)):
            found = replace(trial, params=params)
            if not any_optics or _finds_heads(found, sources):
                return found
            doubtful.append(found)
    return doubtful[0] if doubtful else options


def _finds_heads(options: MeasureOptions, sources: Sequence[FrameSource]) -> bool:
    """Under the wrong optics a scale may be found, and then every head be rejected."""
    return any(shows_heads(options, frame) for frame in _probes(options, sources, _PROBES))


def _probes(options: MeasureOptions, sources: Sequence[FrameSource], most: int) -> Iterator[Frame]:
    def spread() -> Iterator[Frame]:
        for source in sources[:: max(1, len(sources) // most)]:
            with suppress(UnreadableImageError):  # reported when its turn comes
                if (recording := _recording(source)) is None:
                    yield from options.frames_of(source)
                else:
                    yield from sharp_frames(recording, max(1, most // len(sources)))

    return islice(spread(), most)
