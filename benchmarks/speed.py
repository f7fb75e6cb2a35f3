"""Speed and memory, as ratios within one run, on real boar fields. Linux only."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from acrosome_app.domain.optics import Look, Optics
from acrosome_app.imaging.detection import detect
from acrosome_app.imaging.patches import cut_patches
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.imaging.texture import wavelet_cooccurrence
from benchmarks.common import ACROSOME, DATA, SHARED, seconds, shared_tool, table

LENGTHS_PX = {"400x": 37, "1000x": 90}


def copies(magnification: str, count: int, folder: Path) -> Path:
    """Each copy is cut a little differently, because identical images are counted once."""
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


def run(command: list[str | Path], cores: int) -> tuple[float, float]:
    """Seconds, start-up included, and the peak memory in MB of all its processes together."""
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    peak = 0.0

    def watch() -> None:
        nonlocal peak
        process = subprocess.Popen(["taskset", "-c", chosen, *command], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, memory_mb(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        assert process.returncode == 0

    return seconds(watch), peak


def memory_mb(process: int) -> float:
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(
        memory_mb(int(child)) for child in children
    )


def ours(folder: Path, cores: int) -> tuple[float, float]:
    return run([*ACROSOME, "analyse", folder, "--model", "boar-stained"], cores)


def feature_ratio() -> float:
    grey = to_grey(np.asarray(Image.open(DATA / "boar-stained/400x/field2.jpg")))
    look = Look(Optics.STAINED, 37, bright=False)
    patches, texture = cut_patches(grey, detect(grey, look), look), shared_tool("baseline").texture
    theirs = seconds(lambda: [texture(patch) for patch in patches.signal], 7)
    return theirs / seconds(lambda: wavelet_cooccurrence(patches.signal, patches.masks), 7)


def main() -> None:
    rows = [("the 20 features against `texture`, same patches", f"{feature_ratio():.1f}x faster")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for magnification, length in LENGTHS_PX.items():
            sixty = copies(magnification, 60, folder)
            baseline = [sys.executable, SHARED / "tools/baseline.py", sixty, "--optics", "stained"]
            theirs, _ = run(
                [*baseline, "--head-length-px", str(length), "--heads", folder / "h.csv"], 1
            )
            own, _ = ours(sixty, 1)
            rows.append(
                (
                    f"60 fields at {magnification}, one core",
                    f"{theirs / own:.1f}x faster ({own:.1f} s against {theirs:.1f} s)",
                )
            )
            rows.append(
                (
                    f"60 fields at {magnification}, two cores against one",
                    f"{own / ours(sixty, 2)[0]:.2f}x",
                )
            )
        few = copies("400x", 200, folder)
        short, _ = ours(few, 2)
        rows.append(
            ("200 fields at 400x, two cores against one", f"{ours(few, 1)[0] / short:.2f}x")
        )
        long, memory = ours(copies("400x", 2000, folder), 2)
        rows.append(("2,000 fields against 200", f"{long / short:.1f}x the time, {memory:.0f} MB"))
    table("Speed (real images)", ("measure", "figure"), rows)


if __name__ == "__main__":
    main()
