from pkgutil import resolve_name

import av
import numpy as np
import pytest
import tifffile

from acrosome_app import api
from acrosome_app.analysis.fields import MeasureOptions, pixels_of
from acrosome_app.analysis.measuring import measure
from acrosome_app.analysis.survey import survey
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup
from acrosome_app.io import video, video_decoder
from acrosome_app.io.images import is_image, read_frames, recording_in
from acrosome_app.io.video import write_video
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.sweep import simulate_sweep
from acrosome_app.text import reasons
from tests import sweeps
from tests.support import codes, sample_of

JPEG_START = b"\xff\xd8\xff"  # of each frame in an AVI


def written(path, frames=None):
    frames = frames or sweeps.frames()
    if path.suffix == ".tif":
        tifffile.imwrite(path, np.array(frames), imagej=True, metadata={"axes": "TYXS"})
    else:
        write_video(path, frames, codec={".avi": "MJPG", ".wmv": "WMV2"}.get(path.suffix, "mp4v"))
    return path


@pytest.fixture
def decoded(monkeypatch):
    """Grows by one for each frame that is decoded, which here happens in the test's process."""
    calls, real = [], video_decoder._Reader._frames_and_faults

    def counted(reader):
        return (calls.append(1) or frame for frame in real(reader))

    monkeypatch.setattr(video_decoder._Reader, "_frames_and_faults", counted)
    monkeypatch.setattr(video, "isolated", lambda name, *values: resolve_name(name)(*values))
    return calls


@pytest.mark.parametrize("suffix", [".avi", ".mp4", ".mov", ".mkv", ".wmv", ".tif"])
def test_each_cell_of_a_sweep_counts_once_and_its_frame_is_found_again(tmp_path, suffix):
    path = written(tmp_path / f"a{suffix}").rename(tmp_path / f"Żuk %02d{suffix}")
    sample = sample_of(path)
    clear = sum(head.visibility == "clear" for head in sweeps.sweep().truth)
    assert clear <= len(sample.counted()) <= 14 + 1
    assert is_image(path) and not sample.skipped
    assert len(sample.fields) < len(sweeps.frames()) / 5
    for field in sample.fields:
        assert np.mean(abs(pixels_of(field) - sweeps.frames()[field.page - 1].astype(int))) < 4


def test_a_frame_that_a_video_repeats_is_not_reported_as_a_copy(tmp_path):
    here, there = (sweeps.sweep().strip[:, x : x + 320] for x in (0, 400))
    sample = sample_of(written(tmp_path / "back.avi", [here] * 12 + [there] * 12 + [here] * 12))
    assert len(sample.fields) == 2
    assert not sample.duplicates


def test_probing_and_showing_a_field_decode_little(tmp_path, decoded):
    path = written(tmp_path / "long.avi", [sweeps.frames()[0]] * 600 + sweeps.frames()[-1:] * 4)
    assert finish(survey([path], Setup())).optics is Optics.STAINED
    assert len(decoded) < 300
    job = measure([written(tmp_path / "a.mp4")], MeasureOptions(Optics.STAINED))
    last = finish(job).fields[-1]
    with av.open(last.path) as container:
        keys = [k for k, packet in enumerate(container.demux(), 1) if packet.is_keyframe]
    needed = last.page - max(key for key in keys if key < last.page)
    decoded.clear()
    assert pixels_of(last) is not None
    assert len(decoded) - needed < 5 < last.page - needed


def test_a_video_that_is_cut_short_gives_its_first_fields_and_the_reason(tmp_path):
    path = written(tmp_path / "cut.avi")
    half = path.read_bytes()[: path.stat().st_size // 2]
    path.write_bytes(half)
    sample = sample_of(path)
    (skipped,) = sample.skipped
    assert sample.counted()
    assert skipped.reason.values["read"] == pytest.approx(half.count(JPEG_START), abs=1)
    assert f"of its {len(sweeps.frames())} frames" in reasons.skipped(skipped)


def test_an_unfinished_mp4_is_refused_by_name_and_quietly(tmp_path, capfd):
    path = written(tmp_path / "cut.mp4")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(api.NoResultError, match=r"cut\.mp4: the video is damaged"):
        api.analyse(path)
    assert not capfd.readouterr().err


def test_swimming_cells_give_no_reliable_figure(tmp_path):
    live = written(tmp_path / "live.avi", sweeps.swimming_frames())
    with pytest.raises(api.NoResultError, match="must be fixed"):
        api.analyse(live, "boar-stained")
    result = api.analyse([live, written(tmp_path / "still.avi")], "boar-stained")
    assert not result.reliable
    assert {"cells_swim", "not_fixed"} <= codes(result.record.analysis.result)


def test_a_long_tiff_of_separate_fields_is_not_a_film(tmp_path):
    views = [sweeps.sweep(seed).strip[:, x : x + 320] for seed in (1, 2) for x in (0, 400)]
    path = written(tmp_path / "fields.tif", views * 7)
    assert recording_in(path) is None
    assert [frame.page for frame in read_frames(path)] == list(range(1, 29))


def test_frames_that_share_a_single_head_count_it_once(tmp_path):
    scope = Microscope(Optics.STAINED, 48, (480, 360), 8, oddity_share=0)
    sweep = simulate_sweep(scope, heads=20, damaged_fraction=0.3, seed=1)
    write_video(path := tmp_path / "sweep.mp4", sweep.frames(), codec="mp4v")
    whole = [one for one in sweep.truth if one.visibility != "edge"]
    assert len(api.analyse(path, assays="acrosome").heads) == len(whole)
