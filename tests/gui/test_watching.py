import shutil

import pytest
import tifffile

from tests.support import one_field

pytestmark = pytest.mark.usefixtures("lab")


def test_the_technician_hears_of_what_the_watch_cannot_count(user, tmp_path):
    (folder := tmp_path / "camera").mkdir()
    pixels = one_field().pixels
    tifffile.imwrite(folder / "earlier.tif", pixels)
    window = user.start()
    user.click("Next sample…")
    user.fill("live")
    user.click("Start", folder)
    tifffile.imwrite(folder / "earlier.tif", pixels[::-1], append=True)
    user.wait(lambda: user.dialog)
    assert "earlier.tif was there before" in user.dialog.text()
    user.click("OK")
    assert window.controller.watching
    shutil.rmtree(folder)
    user.wait(lambda: user.dialog)
    assert "camera cannot be watched" in user.dialog.text()
    assert not window.controller.watching


def test_the_last_picture_counts_and_the_next_slides_does_not(user, small, tmp_path):
    last, next_slide = sorted(small.iterdir())[:2]
    window = user.start()
    user.click("Next sample…")
    user.fill("boar 1")
    user.click("Start", tmp_path)
    shutil.copy(last, tmp_path)
    user.choose(window.menus.next_sample)
    shutil.copy(next_slide, tmp_path)
    assert window.controller.watching is None
    assert [field.name for field in window.controller.record.analysis.sample.fields] == [last.name]
