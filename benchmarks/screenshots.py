"""Take the manual's screenshots, on simulated images. Run it under a display."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from pytest import MonkeyPatch

from acrosome_app.domain.optics import Optics
from acrosome_app.gui.app import create_application
from acrosome_app.gui.controller import Page
from acrosome_app.simulation.microscope import Microscope
from benchmarks.common import ROOT
from tests.gui.user import User
from tests.stud import fill_stud
from tests.support import write_sample


def tour(user: User, folder: Path) -> None:
    def shoot(name: str) -> None:
        user.settle()
        (user.dialog or user.main_window).window().grab().save(
            str(ROOT / f"docs/images/{name}.png")
        )

    window = user.start(demo=True)
    user.main_window.resize(1366, 768)
    user.choose(window.menus.tabs[1])
    user.pick(window.sample_panel.review.gallery, 0)
    shoot("review")
    user.choose(window.menus.tabs[0])
    shoot("demo")
    user.choose(window.menus.count)
    user.fill("Technician")
    user.click("Start")
    shoot("count")
    user.dialog.reject()

    user.open_sample(fill_stud(window.controller.lab).details.sample_id)
    for name, page in (
        ("worklist", Page.WORKLIST),
        ("storage", Page.EJACULATE),
        ("herd", Page.HERD),
    ):
        user.go_to(page)
        shoot(name)

    scope = Microscope(Optics.PHASE, 64, (720, 540), 10)
    for seed in range(20):
        damaged, slide = divmod(seed, 10)
        target = folder / "labelled" / ("intact", "damaged")[damaged] / f"slide {slide}"
        write_sample(target, 40, damaged, seed, scope)
    user.choose(window.menus.train)
    user.click("Open labelled folders…", folder / "labelled")
    shoot("training")
    user.click("Train")
    user.click("Approve…")
    shoot("validation")


def main() -> None:
    application = create_application()
    with tempfile.TemporaryDirectory() as name, MonkeyPatch.context() as patch:
        os.environ["ACROSOME_HOME"] = name
        tour(user := User(QTest, patch), Path(name))
        user.quit()
    application.quit()


if __name__ == "__main__":
    main()
