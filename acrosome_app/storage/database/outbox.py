"""The signed results that have not reached the exchange folder yet."""

from acrosome_app.storage.database.connection import Database


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def waiting(self) -> list[tuple[str, int]]:
        """Each number with its revision, oldest first."""
        with self._database.reading() as connection:
            return connection.execute(
                """SELECT number, revision FROM outbox JOIN revisions USING (number, revision)
                WHERE signed ORDER BY outbox.rowid"""
            ).fetchall()

    def remove(self, number: str, revision: int) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM outbox WHERE number = ? AND revision = ?", (number, revision)
            )
