import csv
import json
from dataclasses import replace

import pytest

from acrosome_app.analysis.simulated import heads_with_truth
from acrosome_app.domain.optics import Optics
from acrosome_app.simulation.cells import Acrosome
from tests.support import PHASE_SCOPE, SCOPE, pdf_pages, simulated_fields, write_sample

FOLDERS = {Acrosome.INTACT: "nar", Acrosome.GONE: "Missing apical ridge", Acrosome.LOOSE: "LAC"}


def test_from_graded_folders_to_a_graded_report(acrosome, day, tmp_path):
    """Ragged heads are labelled plainly damaged, but for three with a grade of their own."""
    rare = iter(["swollen"] * 3)
    for seed in range(100, 103):  # slides of `labelled`, which are measured already
        for k, (head, cell) in enumerate(heads_with_truth(SCOPE, 80, seed)):
            name = FOLDERS.get(cell.acrosome) or next(rare, "damaged")
            (folder := tmp_path / "labels" / name / str(seed)).mkdir(parents=True, exist_ok=True)
            (folder / f"{k}.jpg").write_bytes(head.thumbnail)
    model, heads, pdf = (tmp_path / name for name in ("a.acromodel", "heads.csv", "a.pdf"))
    options = "--optics", Optics.STAINED, "--grades", "--json", "--report", pdf
    card = json.loads(acrosome("train", tmp_path / "labels", "--out", model, *options)[1])
    assert (card["grades"]["learnt"], card["grades"]["too_rare"]) == (["LAC", "MAR"], ["swollen"])
    assert "true in rows" in pdf_pages(pdf)[0]

    options = "--model", model, "--json", "--heads", heads, "--report", pdf
    result = json.loads(acrosome("analyse", day / "poor", *options)[1])
    shares = {grade["name"]: grade["percent"] for grade in result["grades"]}
    assert shares["NAR"] == pytest.approx(result["intact_percent"], abs=0.11)
    assert shares["LAC"] + shares["MAR"] == pytest.approx(result["damaged_percent"], abs=0.11)
    assert "Too rare to learn: swollen" in pdf_pages(pdf)[0]
    fields = simulated_fields(220, 0.5, 2, SCOPE)
    right = []
    for row in csv.DictReader(heads.read_text().splitlines()):
        field = fields[int(row["image"].removesuffix(".png").rpartition("-")[2])]
        true = field.head_at(float(row["x"]), float(row["y"]))
        if row["grade"] and true and true.cell.acrosome in (Acrosome.GONE, Acrosome.LOOSE):
            right.append(row["grade"] == ("MAR" if true.cell.acrosome is Acrosome.GONE else "LAC"))
    assert len(right) > 30 and sum(right) > 0.8 * len(right)


def test_the_phase_starter_says_that_its_grades_are_simulated(acrosome, tmp_path):
    folder = write_sample(tmp_path, 48, 0.5, 0, replace(PHASE_SCOPE, cells_per_field=12))
    result = json.loads(acrosome("analyse", folder, "--json")[1])
    assert [grade["name"] for grade in result["grades"]] == ["NAR", "DAR", "MAR", "LAC"]
    assert result["grades_simulated"] and result["provisional"]
    assert "Grades" not in acrosome("analyse", folder)[1]
