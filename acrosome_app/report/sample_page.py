"""The sample report that goes to a customer, and a summary of many samples."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from functools import partial

from PIL import Image

from acrosome_app import PRODUCT_NAME, __version__
from acrosome_app.domain.colours import LIGHT
from acrosome_app.domain.records import Record, now
from acrosome_app.domain.results import DECISION_RULE, DECISION_RULE_TEXT, Analysis, Result, Verdict
from acrosome_app.domain.settings import Laboratory
from acrosome_app.report import result_charts, wording
from acrosome_app.report.markup import (
    Html,
    chart,
    columns,
    facts,
    heading,
    image,
    joined,
    note,
    picture,
    table,
    text,
)

_EXAMPLES = 6
_VERDICT_COLOURS = {Verdict.PASS: LIGHT.good, Verdict.FAIL: LIGHT.bad}


def sample_page(record: Record, result: Result, laboratory: Laboratory) -> Html:
    details = record.details
    status = "" if record.signature else " (not signed off)"
    about_sample = [
        ("Sample", _shortened(details.sample_id, 120)),
        ("Control slide" if details.control else "Animal", _shortened(details.animal, 120)),
        ("Species", details.species.capitalize()),
        ("Collected", f"{details.collected:%Y-%m-%d}" if details.collected else ""),
        ("Analysed", f"{record.analysed:%Y-%m-%d %H:%M}"),
        ("Operator", _shortened(details.operator, 80)),
    ]
    about_count = [
        ("Counted", wording.heads(result)),
        ("Rejected", wording.rejections(result)),
        ("Review", wording.review(result) or "none; the figure is automatic"),
        ("Microscope", f"{_shortened(record.setup.name, 60)}; {result.model.optics.description}"),
    ]
    warnings = [notice.message for notice in result.warnings]
    if result.skipped_files:
        warnings.append(
            f"{wording.counted(len(result.skipped_files), 'file')} could not be read and did not count."
        )
    return joined(
        [
            _letterhead(
                laboratory, "Acrosome integrity report", f"Report {record.report_number}{status}"
            ),
            _amendment(record),
            columns(
                joined([heading("Sample"), facts(about_sample)]),
                joined([heading("Count"), facts(about_count)]),
            ),
            facts([("Notes", _shortened(details.notes, 500))]) if details.notes else "",
            _answer(result),
            note(wording.rule(result), above_px=4),
            joined([heading("Warnings"), *(text(f"• {warning}") for warning in warnings)])
            if warnings
            else "",
            columns(
                chart(
                    "Head scores and the fitted mixture",
                    partial(result_charts.histogram, result),
                    165,
                ),
                chart("HD curve", partial(result_charts.hd_curve, result), 165),
            ),
            columns(
                _examples(record.analysis, damaged=False), _examples(record.analysis, damaged=True)
            ),
            heading("Method"),
            text(wording.METHOD),
            text(
                f"Model {wording.model(result)} (SHA-256 {result.model.sha256[:12]}). {PRODUCT_NAME} {result.program_version}.",
                above_px=3,
            ),
            text(wording.SCOPE, bold=True, above_px=6),
            _signature_line(record),
        ]
    )


def summary_page(records: Sequence[Record], laboratory: Laboratory) -> Html:
    days = sorted(f"{record.analysed:%Y-%m-%d}" for record in records)
    period = days[0] if days[0] == days[-1] else f"{days[0]} to {days[-1]}"
    results = [record.analysis.result for record in records]
    verdicts = Counter(result.verdict.value if result else "no result" for result in results)
    models = sorted({f"{record.model.name}: {record.model.status}" for record in records})
    header = (
        "Sample",
        "Animal",
        "Damaged",
        "95% interval",
        "Heads",
        "Limit",
        "Verdict",
        "Model",
        "Report",
    )
    return joined(
        [
            _letterhead(laboratory, "Summary of samples", period),
            heading(wording.counted(len(records), "sample")),
            text(
                ", ".join(
                    f"{verdict}: {count}" for verdict, count in verdicts.most_common()
                ).capitalize()
            ),
            table(header, map(_summary_row, records)),
            note(f"{DECISION_RULE}: {DECISION_RULE_TEXT}.", above_px=8),
            *(note(f"Model {model}.") for model in models),
            note(
                f"Each result applies only to the sample tested. {PRODUCT_NAME} {__version__}, {now():%Y-%m-%d %H:%M}."
            ),
        ]
    )


def _summary_row(record: Record) -> list[str]:
    result, details = record.analysis.result, record.details
    figures = ["no result", "", "", "", ""]
    if result:
        figures = [
            wording.percent(result.damaged_fraction)
            + ("" if result.reliable else "\nnot reliable"),
            wording.interval(result),
            str(result.heads_counted),
            f"{100 * result.criteria.limit_fraction:g}%",
            wording.verdict(result.verdict),
        ]
    names = [_shortened(details.sample_id, 60), _shortened(details.animal, 60)]
    return [*names, *figures, record.model.name, f"{record.report_number}\n{record.state}"]


def _letterhead(laboratory: Laboratory, title: str, subtitle: str) -> Html:
    sender = [
        text(_shortened(laboratory.name, 100), size_px=15, bold=True),
        note(_shortened(laboratory.address, 200)),
    ]
    if laboratory.logo_png_base64:
        width, height = Image.open(io.BytesIO(base64.b64decode(laboratory.logo_png_base64))).size
        zoom = min(180 / width, 44 / height)
        sender.insert(
            0, text(image(laboratory.logo_png_base64, round(width * zoom), round(height * zoom)))
        )
    named = [
        text(title, size_px=19, bold=True, align="right"),
        text(subtitle, colour=LIGHT.muted, align="right"),
    ]
    return columns(joined(sender), joined(named))


def _amendment(record: Record) -> str:
    if (change := record.amendment) is None:
        return ""
    earlier = record.number + (f"-A{record.revision - 1}" if record.revision > 1 else "")
    return text(
        f"This report replaces {earlier}. Amended by {_shortened(change.by, 80)} on {change.at:%Y-%m-%d %H:%M}: {_shortened(change.why, 300)}",
        bold=True,
        colour=LIGHT.caution,
        above_px=8,
    )


def _answer(result: Result) -> Html:
    figure = [
        note("Damaged acrosomes" if result.reliable else "Damaged acrosomes: NOT RELIABLE"),
        text(
            wording.percent(result.damaged_fraction),
            size_px=34,
            bold=True,
            colour="" if result.reliable else LIGHT.muted,
        ),
        text(
            f"95% interval {wording.interval(result)}. Intact {wording.intact_percent(result):.1f}%."
        ),
    ]
    verdict = [
        note(f"Verdict against {wording.limit(result)}"),
        text(
            wording.verdict(result.verdict),
            size_px=22,
            bold=True,
            colour=_VERDICT_COLOURS.get(result.verdict, LIGHT.caution),
            above_px=6,
        ),
        text(result.verdict_reason, above_px=6),
    ]
    return columns(joined(figure), joined(verdict), shaded=True)


def _examples(analysis: Analysis, *, damaged: bool) -> Html:
    """Spread evenly over the class, not the most convincing ones."""
    sample = analysis.sample
    heads = [
        head
        for key, head in sample.heads()
        if sample.review.counts(key, head) and (key in analysis.flagged) == damaged
    ]
    shown = heads[:: max(1, len(heads) // _EXAMPLES)][:_EXAMPLES]
    pictures = joined(part for head in shown for part in (picture(head.picture, 52, 52), " "))
    return joined(
        [
            heading(f"Examples: {'damaged' if damaged else 'intact'}"),
            text(pictures or "None found.", above_px=3),
        ]
    )


def _signature_line(record: Record) -> Html:
    signed = record.signature
    who = (
        f"Signed off by {_shortened(signed.by, 80)} on {signed.at:%Y-%m-%d %H:%M}"
        if signed
        else "Not signed off"
    )
    return columns(
        text(who, above_px=26), text("Signature " + "_" * 40, align="right", above_px=26)
    )


def _shortened(content: str, most: int) -> str:
    flat = " ".join(content.split())
    return flat if len(flat) <= most else flat[: most - 1] + "…"
