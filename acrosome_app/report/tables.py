"""Samples and heads as rows, and rows as CSV or XLSX in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from acrosome_app.domain.records import Record
from acrosome_app.domain.samples import HeadKey, Mark, Sample
from acrosome_app.report import wording
from acrosome_app.report.wording import as_percent

Row = Sequence[str | float | None]

HEAD_COLUMNS = ("image", "x", "y", "length_px", "width_px", "status", "reason", "score")
_SAMPLE_COLUMNS = (
    "report", "sample", "animal", "species", "collected", "analysed", "operator", "setup", "notes", "state", "signed_by", "amendment", "model", "model_status",
    "damaged_percent", "interval_low_percent", "interval_high_percent", "intact_percent", "automatic_percent", "heads_counted", "heads_rejected", "heads_reviewed",
    "reliable", "verdict", "decision_rule", "program_version", "warnings",
)  # fmt: skip


def head_rows(sample: Sample, scores: Mapping[HeadKey, float]) -> Iterator[Row]:
    """Under `HEAD_COLUMNS`."""
    sources = {field.digest: field.source for field in sample.fields}
    for key, head in sample.heads():
        counted = sample.review.counts(key, head)
        reason = (
            "field excluded"
            if key[0] in sample.review.excluded_fields
            else sample.review.marks.get(key) or head.rejection
        )
        sizes = (round(value, 1) for value in (head.x, head.y, head.length_px, head.width_px))
        outcome = ("accepted", None) if counted else ("rejected", str(reason))
        yield (
            sources[key[0]],
            *sizes,
            *outcome,
            round(scores[key], 6) if counted and scores else None,
        )


def samples_table(records: Iterable[Record]) -> list[Row]:
    return [_SAMPLE_COLUMNS, *map(_sample_row, records)]


def heads_table(records: Iterable[Record]) -> list[Row]:
    rows: list[Row] = [
        ("report", "sample", *HEAD_COLUMNS, "flagged_damaged", "reviewed_as", "image_sha256")
    ]
    for record in records:
        analysis, sample = record.analysis, record.analysis.sample
        for (key, _), row in zip(sample.heads(), head_rows(sample, analysis.scores), strict=True):
            mark: Mark | None = sample.review.marks.get(key)
            flag = "yes" if key in analysis.flagged else "no"
            rows.append(
                (
                    record.report_number,
                    record.details.sample_id,
                    *row,
                    flag,
                    mark and mark.value,
                    key[0],
                )
            )
    return rows


def to_csv(rows: Iterable[Row], *, for_excel: bool = True) -> bytes:
    """Excel needs a byte-order mark to read UTF-8; programs do better without."""
    file = io.StringIO()
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig" if for_excel else "utf-8", "replace")


def to_xlsx(sheets: Mapping[str, Sequence[Row]]) -> bytes:
    from xlsxwriter import Workbook  # slow to import

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(y, x, cell, None if y else bold)
                    elif cell is not None:
                        sheet.write_number(y, x, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit(320)
    return file.getvalue()


def _sample_row(record: Record) -> Row:
    details, result, change = record.details, record.analysis.result, record.amendment
    about: Row = (
        record.report_number, details.sample_id, details.animal, details.species.value,
        details.collected.isoformat() if details.collected else None, f"{record.analysed:%Y-%m-%d %H:%M}",
        details.operator, record.setup.name, details.notes, record.state.value,
        record.signature.by if record.signature else None,
        f"By {change.by} on {change.at:%Y-%m-%d %H:%M}: {change.why}" if change else None,
        record.model.name, record.model.status,
    )  # fmt: skip
    if result is None:
        return (
            *about,
            *[None] * (len(_SAMPLE_COLUMNS) - len(about) - 1),
            record.analysis.no_result,
        )
    skipped = (f"Skipped {file.path}: {file.reason}." for file in result.skipped_files)
    return (
        *about, as_percent(result.damaged_fraction), *map(as_percent, result.interval),
        wording.intact_percent(result), as_percent(result.automatic_fraction),
        result.heads_counted, result.heads_rejected, result.heads_reviewed,
        "yes" if result.reliable else "no", result.verdict.value, wording.rule(result),
        result.program_version, " ".join([*(notice.message for notice in result.warnings), *skipped]),
    )  # fmt: skip


def _inert(cell: str | float | None) -> str | float | None:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell
