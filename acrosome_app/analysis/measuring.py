"""From surveyed images to a sample of measured fields, in one pass."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial

from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.analysis.repeats import with_repeats_found
from acrosome_app.analysis.survey import Images, Survey, recording_of, with_scale
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.heads import Field, SkippedFile
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.domain.samples import Sample
from acrosome_app.io.frames import FrameSource
from acrosome_app.io.images import list_sources
from acrosome_app.io.recordings import Recording, swept
from acrosome_app.system.parallel import cores, ordered_map

_QUEUED_FRAMES = 8
_FRAMES_FOR_EACH_REPORT = 10


def measure_surveyed(
    surveyed: Survey, *, into: Sample | None = None, each_cell_once: bool = True
) -> Job[Sample]:
    """Find the heads in all the images, and add them to a sample."""
    sample = into or Sample()
    fields = {field.digest: field for field in sample.fields}
    retried = {source.name for source in surveyed.sources}
    skipped = [file for file in sample.skipped if file.path not in retried]
    duplicates = list(sample.duplicates)
    for item in (yield from _measure_sources(surveyed)):
        if isinstance(item, SkippedFile):
            skipped.append(item)
        elif item.digest not in fields:
            fields[item.digest] = item
        elif item.source != fields[item.digest].source and item.source not in duplicates:
            duplicates.append(item.source)
    sample = Sample(tuple(fields.values()), tuple(skipped), tuple(duplicates))
    return with_repeats_found(sample) if each_cell_once else sample


def measure(images: Images, options: MeasureOptions, *, each_cell_once: bool = True) -> Job[Sample]:
    """Under the given optics alone."""
    surveyed = yield from _scale_surveyed(list_sources(images), options)
    return (yield from measure_surveyed(surveyed, each_cell_once=each_cell_once))


def measure_all(
    sources: Sequence[FrameSource], options: MeasureOptions
) -> Job[list[Field | SkippedFile]]:
    """Every frame under the given optics. Copies stay, except those within one recording."""
    return (yield from _measure_sources((yield from _scale_surveyed(sources, options))))


def _scale_surveyed(sources: Sequence[FrameSource], options: MeasureOptions) -> Job[Survey]:
    if options.params is None:
        yield Progress("Measuring the scale", 0, len(sources))
        options = with_scale(options, sources)
    return Survey(sources, options)


def _measure_sources(surveyed: Survey) -> Job[list[Field | SkippedFile]]:
    sources, options = surveyed.sources, surveyed.options
    found: list[Field | SkippedFile] = []
    with closing(ordered_map(partial(_measure_stills, options), sources)) as measured:
        for done, (source, items) in enumerate(zip(sources, measured, strict=True), 1):
            if not isinstance(items, list):
                items = yield from _measure_recording(options, items, source.name)
            found += items
            yield Progress("Finding heads", done, len(sources))
    return found


def _measure_stills(
    options: MeasureOptions, source: FrameSource
) -> list[Field | SkippedFile] | Recording:
    """A recording is handed back: it takes long, so it needs progress and a way to stop."""
    if (recording := recording_of(source)) is not None:
        return recording
    found: list[Field | SkippedFile] = []
    try:
        for frame in options.frames_of(source):
            found.append(measure_frame(options, frame, source.name))
    except UnreadableImageError as error:
        found.append(SkippedFile(source.name, error.reason))
    return found


def _measure_recording(
    options: MeasureOptions, recording: Recording, name: str
) -> Job[list[Field | SkippedFile]]:
    """This thread follows the stage, while others measure the frames that it keeps."""
    fields: list[Field] = []
    skipped = []
    pending: deque[Future[Field]] = deque()
    with ThreadPoolExecutor(max(1, cores() - 1)) as pool:
        try:
            length = len(recording)
            for count, (page, frames) in enumerate(swept(recording)):
                pending += (pool.submit(measure_frame, options, frame, name) for frame in frames)
                while len(pending) > _QUEUED_FRAMES:
                    fields.append(pending.popleft().result())
                if count % _FRAMES_FOR_EACH_REPORT == 0:
                    yield Progress("Finding heads", page, max(page, length))
        except UnreadableImageError as error:
            skipped.append(SkippedFile(name, error.reason))
        fields += (future.result() for future in pending)
    distinct: dict[str, Field] = {}  # a frame that comes again is nobody's copy
    for field in sorted(fields, key=lambda field: field.page):
        distinct.setdefault(field.digest, field)
    return [*distinct.values(), *skipped]
