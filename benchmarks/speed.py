"""Speed and memory of whole runs, on real boar fields, for acrosomes alone. Linux only.

With `--long`, also runs of up to 2,000 fields, which take several minutes.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from acrosome_app.analysis.views import View
from acrosome_app.domain.optics import DetectionParams, Optics
from acrosome_app.imaging.detection.detector import detect
from acrosome_app.imaging.features.learned import NETWORK_FILE, load_network, with_learned_features
from acrosome_app.imaging.features.patches import cut_patches
from acrosome_app.imaging.features.texture import wavelet_cooccurrence
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.io.images import read_frames
from benchmarks.common import ACROSOME, DATA, ROOT, SHARED, seconds, shared_tool, table

LENGTHS_PX = {"400x": 37, "1000x": 90}
LARGE_SIZE_PX = (8256, 5504)
BEND_PX = 22
ROUNDS = 3
"""The programs take turns, so that a slow spell of the machine favours neither."""
FIELD = DATA / "boar-stained/400x/field2.jpg"

Command = list[str | Path]
Rows = Iterator[tuple[str, str]]


def copies(magnification: str, count: int, folder: Path) -> Path:
    """Each copy is cut a little differently, so that every one is measured and then matched."""
    images = [
        Image.open(path) for path in sorted((DATA / "boar-stained" / magnification).iterdir())
    ]
    target = folder / f"{magnification}-{count}"
    target.mkdir(exist_ok=True)
    for k in range(count):
        top, left = divmod(k // 3, 26)
        images[k % 3].crop((left, top, left + 1174, top + 774)).save(
            target / f"{k}.jpg", quality=92
        )
    return target


def warped(magnification: str, count: int, folder: Path) -> Path:
    """Each copy is bent smoothly in its own way, so the matching of repeats has work to do."""
    paths = sorted((DATA / "boar-stained" / magnification).iterdir())
    target, rng = folder / f"warped-{magnification}", np.random.default_rng(0)
    target.mkdir()
    for k in range(count):
        pixels = np.asarray(Image.open(paths[k % len(paths)]))
        bends = rng.normal(0, BEND_PX, (3, 4, 2))
        places = cv2.resize(bends, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        places += np.dstack(np.indices(pixels.shape[:2])[::-1])
        x, y = places.astype(np.float32).transpose(2, 0, 1)
        bent = cv2.remap(pixels, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        Image.fromarray(bent).save(target / f"{k}.jpg", quality=92)
    return target


def mosaic(path: Path) -> Path:
    """45 megapixels of small heads, which is the costly case: it cannot be shrunk."""
    field, whole = Image.open(FIELD), Image.new("RGB", LARGE_SIZE_PX)
    for corner in product(range(0, whole.width, field.width), range(0, whole.height, field.height)):
        whole.paste(field, corner)
    whole.save(path, quality=92)
    return path


def start(command: Command, cores: int) -> subprocess.Popen[bytes]:
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    return subprocess.Popen(["taskset", "-c", chosen, *command], stdout=subprocess.DEVNULL)


def duration(command: Command, cores: int, repeats: int = 1) -> float:
    """The best time in seconds, start-up included."""

    def run() -> None:
        assert start(command, cores).wait() == 0

    return seconds(run, repeats)


def elapsed_and_cpu(command: Command, cores: int) -> tuple[float, float]:
    """Seconds on the clock, and of processor time, which other programs disturb much less."""
    before = os.times()
    elapsed = duration(command, cores)
    after = os.times()
    used = after.children_user + after.children_system
    return elapsed, used - before.children_user - before.children_system


def duration_and_memory(command: Command) -> tuple[float, float]:
    """On two cores: seconds, and the peak memory in MB of all its processes together."""
    began, process, peak = time.perf_counter(), start(command, 2), 0.0
    while process.poll() is None:
        peak = max(peak, peak_mb(process.pid))
        time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - began, peak


def peak_mb(process: int) -> float:
    """The kernel's own high-water marks, which miss no brief peak."""
    with suppress(OSError, IndexError):  # it has just ended
        kibibytes = Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return int(kibibytes) * 1024 / 1e6 + sum(peak_mb(int(child)) for child in children)
    return 0


def ours(images: Path) -> Command:
    return [*ACROSOME, "analyse", images, "--model", "boar-stained", "--assay", "acrosome"]


def baseline(folder: Path, zoom: str, table_file: Path) -> Command:
    options = "--optics", "stained", "--head-length-px", str(LENGTHS_PX[zoom])
    return [sys.executable, SHARED / "tools/baseline.py", folder, *options, "--heads", table_file]


