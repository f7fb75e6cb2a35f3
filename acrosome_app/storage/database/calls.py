"""The table of calls. The database refuses to change one, or to delete one from its record."""

import json
import sqlite3
from collections.abc import Iterable

from acrosome_app.domain.calls import Call
from acrosome_app.storage.codec import decode, encode


def insert(
    connection: sqlite3.Connection, number: str, revision: int, calls: Iterable[Call]
) -> None:
    connection.executemany(
        "INSERT INTO calls VALUES (?, ?, ?, ?)",
        [
            (number, revision, call.cell and call.cell[0], json.dumps(encode(call)))
            for call in calls
        ],
    )


def of_record(connection: sqlite3.Connection, number: str, revision: int) -> tuple[Call, ...]:
    """Up to and including that revision, oldest first."""
    rows = connection.execute(
        "SELECT call FROM calls WHERE number = ? AND revision <= ? ORDER BY rowid",
        (number, revision),
    )
    return tuple(decode(json.loads(call), Call) for (call,) in rows)


def count(connection: sqlite3.Connection, number: str) -> int:
    query = "SELECT count(*) FROM calls WHERE number = ?"
    return int(connection.execute(query, (number,)).fetchone()[0])
