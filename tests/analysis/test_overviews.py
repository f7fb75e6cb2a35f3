"""A stitched overview beside its fields adds no cells."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from acrosome_app.analysis.analyser import measure_for
from acrosome_app.domain.calls import Mark, Selection
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Setup
from acrosome_app.io.frames import ArraySource
from acrosome_app.storage.library import Library
from acrosome_app.text.reasons import skipped
from tests.support import one_field, with_calls

TILES = [one_field(seed=seed).pixels for seed in range(6)]


def stitched(tiles, zoom=1.0):
    whole = Image.fromarray(
        np.vstack([np.hstack(tiles[k : k + 2]) for k in range(0, len(tiles), 2)])
    )
    return np.asarray(whole.resize((round(zoom * whole.width), round(zoom * whole.height))))


@pytest.fixture
def measured(home):
    stored = Library(home).load("boar-stained")

    def sample(images, into=None):
        sources = [
            ArraySource(f"{k}.png", one) if isinstance(one, np.ndarray) else one
            for k, one in enumerate(images)
        ]
        return finish(measure_for(sources, Setup(), stored, thumbnails=False, into=into))[0]

    return sample


@pytest.mark.parametrize("zoom", [1, 0.7, 0.5, 0.37])
def test_an_overview_page_is_skipped_by_name(measured, zoom, tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        for page in (stitched(TILES[:4], zoom), *TILES[:4]):
            file.write(page, metadata=None)
    sample = measured([tmp_path / "a.tif"])
    assert [field.page for field in sample.fields if field.heads] == [2, 3, 4, 5]
    assert len(sample.counted()) == len(measured(TILES[:4]).counted())
    assert "a.tif#1 is an overview of 4 images" in skipped(*sample.skipped)


def test_an_overview_of_overlapping_fields_is_skipped(measured):
    whole = stitched(TILES[:4])
    parts = [whole[y : y + 520, x : x + 700] for y in (0, 380) for x in (0, 500)]
    assert measured([*parts, stitched(TILES[:4], 0.6)]).fields[-1].heads == ()


def test_a_coarse_overview_of_more_than_its_fields_is_skipped(measured):
    assert measured([*TILES[:2], stitched(TILES, 0.6)]).fields[-1].heads == ()


@pytest.mark.parametrize("zoom", [1, 0.6])
def test_a_wide_picture_of_other_cells_is_read(measured, zoom):
    sample = measured([*TILES[:4], stitched(TILES[4:], zoom)])
    assert sample.fields[-1].accepted
    assert not sample.skipped


def test_a_call_that_was_made_on_an_overview_is_kept(measured):
    first = measured([stitched(TILES[:2])])
    called = with_calls(first, {next(iter(first.counted())): Mark.INTACT}, Selection.RANDOM)
    assert len(measured(TILES[:2], called).with_calls_of(called).marks) == 1


def test_fields_that_come_after_their_overview_add_no_cells(measured):
    first = measured([stitched(TILES[:4], 0.5)])
    assert len(measured(TILES[:4], first).counted()) == len(first.counted()) > 40
