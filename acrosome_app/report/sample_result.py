"""A result as other programs get it."""

import os
from pathlib import Path
from typing import Any

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.records import Record, Step
from acrosome_app.domain.settings import Laboratory
from acrosome_app.report.export import json_output, reports, tables
from acrosome_app.text import reasons, results


class NoResultError(AcrosomeError):
    """No head could be counted. The message says why."""

    def __init__(self, record: Record) -> None:
        super().__init__("{reason}", reason=reasons.no_result(record.analysis.no_result))
        self.record = record

    def __reduce__(self) -> tuple[type, tuple[Record]]:
        return NoResultError, (self.record,)


class SampleResult:
    """Its attributes have the values of the same keys in `to_dict`."""

    def __init__(self, record: Record, laboratory: Laboratory, next_step: Step) -> None:
        if record.analysis.result is None:
            raise NoResultError(record)
        self.record, self._result, self._laboratory = record, record.analysis.result, laboratory
        self._next_step = next_step
        content = self.to_dict()
        self.number: str | None = content.get("number")
        """None unless the sample is kept as a record."""
        self.damaged_percent: float = content["damaged_percent"]
        self.interval_percent: tuple[float, float] = tuple(content["interval_percent"])
        self.reliable: bool = content["reliable"]
        """Check it before using the figure."""
        self.provisional: bool = content["provisional"]
        self.verdict: str | None = content["verdict"]
        self.warnings: list[dict[str, str]] = content["warnings"]

    @property
    def heads(self) -> list[dict[str, Any]]:
        """The rows of the table of heads that were counted."""
        return self._rows("accepted")

    @property
    def rejected(self) -> list[dict[str, Any]]:
        """The table's other rows, each with its `reason`."""
        return self._rows("rejected")

    def to_dict(self) -> dict[str, Any]:
        """What `acrosome analyse --json` prints."""
        if self.record.edition:
            return json_output.record_json(self.record, self._result, self._next_step)
        return json_output.result_json(self._result, self.record.details.sample_id, self._next_step)

    def write_report(self, file: str | os.PathLike[str]) -> None:
        """PDF, XLSX or CSV, by the file's extension. Only a PDF loads Qt."""
        reports.write_report(Path(file), [self.record], self._laboratory)

    def __str__(self) -> str:
        return results.summary(self._result)

    def __repr__(self) -> str:
        return (
            f"SampleResult(damaged_percent={self.damaged_percent}, "
            f"interval_percent={self.interval_percent}, reliable={self.reliable}, "
            f"provisional={self.provisional}, verdict={self.verdict!r})"
        )

    def _rows(self, status: str) -> list[dict[str, Any]]:
        rows = tables.head_rows(self.record.analysis)
        named = (dict(zip(tables.HEAD_COLUMNS, row, strict=True)) for row in rows)
        return [row for row in named if row["status"] == status]