def feature_ratio() -> float:
    grey = to_grey(np.asarray(Image.open(FIELD)))
    params = DetectionParams(Optics.STAINED, 37, bright=False)
    patches, texture = (
        cut_patches(grey, detect(grey, params), params),
        shared_tool("baseline").texture,
    )
    theirs = seconds(lambda: [texture(patch) for patch in patches.signal], 7)
    return theirs / seconds(lambda: wavelet_cooccurrence(patches.signal, patches.masks), 7)


def stage_shares(folder: Path, zoom: str, whole_seconds: float) -> str:
    """Each stage is timed by itself. The rest is the survey, matching repeats, and the checks."""
    params = DetectionParams(Optics.STAINED, LENGTHS_PX[zoom], bright=False)
    imports: Command = [sys.executable, "-c", "import acrosome_app.api, acrosome_app.cli.app"]
    spent: Counter[str] = Counter()

    def timed(stage: str, function: Callable[..., Any], *values: Any, **options: Any) -> Any:
        began, result = time.perf_counter(), function(*values, **options)
        spent[stage] += time.perf_counter() - began
        return result

    cv2.setNumThreads(1)
    load_network(NETWORK_FILE)
    timed("imports", duration, imports, 1)
    for path in folder.iterdir():
        view = timed("reading", View.of, timed("reading", next, read_frames(path)), params.optics)
        found = timed("finding heads", view.detect, params)
        heads = timed("describing them", view.heads, found, params, thumbnails=False)
        timed("the network", with_learned_features, heads)
    return ", ".join(f"{stage} {taken / whole_seconds:.0%}" for stage, taken in spent.items())


def ceiling(folder: Path) -> float:
    """What this machine's second core adds to two runs of the baseline that share nothing."""

    def side_by_side(count: int) -> None:
        commands = (baseline(FIELD.parent, "400x", folder / f"{k}.csv") for k in range(count))
        for process in [start(command, 2) for command in commands]:
            process.wait()

    return 2 * seconds(lambda: side_by_side(1), 5) / seconds(lambda: side_by_side(2), 5)


def short_runs(folder: Path) -> Rows:
    yield "the 20 features against `texture`, same patches", f"{feature_ratio():.1f}x faster"
    yield "one field", f"{duration(ours(copies('400x', 1, folder)), 2, 5):.2f} s"
    for zoom in LENGTHS_PX:
        sixty = warped(zoom, 60, folder)
        runs = (baseline(sixty, zoom, folder / "h.csv"), 1), (ours(sixty), 1), (ours(sixty), 2)
        best = np.min([[elapsed_and_cpu(*run) for run in runs] for _ in range(ROUNDS)], 0)
        (_, theirs), (on_one, cpu), (on_two, _) = best
        times = f"{cpu:.1f} s against {theirs:.1f} s of processor time"
        yield f"60 fields at {zoom}, one core", f"{theirs / cpu:.1f}x faster ({times})"
        yield f"60 fields at {zoom}, two cores against one", f"{on_one / on_two:.2f}x"
        yield f"60 fields at {zoom}, shares of one core's time", stage_shares(sixty, zoom, on_one)
        both = [*ours(sixty), "--assay", "morphology"]
        with_tails = min(elapsed_and_cpu(both, 1)[1] for _ in range(ROUNDS))
        yield f"60 fields at {zoom}, morphology adds", f"{with_tails / cpu - 1:.0%}"
    taken, memory = duration_and_memory(ours(mosaic(folder / "mosaic.jpg")))
    yield "one image of 45 megapixels", f"{memory:.0f} MB, {taken:.1f} s"
    demo: Command = ["env", "QT_QPA_PLATFORM=offscreen", *ACROSOME, "demo"]
    yield "the demo (simulated), drawn and analysed", f"{duration(demo, 2):.1f} s"


def long_runs(folder: Path) -> Rows:
    times = {}
    for count in (200, 600):
        command = ours(copies("400x", count, folder))
        one, times[count] = (duration(command, cores, 2) for cores in (1, 2))
        yield f"{count} fields, two cores against one", f"{one / times[count]:.2f}x"
    yield "two unrelated programs, two cores against one", f"{ceiling(folder):.2f}x"
    long, memory = duration_and_memory(ours(copies("400x", 2000, folder)))
    yield "2,000 fields against 200", f"{long / times[200]:.1f}x, {memory:.0f} MB"


def main() -> None:
    compileall.compile_dir(ROOT / "acrosome_app", quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as name:
        table("Speed (real images)", ("measure", "figure"), short_runs(Path(name)))
        if "--long" in sys.argv:
            table("Long runs (real images)", ("measure", "figure"), long_runs(Path(name)))


if __name__ == "__main__":
    main()
