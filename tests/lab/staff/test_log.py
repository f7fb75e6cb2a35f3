"""An act and its log entry both happen, or neither does."""

import errno
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.records import Details, Search
from acrosome_app.domain.results import Criteria
from acrosome_app.domain.staff import Act
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.staff.approvals import approve_model
from acrosome_app.storage.database.connection import Database
from tests.stud import signed, tallied
from tests.support import analysed


def acts(lab):
    return [entry.act.code for entry in lab.staff.log.entries()]


def change_the_limit(lab):
    lab.save_settings(replace(lab.settings, criteria=Criteria(0.5)), "Vet")


def limit_and_log(lab):
    return lab.settings.criteria.limit_fraction, acts(lab)


NEITHER, BOTH = (0.2, []), (0.5, [Act.CHANGED_LIMITS])


def test_no_act_happens_when_its_entry_cannot_be_written(lab, model):
    unsigned, done = (tallied(lab, Details(name), 70) for name in "ab")
    signed(lab, done)
    name = lab.library.add(replace(model, card=replace(model.card, name="second")))
    before = lab.records.find(Search()), lab.settings, acts(lab)
    with Database(lab.home / "records.sqlite").transaction() as connection:
        connection.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON log BEGIN SELECT RAISE(ABORT, 'no log'); END"
        )
    for act in (
        lambda: change_the_limit(lab),
        lambda: signed(lab, unsigned),
        lambda: lab.signing.amend(done.number, "Vet", "A reason"),
        lambda: approve_model(lab, name, "Vet"),
        lambda: lab.samples.delete(unsigned.number, "Vet"),
    ):
        with pytest.raises(AcrosomeError):
            act()
    for one in (lab, Lab(lab.home)):
        assert (one.records.find(Search()), one.settings, acts(one)) == before
        assert one.library.load(name).stamp.approval is None


def no_room(*_arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("step", ["pathlib.Path.write_bytes", "os.fsync", "pathlib.Path.replace"])
def test_a_disk_that_fails_the_settings_file_leaves_both_or_neither(lab, monkeypatch, step):
    with monkeypatch.context() as patch, suppress(AcrosomeError):
        patch.setattr(step, no_room)
        change_the_limit(lab)
    assert limit_and_log(lab) in (NEITHER, BOTH)
    assert limit_and_log(Lab(lab.home)) == limit_and_log(lab)


@pytest.mark.parametrize(("written", "expected"), [(0, NEITHER), (1, BOTH)])
def test_a_disk_that_fills_up_under_the_records_leaves_both_or_neither(
    lab, monkeypatch, written, expected
):
    transaction, turns = Database.transaction, count()

    def until_full(database):
        if next(turns) >= written:
            raise AcrosomeError("The disk is full.")
        return transaction(database)

    with monkeypatch.context() as patch, suppress(AcrosomeError):
        patch.setattr(Database, "transaction", until_full)
        change_the_limit(lab)
    assert limit_and_log(lab) == limit_and_log(Lab(lab.home)) == expected


def test_each_second_chance_for_a_sample_is_logged(lab, day):
    record = analysed(lab, day / "poor")
    lab.reviews.exclude_field(record.number, record.analysis.sample.fields[0].digest, "Vet")
    finish(lab.samples.start_over(record.number))
    lab.samples.delete(record.number, "Vet")
    lab.samples.delete(tallied(lab, Details("a pass"), 5).number)
    assert acts(lab) == [Act.DELETED, Act.ANALYSED_AGAIN, Act.EXCLUDED_FIELD]
