import pytest

from acrosome_app.gui.app import use_language
from acrosome_app.text.translation import ENGLISH
from tests.gui.user import User


@pytest.fixture
def user(qtbot, monkeypatch):
    """On a computer with no camera, whatever is plugged into this one."""
    monkeypatch.setattr("PySide6.QtMultimedia.QMediaDevices.videoInputs", list)
    user = User(qtbot, monkeypatch)
    yield user
    user.quit()
    monkeypatch.delenv("ACROSOME_LANGUAGE", raising=False)
    use_language(ENGLISH)  # a window sets it for the whole process
