import numpy as np
import pytest

from acrosome_app.domain.jobs import finish
from acrosome_app.domain.records import Details
from acrosome_app.domain.results import Criteria
from acrosome_app.lab.capture.frames import MOST_BACKLOG, Capture, LiveFrame
from acrosome_app.lab.capture.target import head_target
from acrosome_app.lab.records import samples
from tests.support import one_field


@pytest.fixture
def number(lab):
    return lab.samples.queue([(Details("live"), [])])[0].number


def test_a_sweep_skips_frames_while_the_analysis_is_behind(lab, number):
    capture, pixels = Capture(lab, number), one_field().pixels
    for _ in range(MOST_BACKLOG):
        capture.keep(LiveFrame(pixels))
    capture.begin_sweep()
    for _ in range(40):
        capture.look(pixels)
    assert capture.kept == MOST_BACKLOG


def test_swimming_cells_are_not_kept(lab, number):
    capture, pixels = Capture(lab, number), one_field().pixels
    capture.begin_sweep()
    cell, rng = one_field().truth[0].cell, np.random.default_rng(0)
    head = np.roll(pixels, (30 - round(cell.y), 30 - round(cell.x)), (0, 1))[:60, :60]
    for _ in range(50):
        view = pixels.copy()
        for y, x in rng.integers(0, (390, 540), (8, 2)):
            view[y : y + 60, x : x + 60] = np.minimum(view[y : y + 60, x : x + 60], head)
        frame = capture.look(view)
    capture.end_sweep()
    assert (frame.swimming, capture.kept) == (True, 0)


@pytest.mark.parametrize("seen", [True, False])
def test_only_a_result_that_was_seen_is_tested_again(lab, number, small, monkeypatch, seen):
    monkeypatch.setattr(samples, "_was_not_passed", lambda result: result is not None)
    for path in sorted(small.iterdir())[:2]:
        lab.samples.add_images(number, [path])
        record = finish(lab.samples.analyse_waiting(number, result_seen=seen))
    assert record.analysis.sample.extended is seen


def test_the_target_is_the_next_full_count():
    assert [head_target(Criteria(), heads) for heads in (0, 199, 200, 430)] == [200, 200, 400, 600]
    assert head_target(Criteria(fixed_count=300)) == 300
