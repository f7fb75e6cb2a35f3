"""Records of version 4 and a model of version 3, from simulated images. Never written again."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from acrosome_app.domain.errors import ModelError
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.model_file import load_model

FORMATS = Path(__file__).parent
NUMBER, SCORES = "20261227-6DB2CEDB", [0.9999, 0.0008, 0.0001, 0.9998, 0.0026, 1.0]


def test_a_model_of_another_networks_features_is_refused():
    with pytest.raises(ModelError, match="features that no release has"):
        load_model(FORMATS / "v4/fixture.acromodel")


def test_heads_with_another_networks_features_are_described_again_from_their_patches(home):
    shutil.copy(FORMATS / "v4/records.sqlite", home)
    lab = Lab(home)
    model = lab.library.load("boar-stained").model
    kept = lab.records.load(NUMBER).analysis.sample.fields[0].accepted
    assert {head.features_version for head in kept} == {2}
    for heads in (kept, [replace(head, features_version=1) for head in kept]):
        scores = model.score(model.features_of(heads))[..., 0].mean(1)
        assert scores == pytest.approx(SCORES, abs=1e-3)
    counts = [len(lab.labels.everything(Optics.STAINED, species)) for species in Species]
    assert counts == [0, 3, 0, 0, 0]


@pytest.mark.parametrize(("bulls", "validates"), [("none", False), ("all", True), ("one", False)])
def test_an_old_label_from_no_sample_validates_only_the_laboratorys_one_species(
    home, bulls, validates
):
    shutil.copy(FORMATS / "release-2/home/records.sqlite", home)
    with closing(sqlite3.connect(home / "records.sqlite")) as database, database:
        database.execute("DROP TRIGGER signed_is_frozen")
        database.execute("UPDATE labels SET number = NULL")
        database.execute(
            """UPDATE revisions SET content = json_set(content, '$.details.species', 'bull')
            WHERE number IN (SELECT number FROM samples LIMIT ?)""",
            ({"none": 0, "all": -1, "one": 1}[bulls],),
        )
    labels = Lab(home).labels.everything(Optics.STAINED, Species.BULL)
    assert bool(labels) == (bulls != "none")
    assert any(one.label.random for one in labels) == validates
