import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import gc
import shutil
import sys
import threading

import pytest
from hypothesis import settings

from acrosome_app.analysis.simulated import labelled_slide
from acrosome_app.cli.app import run
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics
from acrosome_app.lab.lab import Lab
from acrosome_app.learning.training import train
from acrosome_app.storage.library import Library
from tests.mixtures import FRACTIONS
from tests.shortcuts import (
    describe_once,
    measure_once,
    once,
    read_models_once,
    skip_the_choice_of_network,
)
from tests.support import ROOT, SCOPE, SHARED, write_sample

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ACROSOME_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive(), f"{thread.name} was left running"


@pytest.fixture(scope="session", autouse=True)
def application(qapp):
    """Before any PDF starts a lesser kind of application, in which widgets cannot live."""
    from acrosome_app.gui import theme

    theme.prepare(qapp)


@pytest.fixture(scope="session")
def data():
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("REQUIRE_SHARED_DATA") else pytest.skip
        stop("the real images are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session", autouse=True)
def shared_measurements(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        measure_once(patch, own if worker_id == "master" else own.parent)
        read_models_once(patch)
        gc.freeze()  # or each full collection would walk the libraries' objects
        yield


@pytest.fixture(autouse=True)
def shortcuts(request, monkeypatch):
    """Each is taken only by the tests of other things."""
    if not request.path.is_relative_to(ROOT / "tests/imaging"):
        describe_once(monkeypatch)
    if request.path.parent.name != "staff":  # a hash keeps its own cost, so old ones still verify
        monkeypatch.setattr("acrosome_app.lab.staff.staff._SCRYPT_COST", 16)
    if request.path.parent.name != "io":
        monkeypatch.setattr("acrosome_app.io.held_files._PAUSES_SECONDS", (0.01,) * 7)
    if request.path.parent.name != "learning":
        skip_the_choice_of_network(monkeypatch)


@pytest.fixture(scope="session")
def labelled():
    return [head for seed in range(100, 106) for head in labelled_slide(SCOPE, 80, seed)]


@pytest.fixture(scope="session")
def model(labelled):
    """Stands in for a laboratory's own model, so it is not marked as simulated."""

    def trained():
        return finish(train(labelled, TrainingPlan("lab", Optics.STAINED, "test slides")))

    return once(trained)


@pytest.fixture(scope="session")
def home_with_a_model(tmp_path_factory, model):
    library = Library(folder := tmp_path_factory.mktemp("approved"))
    name = library.add(model)
    library.approve(name, "Head of laboratory")
    library.activate(name)
    return folder


@pytest.fixture
def lab(home, home_with_a_model):
    """With an approved model in use."""
    shutil.copytree(home_with_a_model, home, dirs_exist_ok=True)
    return Lab(home)


@pytest.fixture(scope="session")
def day(tmp_path_factory):
    """Three samples, named for what a 20% limit should make of them. Not to be written to."""
    folder = tmp_path_factory.mktemp("day")
    for seed, (name, fraction) in enumerate({"good": 0.05, "near": 0.2, "poor": 0.5}.items()):
        write_sample(folder / name, 220, fraction, seed)
    return folder


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Four fields of 12 heads, a quarter of them damaged. Not to be written to."""
    return write_sample(tmp_path_factory.mktemp("samples") / "small", 48, 0.25, 9)


@pytest.fixture(scope="session")
def mixtures(tmp_path_factory):
    """Six samples of 48 heads, with `known.csv`. Not to be written to."""
    folder, rows = tmp_path_factory.mktemp("mixtures"), ["Sample;Damaged %"]
    for number, fraction in enumerate(FRACTIONS, 1):
        write_sample(folder / f"mix {number}", 48, fraction, 19 + number)
        rows.append(f"mix {number};{100 * fraction:g}")
    (folder / "known.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture
def acrosome(monkeypatch, capsys):
    """Gives the exit status, standard output and standard error."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["acrosome", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            run(None)
        return end.value.code, *capsys.readouterr()

    return call
