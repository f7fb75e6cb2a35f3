"""The targets on real images. benchmarks/imaging.py prints the figures themselves."""

import pytest

from benchmarks import imaging

pytestmark = pytest.mark.usefixtures("data")


def test_stained_boar_heads_are_found_and_scored():
    found = imaging.boar()
    assert min(found["recall"], found["precision"]) >= 0.97
    assert found["recall_damaged"] >= 0.96
    assert found["auc"] >= 0.95


def test_bull_heads_are_found_in_phase_contrast():
    found = imaging.bull()
    assert found["recall"] >= 0.97
    assert found["precision"] >= 0.98


def test_outlines_match_the_human_masks():
    assert imaging.human_dice() >= 0.88


def test_ram_heads_measure_as_isas_and_opencasa_found():
    published = (8.22, 4.69), (8.28, 4.73)
    assert [imaging.ram_size_um()] * 2 == [pytest.approx(size, rel=0.03) for size in published]
