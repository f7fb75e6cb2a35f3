"""A restore must not take back a report that has gone out, or a count."""

from dataclasses import replace

import pytest

from acrosome_app.domain.calls import Mark
from acrosome_app.domain.records import Details, State
from acrosome_app.domain.results import Verdict
from acrosome_app.domain.staff import Act
from acrosome_app.lab.exchange.delivery import deliver
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.staff.restoring import restore_backup
from acrosome_app.report.export.reports import write_exchange
from acrosome_app.storage.backup import back_up
from acrosome_app.storage.database.connection import DATABASE_FILE
from tests.stud import signed, tallied
from tests.support import analysed, count_by_eye, tally


@pytest.fixture
def exchange(lab, tmp_path):
    (folder := tmp_path / "exchange").mkdir()
    lab.save_settings(replace(lab.settings, exchange_folder=str(folder)))
    return folder


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "older.acrobackup"


@pytest.fixture(params=["whole", "damaged"])
def restored(request, home, backup):
    def restore():
        if request.param == "damaged":
            (home / DATABASE_FILE).write_text("not a database" * 20)
        restore_backup(home, backup, "Vet")
        return Lab(home)

    return restore


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_signing_again_after_a_restore_gives_a_new_number_and_overwrites_nothing(
    lab, exchange, backup, restored
):
    record = tallied(lab, Details("a"), 5, heads=100)
    back_up(lab.home, backup)
    failed = signed(lab, tally(lab, record, [Mark.DAMAGED] * 100))
    assert (failed.analysis.result.verdict, deliver(lab, write_exchange)) == (Verdict.FAIL, 1)
    (exchange / f"{record.number}.csv").unlink()  # as the stud's software does
    sent = files_in(exchange)

    lab = restored()
    again = signed(lab, tally(lab, lab.editor.open(record.number), [Mark.INTACT] * 100))
    assert again.report_number == f"{record.number}-A1"
    assert f'{failed.report_number}, which was signed as "fail"' in again.amendment.why
    deliver(lab, write_exchange)
    now = files_in(exchange)
    assert now.keys() - sent.keys() == {f"{again.report_number}.{kind}" for kind in ("csv", "pdf")}
    assert {name: now[name] for name in sent} == sent
    assert [entry.act.code for entry in lab.staff.log.entries()] == [Act.SIGNED, Act.RESTORED]


def test_a_pass_that_an_amendment_replaced_is_not_sent_again(lab, exchange, backup, restored):
    passed = signed(lab, tallied(lab, Details("a"), 5))
    back_up(lab.home, backup)
    amended = lab.signing.amend(passed.number, "Vet", "Another slide")
    failed = signed(lab, tally(lab, amended, [Mark.DAMAGED] * 100))
    verdicts = [one.analysis.result.verdict for one in (passed, failed)]
    assert (verdicts, lab.outbox.waiting()[0]) == ([Verdict.PASS, Verdict.FAIL], (passed.number, 0))

    lab = restored()
    assert (deliver(lab, write_exchange), files_in(exchange)) == (0, {})
    record = lab.editor.open(passed.number)
    assert (record.state, record.report_number) == (State.OPEN, f"{passed.number}-A2")


def test_a_model_does_not_pass_what_a_lost_report_failed(lab, day, backup, restored):
    record = analysed(lab, day / "good")
    assert record.analysis.result.verdict is Verdict.PASS
    back_up(lab.home, backup)
    signed(lab, count_by_eye(lab, record, lambda _key: Mark.DAMAGED))
    assert restored().editor.refresh(record.number).analysis.result.verdict is not Verdict.PASS


def test_blind_calls_outlive_a_restore_and_are_not_doubled(lab, small, backup):
    record = count_by_eye(lab, analysed(lab, small), lambda _key: Mark.INTACT, most=3)
    back_up(lab.home, backup)
    calls = count_by_eye(lab, record, lambda _key: Mark.DAMAGED, most=4).analysis.sample.calls
    for _ in range(2):
        restore_backup(lab.home, backup, "Vet")
        assert Lab(lab.home).editor.open(record.number).analysis.sample.calls == calls


def test_a_report_whose_row_was_taken_away_is_not_overwritten(lab, exchange):
    record = signed(lab, tallied(lab, Details("a"), 5))
    (report := exchange / f"{record.number}.pdf").write_bytes(b"the first report")
    deliver(lab, write_exchange)
    assert report.read_bytes() == b"the first report"
    assert len(files_in(exchange)) == 3
