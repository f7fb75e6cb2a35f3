import pytest

from tests.gui.user import User


@pytest.fixture
def user(qtbot, monkeypatch):
    user = User(qtbot, monkeypatch)
    yield user
    user.quit()
