"""Sample records. A record holds its own head crops and figures, so images may move."""

import json
import sqlite3
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from acrosome_app.domain.calls import ACROSOME, Call, Selection
from acrosome_app.domain.details import Place, shown_in
from acrosome_app.domain.errors import AcrosomeError, StaleRecordError
from acrosome_app.domain.heads import Field
from acrosome_app.domain.names import encodable, sample_key, tag_key
from acrosome_app.domain.optics import Species
from acrosome_app.domain.records import Listing, Record, Search, Step, Terms
from acrosome_app.domain.results import Verdict
from acrosome_app.domain.staff import LogEntry
from acrosome_app.readings.next_step import listing_of
from acrosome_app.storage.codec import decode, encode
from acrosome_app.storage.database import calls as call_rows
from acrosome_app.storage.database import earlier_revisions, head_rows, revisions
from acrosome_app.storage.database.connection import Database
from acrosome_app.storage.database.searches import conditions, ordering
from acrosome_app.storage.database.staff import write_entry
from acrosome_app.storage.issued_reports import IssuedReport
from acrosome_app.storage.spellings import member_spelt, spelling

_LATEST_SAMPLES = 500
"""Some weeks of work."""


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, record: Record, *logged: LogEntry, send: bool = False) -> Record:
        """Store the record's revision and its new calls, and return it as its next edition.

        The log entries, and the note that it is to be sent, are saved with it or not at all.

        Raises `StaleRecordError` if someone else has saved or deleted the record since it was
        read. The database itself refuses to change a signed revision.
        """
        record = record.facing(ACROSOME)
        sample, number = record.analysis.sample, record.number
        fields = {revisions.field_id(number, field): field for field in sample.fields}
        content = revisions.revision_json(record, list(fields))
        saved = replace(record, edition=record.edition + 1)
        with self._database.transaction() as connection:
            if _edition(connection, number) != record.edition:
                raise StaleRecordError(
                    "The record {number} has just been changed elsewhere.", number=number
                )
            _save_listing(connection, saved)
            connection.execute(
                "DELETE FROM revisions WHERE number = ? AND revision < ? AND NOT signed",
                (number, record.revision),
            )
            connection.execute(
                """INSERT INTO revisions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                signed = excluded.signed, reviewed = excluded.reviewed,
                content = excluded.content""",
                (
                    number,
                    record.revision,
                    bool(record.signature),
                    bool(sample.calls),
                    content,
                ),
            )
            _save_fields(connection, record, fields)
            connection.executemany(
                "INSERT OR IGNORE INTO list_headings VALUES (?)",
                [(encodable(heading),) for heading, _cell in record.details.extra],
            )
            new_calls = sample.calls[call_rows.count(connection, number) :]
            call_rows.insert(connection, number, record.revision, new_calls)
            for entry in logged:
                write_entry(connection, entry)
            if send:
                connection.execute(
                    "INSERT OR IGNORE INTO outbox VALUES (?, ?)", (number, record.revision)
                )
        return saved

    def add_calls(self, number: str, calls: Sequence[Call]) -> None:
        """Without reading the record, which has no verdict until it is judged again.

        A signed record takes only a second reader's calls, and its result stays as it is.
        """
        with self._database.transaction() as connection:
            query = "SELECT max(revision), signed FROM revisions WHERE number = ?"
            revision, signed = connection.execute(query, (number,)).fetchone()
            if revision is None:
                raise _missing(number)
            if signed and any(call.selection is not Selection.SECOND_COUNT for call in calls):
                raise AcrosomeError("This sample is signed off. Amend it to make a change.")
            call_rows.insert(connection, number, revision, calls)
            connection.execute(
                "UPDATE samples SET edition = edition + 1 WHERE number = ?", (number,)
            )
            if not signed:
                connection.execute(
                    """UPDATE revisions SET reviewed = 1
                    WHERE number = ? AND revision = ? AND NOT reviewed""",
                    (number, revision),
                )
                connection.execute(
                    """UPDATE samples SET terms = '', verdict = NULL,
                    listing = json_set(listing, '$.verdict', NULL, '$.need', ?) WHERE number = ?""",
                    (Step.COUNT, number),
                )

    def calls(self, number: str) -> tuple[Call, ...]:
        with self._database.reading() as connection:
            return call_rows.of_record(connection, number, sys.maxsize)

    def counted_without_a_pass(self, digests: Iterable[str], other_than: str) -> list[str]:
        """The numbers of the records that have blind calls on some of these images."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT DISTINCT number FROM calls JOIN samples USING (number)
                WHERE digest IN (SELECT value FROM json_each(?)) AND json_extract(call, '$.blind')
                AND number != ? AND NOT control AND 'pass' IS NOT iif(
                    json_extract(call, '$.assay') = 'acrosome', verdict, json_extract(
                        listing, '$.others.' || json_extract(call, '$.assay') || '.verdict'))""",
                (json.dumps(list(digests)), other_than),
            )
            return [number for (number,) in rows]

    def counted_twice(self, assay: str, most: int) -> list[str]:
        """The numbers of the records that have a second count, latest first."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT number FROM calls
                WHERE json_extract(call, '$.selection') = ? AND json_extract(call, '$.assay') = ?
                GROUP BY number ORDER BY max(rowid) DESC LIMIT ?""",
                (Selection.SECOND_COUNT.value, assay, most),
            )
            return [number for (number,) in rows]

    def edition(self, number: str) -> int:
        """As it stands on disk; 0 if there is no such record."""
        with self._database.reading() as connection:
            return _edition(connection, number)

    def load(self, number: str, revision: int | None = None) -> Record:
        """The latest revision, unless one is named."""
        with self._database.reading() as connection:
            row = connection.execute(
                """SELECT content FROM revisions
                WHERE number = ? AND revision = coalesce(?, revision)
                ORDER BY revision DESC LIMIT 1""",
                (number, revision),
            ).fetchone()
            if row is None:
                raise _missing(number)
            content = json.loads(row[0])
            calls = call_rows.of_record(connection, number, content["revision"])
            if earlier_revisions.is_earlier(content):
                calls = calls or tuple(earlier_revisions.calls_in(content, connection))
                content = earlier_revisions.upgraded(content)
            load_field, edition = partial(_load_field, connection), _edition(connection, number)
            return revisions.record_from_json(content, load_field, calls, edition)

    def revisions_of(self, number: str) -> list[int]:
        """Oldest first. A restore can leave gaps."""
        with self._database.reading() as connection:
            query = "SELECT revision FROM revisions WHERE number = ? ORDER BY revision"
            return [revision for (revision,) in connection.execute(query, (number,))]

    def was_ever_signed(self, number: str) -> bool:
        with self._database.reading() as connection:
            return _was_ever_signed(connection, number)

    def signed_reports(self) -> list[IssuedReport]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT number, revision, iif(
                    json_extract(content, '$.decision.disposition') = 'reject', 'fail',
                    json_extract(content, '$.result.verdict'))
                FROM revisions WHERE signed"""
            )
            return [
                IssuedReport(number, revision, verdict and member_spelt(verdict, Verdict))
                for number, revision, verdict in rows
            ]

    def delete(self, number: str, logged: LogEntry | None = None) -> None:
        with self._database.transaction() as connection:
            if _was_ever_signed(connection, number):
                raise AcrosomeError("A sample that has been signed off cannot be deleted.")
            connection.execute("DELETE FROM samples WHERE number = ?", (number,))
            write_entry(connection, logged)

    def outdated(self, stands: Callable[[Terms], bool]) -> list[str]:
        """The unsigned records whose terms no longer stand, or that have new calls."""
        with self._database.reading() as connection:
            groups = connection.execute(
                """SELECT terms, json_group_array(number) FROM samples
                WHERE terms IS NOT NULL GROUP BY terms"""
            ).fetchall()
        return [
            number
            for terms, numbers in groups
            if not terms or not stands(decode(json.loads(terms), Terms))
            for number in json.loads(numbers)
        ]

    def find(
        self, search: Search, *, most: int = -1, outdated: Sequence[str] = ()
    ) -> list[Listing]:
        """The `outdated` records count as having no verdict."""
        return self.find_each([search], most=most, outdated=outdated)[0]

    def find_each(
        self, searches: Iterable[Search], *, most: int, outdated: Sequence[str]
    ) -> list[list[Listing]]:
        """On one connection, since opening one takes longer than a short search."""
        found, stale = [], set(outdated)
        with self._database.reading() as connection:
            for search in searches:
                where, values = conditions(search, outdated)
                rows = connection.execute(
                    f"SELECT listing FROM samples WHERE {where} ORDER BY {ordering(search)} "
                    "LIMIT :most",
                    values | {"most": most},
                ).fetchall()
                read = (revisions.listing_from_json(row[0]) for row in rows)
                current = (one.without_verdict() if one.number in stale else one for one in read)
                found.append([one.facing(search.assay) for one in current])
        return found

    def count(self, search: Search, *, outdated: Sequence[str] = ()) -> int:
        where, values = conditions(search, outdated)
        with self._database.reading() as connection:
            query = f"SELECT count(*) FROM samples WHERE {where}"
            return int(connection.execute(query, values).fetchone()[0])

    def listings(self, numbers: Iterable[str]) -> list[Listing]:
        """Of those that still exist."""
        query = "SELECT listing FROM samples WHERE number = ?"
        with self._database.reading() as connection:
            rows = [row for number in numbers for row in connection.execute(query, (number,))]
        return [revisions.listing_from_json(row[0]) for row in rows]

    def namesakes(self, keys: Collection[str]) -> list[Listing]:
        """Those whose sample has one of these `sample_key`s, newest first."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT number, json_extract(listing, '$.sample_id') FROM samples
                ORDER BY analysed_at DESC, rowid DESC"""
            ).fetchall()
        return self.listings(number for number, name in rows if sample_key(name) in keys)

    def species_by_animal(self) -> dict[str, Species]:
        """By the key of each name, from its latest sample."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT animal_key, json_extract(listing, '$.species') FROM samples WHERE rowid IN
                (SELECT max(rowid) FROM samples WHERE animal_key != '' GROUP BY animal_key)"""
            )
            return {key: member_spelt(species, Species) for key, species in rows}

    def other_assays(self) -> set[str]:
        """Those besides the acrosome's that the latest samples have had."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT DISTINCT key
                FROM (SELECT listing FROM samples ORDER BY rowid DESC LIMIT ?),
                json_each(listing, '$.others')""",
                (_LATEST_SAMPLES,),
            )
            return {assay for (assay,) in rows}

    def list_headings(self) -> list[str]:
        """Of the other columns that the laboratory's sample lists have had, oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT heading FROM list_headings ORDER BY rowid")
            return [heading for (heading,) in rows]

    def with_new_marks(self) -> list[str]:
        """The records whose marks may differ from the training labels kept from them."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT number FROM samples WHERE labelled_edition != edition
                AND (labelled_edition OR number IN (SELECT number FROM revisions WHERE reviewed))"""
            )
            return [number for (number,) in rows]


def _missing(number: str) -> AcrosomeError:
    return AcrosomeError("There is no record {number}. It may have been deleted.", number=number)


def _edition(connection: sqlite3.Connection, number: str) -> int:
    row = connection.execute("SELECT edition FROM samples WHERE number = ?", (number,)).fetchone()
    return row[0] if row else 0


def _was_ever_signed(connection: sqlite3.Connection, number: str) -> bool:
    query = "SELECT 1 FROM revisions WHERE number = ? AND signed"
    return connection.execute(query, (number,)).fetchone() is not None


def _save_fields(connection: sqlite3.Connection, record: Record, fields: dict[str, Field]) -> None:
    """Revisions share the fields that did not change. Those of earlier revisions are kept."""
    query = "SELECT id, first_revision FROM fields WHERE number = ?"
    stored = dict(connection.execute(query, (record.number,)))
    unused = [(key,) for key in stored.keys() - fields.keys() if stored[key] == record.revision]
    connection.executemany("DELETE FROM fields WHERE id = ?", unused)
    for key in fields.keys() - stored.keys():
        connection.execute(
            "INSERT INTO fields VALUES (?, ?, ?, ?)",
            (key, record.number, record.revision, revisions.field_json(fields[key])),
        )
        connection.executemany(
            f"""INSERT INTO heads (field, place, {head_rows.COLUMNS})
            VALUES (?, ?, {head_rows.PLACEHOLDERS})""",
            [(key, place, *head_rows.to_row(head)) for place, head in enumerate(fields[key].heads)],
        )
        connection.executemany(
            "INSERT INTO aspects VALUES (?, ?, ?, ?, ?, ?)",
            [(key, *row) for row in head_rows.aspect_rows(fields[key].heads)],
        )


def _save_listing(connection: sqlite3.Connection, record: Record) -> None:
    listing, details = listing_of(record), record.details
    searched = [detail.of(details) for detail in shown_in(Place.SEARCH)]
    words = (
        details.sample_id,
        *(
            f"{value} {value:%d/%m/%Y}" if isinstance(value, date) else str(value)
            for value in searched
            if value is not None
        ),
        *(cell for _heading, cell in details.extra),
        record.report_number,
        _local(record.analysed),
        f"{record.analysed:%d/%m/%Y}",
    )
    connection.execute(
        """INSERT INTO samples
        (number, analysed_at, animal, control, state, verdict, search, listing, edition, terms,
        animal_key, batch_key)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        analysed_at = excluded.analysed_at, animal = excluded.animal, control = excluded.control,
        state = excluded.state, verdict = excluded.verdict, search = excluded.search,
        listing = excluded.listing, edition = excluded.edition, terms = excluded.terms,
        animal_key = excluded.animal_key, batch_key = excluded.batch_key""",
        (
            record.number,
            _local(record.analysed),
            details.animal,
            details.control,
            spelling(listing.state),
            listing.verdict and spelling(listing.verdict),
            encodable(" ".join(words).casefold()),
            revisions.listing_json(listing),
            record.edition,
            record.terms and json.dumps(encode(record.terms)),
            tag_key(details.animal),
            tag_key(details.batch),
        ),
    )


def _local(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"


def _load_field(connection: sqlite3.Connection, key: str) -> Field:
    (content,) = connection.execute("SELECT content FROM fields WHERE id = ?", (key,)).fetchone()
    rows = connection.execute(
        f"SELECT {head_rows.COLUMNS} FROM heads WHERE field = ? ORDER BY place", (key,)
    )
    aspects = connection.execute(
        "SELECT place, assay, rejection, features, picture FROM aspects WHERE field = ?", (key,)
    )
    heads = head_rows.with_aspects(map(head_rows.from_row, rows), aspects)
    return revisions.field_from_json(content, heads)
