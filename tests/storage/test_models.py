import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.domain.errors import ModelError
from acrosome_app.storage.library import Library
from acrosome_app.storage.model_file import load_model, save_model
from acrosome_app.text.models import status


@pytest.fixture
def saved(model, tmp_path):
    save_model(model, path := tmp_path / "a.acromodel")
    return path


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members.get(name))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def test_a_model_comes_back_with_the_same_card_and_scores(model, saved):
    loaded, features = load_model(saved), model.reference.features
    assert loaded.card == model.card
    assert np.array_equal(loaded.score(features), model.score(features))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.json", lambda old: json.dumps(json.loads(old) | {"version": 99}), "newer version"),
        ("model.json", lambda old: old[:50], "damaged"),
        ("detector0/mean.npy", lambda _: as_npy(np.zeros((2, 2))), "damaged"),
        ("padding", lambda _: bytes(201 * 2**20), "over 200 MB"),
    ],
)
def test_a_bad_model_file_says_what_is_wrong(saved, name, change, message):
    rewrite(saved, name, change)
    with pytest.raises(ModelError, match=f"a.acromodel.*{message}"):
        load_model(saved)


def test_a_pickle_in_a_model_is_never_run(saved, tmp_path):
    class Marker:
        def __reduce__(self):
            return type(tmp_path).touch, (tmp_path / "ran",)

    rewrite(saved, "detector0/mean.npy", lambda _: as_npy(np.array([Marker()])))
    with pytest.raises(ModelError, match="damaged"):
        load_model(saved)
    assert not (tmp_path / "ran").exists()


def test_versions_are_added_activated_and_rolled_back(home, model):
    library = Library(home)
    assert [library.add(model), library.add(model)] == ["lab-v1", "lab-v2"]
    library.activate("lab-v1")
    library.activate("lab-v2")
    library.roll_back()
    assert Library(home).load().stamp.name == "lab-v1"


def test_approval_names_a_person_and_does_not_travel_or_survive_a_change(lab, tmp_path):
    library, other = lab.library, Library(tmp_path / "other")
    assert status(library.load().stamp).startswith("validated by Head of laboratory")
    library.export_file("lab-v1", tmp_path / "sent.acromodel")
    assert (
        status(other.load(other.import_file(tmp_path / "sent.acromodel")).stamp) == "not validated"
    )
    rewrite(library.load().path, "extra", lambda _: b"x")
    assert library.load().stamp.approval is None


def test_what_cannot_be_approved(home, model):
    library, checked = Library(home), model.card.validation
    chance = replace(checked, performance=replace(checked.performance, auc_interval=(0.4, 0.6)))
    useless = library.add(replace(model, card=replace(model.card, validation=chance)))
    for name, person, message in (
        ("boar-phase", "Vet", "simulated"),
        (useless, "Vet", "no better than chance"),
        (library.add(model), " ", "name of the person"),
    ):
        with pytest.raises(ModelError, match=message):
            library.approve(name, person)
        assert library.load(name).stamp.approval is None
