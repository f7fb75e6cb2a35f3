import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from acrosome_app.domain.errors import AcrosomeError, StaleRecordError
from acrosome_app.domain.features import FEATURE_COUNTS
from acrosome_app.domain.records import Details, Search, State
from acrosome_app.lab.lab import Lab
from acrosome_app.storage.database import connection
from acrosome_app.storage.database.connection import DATABASE_FILE
from tests import stud
from tests.support import analysed


def test_search_takes_text_literally(lab, small):
    names = ["100%", "a_b", "O'Neill'); DROP TABLE samples;--", "ÑANDÚ"]
    lab.samples.queue([(Details(name), [small]) for name in names])

    def found(**search):
        return [one.sample_id for one in lab.records.find(Search(**search))]

    assert [found(text=text) for text in ("%", "_", "o'neill", "ñandú")] == [[n] for n in names]
    assert found(day=date.today(), state=State.WAITING) == names[::-1]
    assert found(day=date(2000, 1, 1)) == found(state=State.SIGNED) == []


def test_the_database_itself_keeps_a_signed_result(lab, small):
    record = analysed(lab, small)
    signed = stud.signed(lab, record)
    with pytest.raises(AcrosomeError, match="signed"):
        lab.records.save(replace(signed, details=Details("other")))
    with pytest.raises(AcrosomeError, match="signed"):
        lab.records.delete(record.number)
    assert [one.sample_id for one in lab.records.find(Search())] == ["small"]


def test_a_save_refuses_to_overwrite_a_newer_change_or_to_revive_a_deleted_record(lab, small):
    record = analysed(lab, small)
    newer = lab.records.save(replace(record, details=Details("newer")))
    with pytest.raises(StaleRecordError):
        lab.records.save(replace(record, details=Details("older")))
    assert lab.editor.open(record.number).details.sample_id == "newer"
    lab.samples.delete(record.number)
    with pytest.raises(StaleRecordError):
        lab.records.save(newer)


def test_saving_again_stores_new_features_with_their_version(lab, small):
    record = analysed(lab, small)
    first, *others = record.analysis.sample.fields
    heads = tuple(
        replace(h, features=h.features[: FEATURE_COUNTS[1]], features_version=1)
        for h in first.heads
    )
    sample = replace(record.analysis.sample, fields=(replace(first, heads=heads), *others))
    lab.records.save(replace(record, analysis=replace(record.analysis, sample=sample)))
    head = lab.records.load(record.number).analysis.sample.fields[0].heads[0]
    assert (head.features_version, head.features.tolist()) == (1, heads[0].features.tolist())
    lab.editor.change(record.number, lab.editor.judged)
    again = lab.records.load(record.number).analysis.sample.fields[0].heads[0]
    assert again.features_version == 4
    assert again.features == pytest.approx(first.heads[0].features, abs=1e-4)


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(lab, small, home, monkeypatch):
    number, released = analysed(lab, small).number, connection.MIGRATIONS
    step = "ALTER TABLE samples ADD COLUMN extra"
    monkeypatch.setattr(connection, "MIGRATIONS", (*released, (step, "nonsense")))
    with pytest.raises(AcrosomeError):
        Lab(home)
    monkeypatch.setattr(connection, "MIGRATIONS", (*released, (step,)))
    for _ in range(2):
        assert Lab(home).editor.open(number).details.sample_id == "small"
    monkeypatch.undo()
    with pytest.raises(AcrosomeError, match="newer version"):
        Lab(home)


def test_a_full_disk_is_named_and_loses_nothing(lab, small, home, monkeypatch):
    first, connect = analysed(lab, small), sqlite3.connect

    def with_no_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch, pytest.raises(AcrosomeError, match="disk is full"):
        patch.setattr(sqlite3, "connect", with_no_room)
        analysed(lab, small)
    assert Lab(home).editor.open(first.number).analysis.result == first.analysis.result
    with closing(connect(home / DATABASE_FILE)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
