"""Signing off one sample, or many."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.records import Listing, Record, State, Step
from acrosome_app.domain.results import Verdict
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.messages import inform
from acrosome_app.gui.dialogs.signer import SignerDialog
from acrosome_app.gui.widgets.basic import Part, column, framed, label, scrolling, tick
from acrosome_app.gui.widgets.table import verdict_tone
from acrosome_app.lab.records.selections import Unsigned, ready_to_sign, sign_all
from acrosome_app.text import names, records
from acrosome_app.text import results as wording
from acrosome_app.text.errors import describe
from acrosome_app.text.numbers import round_percent
from acrosome_app.text.translation import N_, _, ngettext

_FREEZES = N_("Signing off freezes a result. A later change is an amendment.")
_MOST_SIGNED_AT_ONCE = 200
"""Nobody reads more results than this before putting their name to them."""


def ask_sign_off(controller: AppController, chosen: Sequence[Listing]) -> None:
    """Several chosen samples, or else the open one exactly as it is shown."""
    record = controller.record
    if len(chosen) > 1:
        _ask_for_many(controller, chosen)
    elif record and record.analysis.result:
        read = partial(Unsigned.of, record, record.analysis.result, controller.lab.records)
        controller.edits.run(read, partial(_ask_for_one, controller, record))


def _ask_for_one(controller: AppController, record: Record, sample: Unsigned) -> None:
    parts = [label(record.details.sample_id, role="title"), label(wording.summary(sample.result))]
    if sample.disputed:
        look = _("⚠ Its replicates disagree. Look at the Ejaculate page before you sign.")
        parts.append(label(look, tone="bad"))
    if not record.details.animal:
        missing = _("The report names no animal. To add one, cancel and choose Edit.")
        parts.append(label(missing, tone="caution"))
    dialog = SignerDialog(controller.window, controller, _("Sign off"))
    if not dialog.person.currentText():
        dialog.person.setCurrentText(record.analysis.sample.review.last_counter)
    _ask(dialog, controller, lambda: [sample], *parts)


def _ask_for_many(controller: AppController, chosen: Sequence[Listing]) -> None:
    def show(ready: list[Unsigned]) -> None:
        def ticked() -> list[Unsigned]:
            return [sample for sample, box in zip(ready, boxes, strict=True) if box.isChecked()]

        listings = [sample.listing for sample in ready]
        doubts = {number: names.name(Step.ROUTINE_CHECK) for number in due} | {
            sample.listing.number: _("replicates disagree") for sample in ready if sample.disputed
        }
        boxes = [
            tick(
                names.shortened(one.sample_id, 28).replace("&", "&&"),
                one.next_step is Step.SIGNATURE
                and one.verdict in (Verdict.PASS, Verdict.FAIL)
                and one.number not in doubts,
            )
            for one in listings
        ]
        grid = _grid(listings, boxes, doubts)
        results = framed(column(scrolling(column(grid, None))), "panel", 10)
        advice = _("Read each result. Those that still need something are not ticked.")
        if others := len(chosen) - len(ready):
            advice += " " + ngettext(
                "{count} sample is left out: it is signed already, or has no final result.",
                "{count} samples are left out: they are signed already, or have no final result.",
                others,
            )
        dialog = SignerDialog(controller.window, controller, _("Sign off"), (820, 440))
        _ask(dialog, controller, ticked, label(advice), results)
        for box in boxes:
            box.toggled.connect(lambda: dialog.allow(bool(ticked())))
        dialog.allow(bool(ticked()))

    watched = controller.watching and controller.watching[1]
    unsigned = [one for one in chosen if one.state is State.OPEN and one.number != watched]
    due = {one.number for one in chosen if one.next_step is Step.ROUTINE_CHECK}
    if len(unsigned) > _MOST_SIGNED_AT_ONCE:
        text = _("At most {count} samples are signed off at once.", count=_MOST_SIGNED_AT_ONCE)
        inform(controller.window, text)
    else:
        numbers = [one.number for one in unsigned]
        controller.edits.run_job(partial(ready_to_sign, controller.lab, numbers), show)


def _ask(
    dialog: SignerDialog,
    controller: AppController,
    samples: Callable[[], list[Unsigned]],
    *parts: Part,
) -> None:
    def signed(failures: list[tuple[Listing, AcrosomeError]]) -> None:
        controller.signed.emit()
        controller.changed_elsewhere()
        lines = [
            _('"{sample}" is not signed off. {cause}', sample=one.sample_id, cause=describe(error))
            for one, error in failures
        ]
        if lines:
            inform(controller.window, "\n\n".join(lines))

    dialog.ask(
        _("Sign off"),
        lambda by, pin: partial(sign_all, controller.lab, samples(), by, pin),
        signed,
        *parts,
        label(_(_FREEZES), tone="muted"),
    )


def _grid(
    listings: Sequence[Listing], boxes: Sequence[QCheckBox], doubts: Mapping[str, str]
) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    titles = _("Sample"), _("Animal"), _("Damaged"), _("95% interval"), _("Limit"), _("Verdict")
    for place, title in enumerate(titles):
        grid.addWidget(label(title, tone="muted", wrap=False), 0, place)
    for line, (listing, box) in enumerate(zip(listings, boxes, strict=True), 1):
        verdict = records.verdict(listing)
        if listing.number in doubts:
            verdict += f" · ⚠ {doubts[listing.number]}"
        cells = (
            box,
            label(names.shortened(listing.animal, 24) or _("no animal")),
            label(records.figure(listing)),
            label(records.interval(listing), wrap=False),
            label(round_percent(listing.limit_fraction or 0)),
            label(verdict, tone=verdict_tone(listing)),
        )
        for place, cell in enumerate(cells):
            grid.addWidget(cell, line, place)
    return grid
