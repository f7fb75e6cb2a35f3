import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from acrosome_app.analysis.analyser import Analyser
from tests.support import pdf_pages, write_crops, write_sample

STARTER = "trained on simulated images, not validated"


def process(*arguments):
    """The real entry point, with no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {} if sys.platform == "linux" else {"QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-m", "acrosome_app", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_the_demo_prints_its_result_with_no_display(acrosome):
    status, output, _ = acrosome("demo")
    assert status == 0
    figure, _, low, high = map(float, re.findall(r"([\d.]+)%", output)[:4])
    assert low < 10 < high
    assert figure == pytest.approx(10, abs=3)
    assert "simulated sample, of which 10% is truly damaged" in output
    assert "Verdict: pass" in output and "provisional" not in output


def test_analyse_writes_json_and_reports_with_no_display(day, tmp_path):
    reports = [
        part for kind in ("pdf", "xlsx", "csv") for part in ("--report", tmp_path / f"a.{kind}")
    ]
    run = process(
        "analyse", day / "poor", "--model", "boar-stained", "--json", "--sample-id", "B7", *reports
    )
    result = json.loads(run.stdout)
    assert result["interval_percent"][0] < 50 < result["interval_percent"][1]
    assert result["methods"]["HDy"] == result["damaged_percent"]
    assert {"CC", "AC", "MS", "PP", "HDx", "HDy (published)"} < set(result["methods"])
    assert (result["model"]["status"], result["verdict"], result["skipped_files"]) == (
        STARTER,
        None,
        [],
    )
    assert {"heads_counted", "heads_rejected", "warnings", "hd_curve"} < set(result)
    (page,) = pdf_pages(tmp_path / "a.pdf")
    assert all(text in page for text in ("B7", f"{result['damaged_percent']}%", STARTER))
    assert {file.name for file in tmp_path.iterdir()} == {"a.pdf", "a.xlsx", "a.csv", "a-heads.csv"}


@pytest.mark.parametrize("magnification", ["400x", "1000x"])
def test_real_boar_fields_give_a_provisional_figure_from_the_stained_model(
    acrosome, data, magnification
):
    folder = data / "boar-stained" / magnification
    status, output, errors = acrosome("analyse", folder, "--json")
    result = json.loads(output)
    assert (status, result["model"]["name"]) == (0, "boar-stained")
    assert (result["provisional"], result["reliable"]) == (True, True)
    assert "picked: boar-stained" in errors
    assert result["interval_percent"][0] < result["damaged_percent"] < result["interval_percent"][1]
    assert result["head_length_px"] == pytest.approx(
        37 if magnification == "400x" else 90, rel=0.15
    )


def test_a_model_that_does_not_fit_gives_no_headline(acrosome, small, tmp_path):
    acrosome("models", "activate", "boar-phase")
    output = acrosome("analyse", small, "--report", tmp_path / "a.pdf")[1]
    assert output.startswith("Damaged acrosomes: no figure, NOT RELIABLE")
    assert "No figure" in pdf_pages(tmp_path / "a.pdf")[0]
    acrosome("models", "activate", "automatic")
    assert "Model: boar-stained" in acrosome("analyse", small)[1]


def test_detect_writes_a_table_and_masks_that_agree(acrosome, small, tmp_path):
    table = tmp_path / "heads.csv"
    assert (
        acrosome("detect", small, "--optics", "stained", "--heads", table, "--masks", tmp_path)[0]
        == 0
    )
    assert table.read_text().startswith(
        "image,x,y,length_px,width_px,status,reason,score,apex_x,apex_y,grade,"
        "tail,head_shape,viability\n"
    )
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert all(bool(row["reason"]) == (row["status"] == "rejected") for row in rows)
    mask = np.asarray(Image.open(tmp_path / "9-0.png"))
    own = [row for row in rows if row["image"].endswith("9-0.png") and not row["reason"]]
    numbers = [mask[round(float(row["y"])), round(float(row["x"]))] for row in own]
    assert mask.dtype == np.uint16
    assert sorted([0, *numbers]) == np.unique(mask).tolist() == list(range(len(own) + 1))


def test_masks_never_overwrite_the_images(acrosome, small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "a")
    status, _, errors = acrosome("detect", folder, "--optics", "stained", "--masks", folder)
    assert (status, "would overwrite" in errors) == (1, True)
    assert (folder / "9-0.png").read_bytes() == (small / "9-0.png").read_bytes()


def test_a_bad_file_is_named_and_no_heads_is_no_result(acrosome, small, tmp_path):
    (tmp_path / "bad.tif").touch()
    status, output, errors = acrosome("analyse", small, tmp_path, "--model", "boar-stained")
    assert (status, "Damaged acrosomes" in output) == (0, True)
    assert "bad.tif: the file is empty" in errors
    Image.new("L", (300, 300), 150).save(tmp_path / "blank.png")
    status, output, errors = acrosome("analyse", tmp_path, "--json")
    assert (status, output) == (1, "")
    assert "No sperm heads were found" in errors


@pytest.mark.parametrize(
    "options",
    [
        ("missing",),
        ("--um-per-px", 0.1, "--head-length-px", 50),
        ("--report", "a.doc"),
        ("--um-per-px", 0),
    ],
)
def test_a_wrong_call_exits_with_2(acrosome, small, options):
    assert acrosome("analyse", small, *options)[:2] == (2, "")


def test_an_unexpected_error_points_to_the_log(acrosome, small, home, monkeypatch):
    monkeypatch.setattr(Analyser, "analyse", lambda *_: 1 / 0)
    status, _, errors = acrosome("analyse", small)
    assert (status, "Traceback" in errors, "acrosome.log" in errors) == (1, False, True)
    assert "Traceback" in (home / "acrosome.log").read_text()


def test_from_labelled_folders_to_a_verdict(acrosome, labelled, day, tmp_path):
    crops, out = (
        write_crops(tmp_path / "crops", labelled[::2], ("a", "b")),
        tmp_path / "own.acromodel",
    )
    for seed, percent in enumerate((10, 30, 50)):
        write_sample(tmp_path / f"s{percent}", 40, percent / 100, seed)
    (tmp_path / "counts.csv").write_text("sample,damaged %\ns10,10\ns30,30\ns50,50")
    train = "train", crops, "--out", out, "--optics", "stained", "--crops", "--json"
    assert acrosome(*train, "--report", tmp_path / "v.xlsx")[0] == 2
    assert "--intact NAME" in acrosome(*train)[2]
    train += "--intact", "a", "--damaged", "b"
    card = json.loads(
        acrosome(*train, "--counts", tmp_path / "counts.csv", "--report", tmp_path / "v.pdf")[1]
    )
    assert card["auc"] > 0.9
    assert abs(card["agreement"]["bias_percent"]) < 5
    assert all(
        text in pdf_pages(tmp_path / "v.pdf")[0] for text in ("Bland-Altman", "boar-stained")
    )
    assert "never overwritten" in acrosome(*train)[2]

    assert acrosome("models", "import", out)[1] == "own-v1\n"
    acrosome("models", "approve", "own-v1", "--by", "Vet")
    acrosome("models", "activate", "own-v1")
    assert "* own-v1: stained bright field; validated by Vet" in acrosome("models", "list")[1]
    assert json.loads(acrosome("analyse", day / "poor", "--json")[1])["verdict"] == "fail"
    only_damaged = json.loads(acrosome("analyse", crops / "b", "--crops", "--json")[1])
    assert only_damaged["damaged_percent"] > 90


def test_a_starter_gives_verdicts_once_it_is_validated_and_approved(
    acrosome, labelled, day, tmp_path
):
    approve = "models", "approve", "boar-stained", "--by", "Vet"
    before = json.loads(acrosome("analyse", day / "poor", "--record", "--json")[1])
    assert acrosome(*approve)[0] == 1
    card = json.loads(
        acrosome(
            "models", "validate", "boar-stained", write_crops(tmp_path, labelled[::2]), "--json"
        )[1]
    )
    assert (card["can_be_approved"], card["tested_on_new_slides"]) == (True, True)
    assert json.loads(acrosome("analyse", day / "poor", "--json")[1])["provisional"]
    assert acrosome(*approve)[0] == 0
    after = json.loads(acrosome("analyse", day / "poor", "--json")[1])
    assert (after["model"]["name"], after["provisional"], after["verdict"]) == (
        "boar-stained",
        False,
        "fail",
    )
    assert json.loads(acrosome("records", "show", before["number"], "--json")[1]) == before


def test_samples_that_gave_labels_are_kept_out_of_the_comparison(acrosome, tmp_path):
    for seed, name in enumerate("abcd"):
        write_sample(tmp_path / name, 24, seed == 0, seed)
    write_sample(tmp_path / "labelled/intact/x", 24, 0, 9)
    shutil.copytree(tmp_path / "a", tmp_path / "labelled/damaged/y")
    (tmp_path / "counts.csv").write_text("sample,damaged %\na,100\nb,0\nc,0\nd,0")
    options = "--optics", "stained", "--counts", tmp_path / "counts.csv", "--json"
    card = json.loads(
        acrosome("train", tmp_path / "labelled", "--out", tmp_path / "m", *options)[1]
    )
    assert (card["agreement"]["left_out"], card["agreement"]["samples"]) == (["a"], list("bcd"))
    assert not card["tested_on_new_slides"]


def test_the_selftest_passes_and_leaves_the_users_folder_alone(acrosome, home):
    status, output, _ = acrosome("selftest")
    assert (status, output.count("PASS "), "FAIL" in output) == (0, 7, False)
    assert list(home.iterdir()) == []


def test_the_selftest_fails_where_a_part_is_broken(acrosome, monkeypatch):
    for kind in ("hellinger.HDy", "shifted.ShiftedHDy"):
        monkeypatch.setattr(f"acrosome_app.quantification.{kind}._prevalence", lambda *_: 0.5)
    monkeypatch.setattr("acrosome_app.report.pages.pdf.to_pdf", lambda *_, **__: b"")
    status, output, _ = acrosome("selftest")
    failed = [line.split(":")[0] for line in output.splitlines() if line.startswith("FAIL")]
    assert (status, failed) == (1, ["FAIL  Analysis", "FAIL  Other assays", "FAIL  Reports"])


@pytest.mark.skipif(sys.platform != "linux", reason="the installer makes the Windows entry")
def test_the_menu_entry_starts_this_installation(acrosome, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    acrosome("menu-entry")
    (parser := ConfigParser()).read(tmp_path / "applications/acrosome-qc.desktop")
    entry = parser["Desktop Entry"]
    assert b"Acrosome QC" in subprocess.check_output([*shlex.split(entry["Exec"]), "--version"])
    assert Path(entry["Icon"]).is_file()
