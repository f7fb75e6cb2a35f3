"""Every screen at 1366 by 768 and 150%, less the taskbar and the title bar."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QTextBrowser, QToolBar

from acrosome_app.gui.widgets.basic import OneLine
from tests.gui.screens import empty_screens, screens
from tests.stud import fill_stud

WIDTH, HEIGHT = round(1366 / 1.5), round(768 / 1.5) - 50


def clipped(window):
    least = window.minimumSizeHint()
    if least.width() > WIDTH or least.height() > HEIGHT:
        yield f"needs {least.width()} by {least.height()}"
    for area in (*window.findChildren(QScrollArea), *window.findChildren(QTextBrowser)):
        if area.isVisible() and area.horizontalScrollBar().maximum():
            yield "scrolls sideways"
    for bar in window.findChildren(QToolBar):
        if bar.isVisible() and bar.sizeHint().width() > bar.width():
            yield "hides part of the toolbar"
    for widget in (*window.findChildren(QLabel), *window.findChildren(QAbstractButton)):
        if widget.isVisible() and widget.text() and not isinstance(widget, OneLine):
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            if (
                widget.heightForWidth(widget.width()) > widget.height()
                if wraps
                else widget.minimumSizeHint().width() > widget.width()
            ):
                yield widget.text()


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("es", "dark")])
def test_nothing_clips(user, lab, day, language, theme):
    def tour():
        yield from empty_screens(user)
        fill_stud(user.window.controller.lab, weeks=2)
        yield from screens(user, day)

    lab.save_settings(replace(lab.settings, language=language, theme=theme))
    user.start()
    user.main_window.resize(WIDTH, HEIGHT)
    found = []
    for name in tour():
        window = user.dialog or user.main_window
        fills_screen = window.width() > 0.9 * window.screen().size().width()  # which is smaller
        window.resize(WIDTH if fills_screen else window.width(), min(window.height(), HEIGHT))
        user.settle()
        found += [f"{name}: {fault}" for fault in clipped(window)]
    assert not found, "\n".join(found)
