"""How soon the window appears, and how long it ever pauses. Run it under a display."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from pytest import MonkeyPatch

from acrosome_app.domain.calls import Answer, Mark
from acrosome_app.domain.records import Details
from acrosome_app.domain.results import Analysis
from acrosome_app.domain.samples import Sample
from acrosome_app.gui.app import create_application
from acrosome_app.gui.controller import Page
from acrosome_app.lab.lab import Lab
from benchmarks.common import seconds, table
from tests.gui.user import User
from tests.stud import tallied
from tests.support import analysed, write_sample

HEADS, RECORDS, LIMIT_MS = 5000, 50_000, 100
FAST_READER_SECONDS = 0.05
HEAVY = (
    "import numpy, scipy.ndimage, pywt, skimage.segmentation, skimage.filters, "
    "sklearn.neural_network, matplotlib.figure"
)
UNTIL_PAINTED = (
    "import os, acrosome_app.__main__ as entry, acrosome_app.gui.main_window as frame;"
    "frame.MainWindow.paintEvent = lambda *_: os._exit(0); entry.main()"
)


def start_up() -> tuple[float, float]:
    """Seconds from starting Python to the first paint, and to having the heavy libraries."""
    window, heavy = (
        seconds(lambda c=code: subprocess.run([sys.executable, "-c", c], check=True), 7)
        for code in (UNTIL_PAINTED, HEAVY)
    )
    return window, heavy


def fill(lab: Lab, images: Path) -> None:
    """A tally copied into many records, and an analysis grown into one large sample."""
    lab.library.activate("boar-stained")
    counted = tallied(lab, Details("tally"), damaged=20, days_ago=1)
    record = analysed(lab, images)
    bare = Analysis(Sample(), counted.analysis.result)
    for k in range(RECORDS):
        details = Details(f"sample {k}", f"boar {k % 200}", batch=f"B{k}")
        lab.records.save(
            replace(counted, number=f"N{k}", edition=0, details=details, analysis=bare)
        )
    fields = list(record.analysis.sample.fields)
    while sum(len(field.accepted) for field in fields) < HEADS:
        fields.append(replace(fields[len(fields) - 10], digest=f"{len(fields):064}"))
    large = lab.editor.analyser().analyse(Sample(tuple(fields)), lab.settings.criteria)
    lab.records.save(
        replace(record, number="L", edition=0, details=Details("large", "boar 1"), analysis=large)
    )


def pause_and_wait_ms(user: User, action: Callable[[], object]) -> tuple[float, float]:
    """The longest time in which the window does not respond, and the time until all is done."""
    beats, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    action()
    user.settle()
    timer.stop()
    beats.append(time.perf_counter())
    return 1000 * np.diff(beats).max(), 1000 * (beats[-1] - beats[0])


def pauses(user: User, images: Path, folder: Path) -> dict[str, tuple[float, float]]:
    window = user.start()
    review, menus = window.sample_panel.review, window.menus
    actions = {
        "open the sample": lambda: user.open_sample("large"),
        "next field": menus.next_field.trigger,
        "show the gallery": menus.tabs[1].trigger,
        "scroll to its end": lambda: user.pick(review.gallery, len(review.keys) - 1),
        "mark a head": lambda: user.press(review.gallery, "D"),
        "select all heads": lambda: user.press(review.gallery, "Ctrl+A"),
        "mark all heads": lambda: user.press(review.gallery, "I"),
        "undo": menus.undo.trigger,
        "sort the gallery": lambda: review.order.setCurrentIndex(2),
        "export a workbook": lambda: user.choose(menus.export, folder / "a.xlsx"),
        "export a PDF": lambda: user.choose(menus.export, folder / "a.pdf"),
        "open the worklist": menus.pages[Page.WORKLIST].trigger,
        "sort it": lambda: window.worklist.table.sortByColumn(4, Qt.SortOrder.DescendingOrder),
        "search it": lambda: QTest.keyClicks(window.worklist.search, "boar 17"),
        "open the herd": menus.pages[Page.HERD].trigger,
        "open an ejaculate": menus.pages[Page.EJACULATE].trigger,
        "analyse another sample": lambda: user.drop(images),
        "edit its details": menus.details.trigger,
    }
    return {name: pause_and_wait_ms(user, action) for name, action in actions.items()}


def next_head_ms(user: User) -> float:
    """The slowest of 30 calls on the open sample, from the key to the painted head."""
    user.choose(user.window.menus.count)
    user.fill("Tech")
    user.click("Start")
    count, waits = user.dialog, []
    for call in [Mark.INTACT, Mark.INTACT, Mark.DAMAGED] * 10:
        waits.append(
            seconds(lambda c=call: (count.keys.calls[Answer(c)].trigger(), count.repaint()), 1)
        )
        time.sleep(FAST_READER_SECONDS)
    count.reject()
    return 1000 * max(waits)


def main() -> None:
    application = create_application()
    with tempfile.TemporaryDirectory() as name, MonkeyPatch.context() as patch:
        folder = Path(name)
        os.environ["ACROSOME_HOME"] = name
        shown, heavy = start_up()
        row = f"{shown:.2f} s", f"{heavy:.2f} s", shown / heavy
        table("Start-up", ("first paint", "importing the heavy libraries", "ratio"), [row])
        fill(Lab(folder), images := write_sample(folder / "images", 120, 0.2, 0))
        found = pauses(user := User(QTest, patch), images, folder)
        user.dialog.reject()
        print(f"Guided count: the next head within {next_head_ms(user):.0f} ms (simulated)")
        user.quit()
    table(
        f"Longest pause with {HEADS:,} heads and {RECORDS:,} records (simulated)",
        ("action", "ms", f"over the {LIMIT_MS} ms allowed", "ms until it is done"),
        [
            (name, f"{pause:.0f}", f"{pause / LIMIT_MS:.2f}", f"{wait:.0f}")
            for name, (pause, wait) in found.items()
        ],
    )
    application.quit()


if __name__ == "__main__":
    main()
