"""Whole runs on a simulated sweep, against its playing time. Linux only."""

import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import Optics
from acrosome_app.io.video import Video, decode, write_video
from acrosome_app.system.parallel import cores
from benchmarks.common import ACROSOME, table
from benchmarks.speed import duration_and_memory
from benchmarks.sweep import SIZE_PX, simulated_sweep

_PER_SECOND = 25


def four_times(video: Path) -> Iterator[Array]:
    """Mirrored in each way, so that no frame comes twice."""
    for axes in ((), (0,), (1,), (0, 1)):
        yield from (np.flip(pixels, axes) for pixels in decode(video))


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def row(video: Path) -> list[object]:
    playing, before = len(Video(video)) / _PER_SECOND, processor_seconds()
    taken, memory = duration_and_memory([*ACROSOME, "analyse", video, "--model", "boar-phase"])
    ratios = taken / playing, (processor_seconds() - before) / playing
    return [f"{playing:.0f} s", *(f"{ratio:.2f}" for ratio in ratios), f"{memory:.0f} MB"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.avi"), Path(folder, "long.avi")
        write_video(short, simulated_sweep(Optics.PHASE).frames(), per_second=_PER_SECOND)
        write_video(long, four_times(short), per_second=_PER_SECOND)
        rows = [row(short), row(long)]
    title = f"A simulated sweep of {SIZE_PX[0]} × {SIZE_PX[1]} at {_PER_SECOND} frames a second"
    header = "plays for", "time over that", "processor time over that", "peak memory"
    table(f"{title}; cores: {min(2, cores())}", header, rows)


if __name__ == "__main__":
    main()
