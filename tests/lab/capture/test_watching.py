import io
import os
import shutil

import numpy as np
import pytest
import tifffile
from PIL import Image

from acrosome_app.analysis.fields import pixels_of
from acrosome_app.domain.calls import Mark
from acrosome_app.domain.errors import AcrosomeError, UnreadableImageError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.messages import SkipReason
from acrosome_app.domain.records import Details
from acrosome_app.lab.capture import watching
from acrosome_app.lab.capture.watching import FolderWatch
from tests.support import analysed

LONG_PAUSE = 20


@pytest.fixture
def pictures(small):
    return [np.asarray(Image.open(path)) for path in sorted(small.iterdir())]


@pytest.fixture
def follow(lab, tmp_path):
    """Polls as the window does, and gives the sample as it is stored."""
    watch, (record,) = FolderWatch(tmp_path), lab.samples.queue([(Details("live"), [])])

    def follow(polls=2):
        for _ in range(polls):
            if paths := watch.poll():
                lab.samples.add_images(record.number, paths)
                finish(lab.samples.analyse_waiting(record.number))
        return lab.records.load(record.number).analysis.sample

    follow.number = record.number
    return follow


def encoded(pixels, kind):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind)
    return file.getvalue()


def contents(sample):
    fields = [(field.source, field.digest, len(field.accepted)) for field in sample.fields]
    return fields, sample.skipped, sample.duplicates


@pytest.mark.parametrize(
    ("kind", "share", "padded", "first_name"),
    [
        ("PNG", 0.5, False, "a.img"),
        ("JPEG", 0.5, False, "a.tmp"),
        ("JPEG", 0.6, True, "a.img"),
        ("BMP", 0.6, True, "a.img"),
        ("TIFF", 0.1, True, "a.img"),
        ("TIFF", 0.7, True, "a.tmp"),
    ],
)
def test_a_half_written_file_ends_as_if_it_had_come_whole(
    kind, share, padded, first_name, follow, pictures, lab, tmp_path
):
    whole = encoded(pictures[0], kind)
    part = whole[: int(share * len(whole))]
    (path := tmp_path / first_name).write_bytes(part.ljust(len(whole) * padded, b"\0"))
    early = follow(LONG_PAUSE)
    assert early.fields or early.skipped
    path.write_bytes(whole)
    path.rename(tmp_path / "a.img")
    at_once = analysed(lab, tmp_path, Details("at once")).analysis.sample
    assert contents(follow()) == contents(at_once)


def test_a_mark_follows_its_head_into_the_finished_picture(follow, pictures, lab, tmp_path):
    whole = encoded(pictures[0], "BMP")
    unwritten = pictures[0][:112].size  # whole rows, which pass for a black margin
    (tmp_path / "a.bmp").write_bytes(whole[:-unwritten].ljust(len(whole), b"\0"))
    key, head = next(iter(follow().counted().items()))
    lab.reviews.mark(follow.number, [key], Mark.DAMAGED)
    (tmp_path / "a.bmp").write_bytes(whole)
    sample = follow()
    ((new_key, mark),) = sample.marks.items()
    found = sample.counted()[new_key]
    assert (len(sample.fields), mark) == (1, Mark.DAMAGED)
    assert (found.x, found.y) == pytest.approx((head.x, head.y), abs=2)
    assert not lab.reviews.can_undo(lab.editor.open(follow.number))


def test_each_picture_under_a_reused_name_counts_once(follow, pictures, tmp_path):
    for count, pixels in enumerate(pictures[:3], 1):
        (tmp_path / "a.img").write_bytes(encoded(pixels, "BMP"))
        assert len(follow().fields) == count
    (tmp_path / "a.img").write_bytes(encoded(pictures[2], "JPEG"))
    assert len(follow().fields) == 3


def test_added_pages_count_and_the_first_keeps_its_marks(follow, pictures, lab, tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", pictures[0], metadata=None)
    key = next(iter(follow().counted()))
    lab.reviews.mark(follow.number, [key], Mark.DAMAGED)
    for pixels in pictures[1:3]:
        tifffile.imwrite(path, pixels, append=True, metadata=None)
        sample = follow()
    assert [field.name for field in sample.fields] == ["a.tif#1", "a.tif#2", "a.tif#3"]
    assert (sample.duplicates, sample.marks) == ((), {key: Mark.DAMAGED})
    assert np.array_equal(pixels_of(sample.fields[0]), pictures[0])


def test_earlier_pictures_stay_out_but_their_names_can_be_used_again(pictures, tmp_path):
    touched, grown, reused = paths = [tmp_path / f"{name}.tif" for name in "abc"]
    for path in paths:
        tifffile.imwrite(path, pictures[0], metadata=None)
    (begun := tmp_path / "d.tif").touch()
    watch = FolderWatch(tmp_path)
    tifffile.imwrite(begun, pictures[3])
    os.utime(touched, (1e9, 1e9))
    tifffile.imwrite(grown, pictures[1], append=True, metadata=None)
    tifffile.imwrite(reused, pictures[2], metadata=None)
    assert [watch.poll() for _ in range(3)] == [[], [reused, begun], []]
    assert [watch.take_left_out(), watch.take_left_out()] == [[grown], []]


def test_a_file_that_was_locked_for_long_is_read_once_it_is_free(pictures, tmp_path, monkeypatch):
    def locked(_path):
        raise UnreadableImageError(SkipReason.LOCKED)

    watch = FolderWatch(tmp_path)
    (path := tmp_path / "a.bmp").write_bytes(encoded(pictures[0], "BMP"))
    with monkeypatch.context() as patch:
        patch.setattr(watching, "read_frames", locked)
        assert [found for _ in range(50) for found in watch.poll()] == [path]
    assert [found for _ in range(50) for found in watch.poll()] == [path]


def test_a_folder_that_disappears_is_named(tmp_path):
    (folder := tmp_path / "camera").mkdir()
    watch = FolderWatch(folder)
    shutil.rmtree(folder)
    with pytest.raises(AcrosomeError, match="camera cannot be watched: there is no such"):
        watch.poll()
