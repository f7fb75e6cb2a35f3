"""The window in a made-up language, in which every text is put between brackets."""

import gettext

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCalendarWidget, QCheckBox, QPushButton

from acrosome_app.domain.optics import Setup, Species
from acrosome_app.storage.library import AUTOMATIC
from acrosome_app.text import translation


class Bracketed(gettext.NullTranslations):
    def gettext(self, message):
        return f"[{message}]"

    def ngettext(self, singular, plural, count):
        return f"[{super().ngettext(singular, plural, count)}]"


@pytest.fixture
def window(user, lab, small, monkeypatch):
    monkeypatch.setattr(translation, "_catalogue", lambda _code: Bracketed())
    window = user.start()
    user.drop(small)
    return window


def unmarked(widget):
    """Qt words its own calendars."""
    calendars = widget.findChildren(QCalendarWidget)
    controls = [
        control
        for kind in (QPushButton, QCheckBox, QAction)
        for control in widget.findChildren(kind)
        if not any(control in calendar.findChildren(kind) for calendar in calendars)
    ]
    texts = {control.text() for control in controls}
    return {text for text in texts if any(map(str.isalpha, text)) and not text.startswith("[")}


def test_menus_buttons_and_dialogs_are_translated(user, window):
    assert unmarked(user.main_window) == set()
    menus = window.menus
    for action in (menus.settings, menus.details, menus.setups, menus.train, menus.delete):
        user.choose(action)
        assert unmarked(user.dialog) == set(), action.text()
        user.click("[Cancel]")


def test_choices_do_not_depend_on_their_labels(user, window):
    lab = window.controller.lab
    user.select(window.toolbar.model, "[Automatic]")
    user.select(window.toolbar.setup, "[Automatic]")
    assert lab.library.choice() == AUTOMATIC
    assert lab.settings.setup_name == Setup().name

    user.choose(window.menus.setups)
    user.dialog.name.setEditText("Bench {2}")
    user.select(user.dialog.species, "[bull]")
    user.select(user.dialog.source, "[Pixel size]")
    user.click("[Save and use]")
    assert lab.settings.setup == Setup("Bench {2}", Species.BULL, um_per_px=0.1)
    assert window.toolbar.setup.currentText() == "Bench {2}"

    user.select(window.worklist.filter, "[Signed off]")
    assert user.listed() == []
    user.select(window.worklist.filter, "[Not signed off]")
    assert len(user.listed()) == 1
