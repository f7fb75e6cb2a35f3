"""Records of version 3, from a simulated image. The files here are never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from acrosome_app.domain.calls import UNDONE, Mark, Selection
from acrosome_app.domain.results import Basis, Correction, Verdict
from acrosome_app.domain.staff import Act
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.issued_reports import IssuedReport, all_issued

V3 = Path(__file__).parent / "v3"
COUNTED, TALLIED = "20261227-61AEE450", "20261227-1B4A33EA"


@pytest.fixture
def old(home):
    shutil.copytree(V3, home, dirs_exist_ok=True)
    return Lab(home)


def test_the_file_is_of_version_3(tmp_path):
    with closing(sqlite3.connect(shutil.copy(V3 / "records.sqlite", tmp_path))) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)


def test_a_count_keeps_every_call_with_its_undo_and_its_correction(old):
    analysis = old.records.load(COUNTED, 0).analysis
    *blind, correction = analysis.sample.calls
    marks = [Mark.DAMAGED, UNDONE, Mark.INTACT, Mark.DAMAGED, *[Mark.INTACT] * 4]
    assert [call.mark for call in blind] == marks
    assert {(call.selection, call.blind, call.by) for call in blind} == {
        (Selection.COUNT, True, "Tech")
    }
    assert (correction.cell, correction.mark, correction.blind) == (
        blind[3].cell,
        Mark.INTACT,
        False,
    )
    count = analysis.result.count
    assert (count.basis, count.against, count.cells) == (Basis.GUIDED_COUNT, 1, 6)
    assert count.correction == Correction("Operator", changed=1, against=0, cells=6)


def test_an_amendment_keeps_the_signed_result_and_its_words(old):
    amended = old.editor.refresh(COUNTED)
    result = amended.analysis.result
    assert (amended.amendment.why, result) == (
        "Reason",
        old.records.load(COUNTED, 0).analysis.result,
    )
    assert "without seeing its score" in result.method.words["en"]


def test_a_tally_opens_whole(old):
    analysis = old.editor.open(TALLIED).analysis
    assert [call.grade for call in analysis.sample.review.tally] == ["", "", "", "MAR"]
    assert (analysis.result.reading.basis, analysis.result.reading.fraction) == (Basis.TALLY, 0.25)


def test_the_log_and_the_issued_reports_open(old):
    acts = [entry.act.code for entry in old.staff.log.entries()]
    assert acts == [Act.SIGNED, Act.AMENDED, Act.SIGNED]
    reports = [IssuedReport(number, 0, Verdict.COUNT_MORE) for number in (COUNTED, TALLIED)]
    assert all_issued(old.home) == reports
