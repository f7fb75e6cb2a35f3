"""A laboratory's folder as release 2 left it, against what release 2 said of it."""

import csv
import io
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import acrosome_app
from acrosome_app.domain.calls import callers
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.gui import window_state
from acrosome_app.gui.dialogs.technicians import _line as log_line
from acrosome_app.lab.lab import Lab
from acrosome_app.storage import backup_log
from tests.support import pdf_pages

RELEASED = Path(__file__).parent / "release-2"
BACKUP = RELEASED / "home.acrobackup"
SAID = json.loads((RELEASED / "said.json").read_text("utf-8"))
LISTED = {row["sample_id"]: row for row in SAID["list"]}
SIGNED = {report: said for report, said in SAID["revisions"].items() if "pdf" in said}
OPEN = {report: said for report, said in SAID["revisions"].items() if report not in SIGNED}
PINS = {"Signer": "2468", "Operator": "1357"}
DETAILS = "number sample_id animal control batch product extender hours collected analysed state"
OF_A_HEAD = "image x y length_px width_px score reviewed_as image_sha256 apex_x apex_y"
NO_MODEL = {"name": None, "status": None, "validated": False, "optics": None, "sha256": None}
"""Release 2 named a model for a tally, in which it had played no part."""


@pytest.fixture
def upgraded(home):
    shutil.copytree(RELEASED / "home", home, dirs_exist_ok=True)


@pytest.fixture
def restored():
    acrosome_app.restore(BACKUP)


@pytest.fixture
def backed_up_again(upgraded, tmp_path, monkeypatch):
    acrosome_app.back_up(tmp_path / "again.acrobackup")
    monkeypatch.setenv("ACROSOME_HOME", str(tmp_path / "another computer"))
    acrosome_app.restore(tmp_path / "again.acrobackup")


@pytest.fixture(params=["upgraded", "restored", "backed_up_again"])
def each_way(request):
    request.getfixturevalue(request.param)


def without_new_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


def only(keys, rows):
    return [{key: row[key] for key in keys.split()} for row in rows]


def tables_of(report, folder):
    acrosome_app.open_record(report).write_report(folder / "report.csv")
    files = {"samples": folder / "report.csv", "heads": folder / "report-heads.csv"}
    return {table: file.read_text("utf-8-sig").splitlines() for table, file in files.items()}


def test_signed_revisions_give_every_key_and_cell_as_they_did(each_way, tmp_path):
    assert len(SIGNED) == 5
    for report, said in SIGNED.items():
        content = json.loads(json.dumps(acrosome_app.open_record(report).to_dict()))
        no_model = {"model": NO_MODEL} if said["json"]["basis"] == "tally" else {}
        assert without_new_keys(content, said["json"]) == said["json"] | no_model
        for table, lines in tables_of(report, tmp_path).items():
            then = list(csv.reader(said[table]))
            assert [row[: len(then[0])] for row in csv.reader(lines)] == then
    then = [row for row in SAID["list"] if row["state"] == "signed off"]
    assert without_new_keys(acrosome_app.list_records(state="signed off"), then) == then


@pytest.mark.parametrize("way", ["upgraded", "restored"])
def test_signed_reports_keep_their_words(way, request, tmp_path):
    request.getfixturevalue(way)
    for report, said in SIGNED.items():
        acrosome_app.open_record(report).write_report(tmp_path / "report.pdf")
        text = " ".join(pdf_pages(tmp_path / "report.pdf"))
        assert [line for line in said["pdf"] if " ".join(line.split()) not in text] == []


def test_a_number_alone_gives_the_amendment(upgraded, acrosome):
    number = LISTED["amended"]["number"]
    status, output, _errors = acrosome("records", "show", number, "--json")
    then = SIGNED[f"{number}-A1"]["json"]
    assert (status, without_new_keys(json.loads(output), then)) == (0, then)


