"""A model of version 5, from simulated images. Never written again."""

from pathlib import Path

import pytest

from acrosome_app.storage.model_file import load_model, save_model


def test_a_model_keeps_its_radial_units(tmp_path):
    first = load_model(Path(__file__).parent / "v5/fixture.acromodel")
    save_model(first, tmp_path / "again.acromodel")
    for model in (first, load_model(tmp_path / "again.acromodel")):
        scores = model.score(model.reference.features[-3:]).ravel()
        assert scores == pytest.approx([0.9069, 0.9057, 0.9064], abs=1e-4)
