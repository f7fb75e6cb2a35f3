import io

import numpy as np
from PIL import Image

from acrosome_app.analysis.crops import CROP_LENGTHS
from acrosome_app.domain.calls import Mark
from acrosome_app.io.video import write_video
from tests import sweeps


def test_a_dropped_video_is_counted_on_crops_of_its_own_frames(user, tmp_path):
    write_video(path := tmp_path / "boar 7.mp4", sweeps.frames(), codec="mp4v")
    window = user.start()
    user.drop(path)
    sample = window.controller.record.analysis.sample
    assert window.controller.record.details.sample_id == "boar 7"
    user.click("Start the guided count")
    user.fill("Tech")
    user.click("Start")
    count, pages = user.dialog, {field.digest: field.page for field in sample.fields}
    called = []
    while key := count.session.next_head():
        head, crop = count.head_view.head, Image.open(io.BytesIO(count.head_view.crop))
        reach = round(CROP_LENGTHS * head.length_px / 2)
        frame = np.pad(sweeps.frames()[pages[key[0]] - 1], ((reach,), (reach,), (0,)), "edge")
        shown = frame[round(head.y) :, round(head.x) :][: 2 * reach + 1, : 2 * reach + 1]
        assert np.mean(abs(np.asarray(crop, int) - shown)) < 4
        called.append(key)
        user.press(count, "I")
    assert sample.repeats  # a count also shows what the model finds blurred
    assert sorted(called) == sorted({*sample.counted(), *sample.blurred} - set(sample.repeats))
    marks = window.controller.record.analysis.sample.marks
    assert marks == dict.fromkeys(called, Mark.INTACT)