def test_open_samples_keep_their_details_heads_and_marks(upgraded, tmp_path):
    """Their verdicts are not pinned: a sample that is not signed is judged by today's rule."""
    assert only(DETAILS, acrosome_app.list_records()) == only(DETAILS, SAID["list"])
    assert len(OPEN) == 3
    for said in OPEN.values():
        heads = tables_of(said["json"]["number"], tmp_path)["heads"]
        now, then = (only(OF_A_HEAD, csv.DictReader(lines)) for lines in (heads, said["heads"]))
        scores = [[float(row.pop("score") or -1) for row in rows] for rows in (now, then)]
        assert now == then
        assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_merged_animal_has_the_samples_of_both_names(each_way):
    found = acrosome_app.list_records(animal="Animal 1")
    assert {row["sample_id"] for row in found} == {"model", "counted"}


def test_pins_are_still_asked_for_and_still_work(each_way):
    for by, pin in (("", ""), ("Signer", ""), ("Signer", PINS["Operator"])):
        with pytest.raises(acrosome_app.AcrosomeError, match="PIN"):
            acrosome_app.restore(BACKUP, by=by, pin=pin)
    for by, pin in PINS.items():
        assert acrosome_app.restore(BACKUP, by=by, pin=pin).is_dir()


def test_the_command_line_takes_a_stored_pin(upgraded, acrosome, monkeypatch):
    for pin, status in ((PINS["Operator"], 1), (PINS["Signer"], 0)):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{pin}\n"))
        assert acrosome("restore", BACKUP, "--yes", "--by", "Signer")[0] == status


def test_the_approved_model_is_still_in_use_under_the_stored_limit(each_way, small):
    result = acrosome_app.analyse(small, head_length_px=48).to_dict()
    assert result["model"] == SIGNED[f"{LISTED['model']['number']}-A0"]["json"]["model"]
    assert (result["provisional"], result["limit_percent"]) == (False, 25)
    assert result["damaged_percent"] == pytest.approx(25, abs=8)


def test_the_starter_keeps_its_approved_validation(upgraded, small):
    result = acrosome_app.analyse(small, "boar-stained", head_length_px=48).to_dict()
    assert "validated by Signer" in result["model"]["status"]
    assert result["damaged_percent"] == pytest.approx(25, abs=8)


# What follows has no public interface.


def test_the_log_reads_as_it_did(upgraded, home):
    assert list(map(log_line, Lab(home).staff.log.entries())) == SAID["log"]


def test_the_labels_keep_their_heads_classes_and_correction(upgraded, home):
    labels = Lab(home).labels.everything(Optics.STAINED, Species.BOAR)
    (first,) = (one.label for one in labels if one.label.mark is not one.corrected_to)
    assert (first.mark, first.grade, first.random) == ("damaged", "MAR", True)
    now = [
        (
            one.head.x,
            one.head.y,
            one.animal,
            one.corrected_to,
            "" if one.label is first else one.label.grade,
        )
        for one in labels
    ]
    then = [(x, y, animal, mark, grade) for animal, _chosen, mark, grade, x, y in SAID["labels"]]
    assert now == then


def test_only_labels_given_blind_are_still_a_random_draw(upgraded, home):
    labels = Lab(home).labels.everything(Optics.STAINED, Species.BOAR)
    then = Counter(animal for animal, chosen, *_ in SAID["labels"] if chosen in ("random", "blind"))
    assert then.pop("Animal 6") == 12  # the whole field of a confirmed page
    assert Counter(one.animal for one in labels if one.label.random) == then


def test_the_products_second_count_herd_and_outbox_are_there(upgraded, home):
    lab = Lab(home)
    products = [(one.name, one.limit_fraction, one.minimum_heads) for one in lab.settings.products]
    assert products == [("Fresh", 0.2, 20), ("Thawed", 0.5, 20)]
    calls = lab.editor.open(LISTED["counted"]["number"]).analysis.sample.review.second.values()
    assert (callers(calls), len(calls)) == ("Signer", 40)
    assert [animal.name for animal in lab.herd.animals() if animal.retired] == ["Animal 2"]
    assert lab.outbox.waiting() == [(LISTED["amended"]["number"], 1)]


def test_the_windows_state_and_the_list_of_backups_are_there(upgraded, home):
    assert window_state.recall_text("theme") == "dark"
    assert window_state.recall_layout("geometry")
    assert set(window_state.recent_numbers()) == {row["number"] for row in SAID["list"]}
    assert BACKUP.name in [Path(entry.path).name for entry in backup_log.entries(home)]
