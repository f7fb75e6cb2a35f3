"""Records of version 4 and a model of version 3, from simulated images. Never written again."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from acrosome_app.domain.models import Route
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.model_file import load_model

FORMATS = Path(__file__).parent
NUMBER, SCORES = "20261227-6DB2CEDB", [1.0, 0.0024, 0.0004, 0.9999, 0.0133, 1.0]


def test_the_heads_keep_their_features_and_their_patches_give_them_again(home):
    shutil.copy(FORMATS / "v4/records.sqlite", home)
    lab, model = Lab(home), load_model(FORMATS / "v4/fixture.acromodel")
    assert (model.card.started_from, model.card.route) == ("boar-stained", Route.UNCHANGED)
    kept = lab.records.load(NUMBER).analysis.sample.fields[0].accepted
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
