"""The convolutional network's file, and the features that it gives."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from acrosome_app import paths
from acrosome_app.domain.features import FEATURE_COUNTS
from acrosome_app.imaging.features import learned
from acrosome_app.imaging.features.patches import PATCH_SHAPE
from tests.shortcuts import once
from tests.support import ROOT


@pytest.fixture
def network_file(tmp_path, monkeypatch):
    """A copy, which is the one that the program then reads."""
    bundled = paths.bundled
    for name in (learned.NETWORK_FILE, learned.NETWORK_FILE + learned.CHECKSUM_SUFFIX):
        shutil.copy(ROOT / "models" / name, tmp_path)

    def moved(*parts):
        return tmp_path / parts[-1] if parts[-1] == learned.NETWORK_FILE else bundled(*parts)

    monkeypatch.setattr(paths, "bundled", moved)
    monkeypatch.setattr(once, "folder", None)  # what other tests measured holds its features
    learned.load_network.cache_clear()
    yield tmp_path / learned.NETWORK_FILE
    learned.load_network.cache_clear()


def test_a_head_and_its_mirror_image_have_the_same_features(labelled):
    patch = np.frombuffer(labelled[0].head.patch, np.uint8).reshape(PATCH_SHAPE)
    own, mirrored, upside_down = learned.describe([patch, patch[:, ::-1], patch[::-1]])
    assert mirrored == pytest.approx(own, abs=1e-4)
    assert upside_down != pytest.approx(own, abs=0.01)


def test_a_heads_features_do_not_depend_on_the_heads_beside_it(labelled):
    heads = [replace(one.head) for one in labelled[:40]]
    together = learned.feature_table(heads, 4)
    assert together.shape == (40, FEATURE_COUNTS[4])
    assert learned.feature_table(heads[35:36], 4)[0] == pytest.approx(together[35], abs=1e-4)


def test_one_changed_weight_is_noticed(network_file, acrosome, small):
    content = bytearray(network_file.read_bytes())
    content[len(content) // 2] ^= 1
    network_file.write_bytes(content)
    status, printed, told = acrosome("analyse", small)
    assert (status, printed) == (1, "")
    assert f"{network_file} is damaged" in " ".join(told.split())


def test_a_missing_network_stops_only_the_models_that_need_it(network_file, acrosome, small):
    network_file.unlink()
    assert "is missing" in acrosome("analyse", small)[2]
    old = ROOT / "models/release-2/boar-stained.acromodel"
    assert acrosome("analyse", small, "--model", old)[0] == 0
    status, printed, told = acrosome("selftest")
    assert status == 1 and "is missing" in printed + told
