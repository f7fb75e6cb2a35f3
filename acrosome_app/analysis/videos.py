"""From a video to measured fields, with progress and in bounded memory."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from acrosome_app.analysis.fields import MeasureOptions, measure_frame
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.heads import Field, SkippedFile
from acrosome_app.domain.jobs import Job, Progress
from acrosome_app.io.recordings import Recording, swept
from acrosome_app.system.parallel import cores

_QUEUED_FRAMES = 8
_FRAMES_FOR_EACH_REPORT = 10


def measure_recording(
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
    return [*sorted(fields, key=lambda field: field.page), *skipped]
