"""Short questions before a step that matters."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from PySide6.QtWidgets import QLineEdit

from acrosome_app.domain.records import Details, Listing, Record, State
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.dialogs.messages import confirm, inform
from acrosome_app.gui.dialogs.signer import SignerDialog, ask_pin_if_needed
from acrosome_app.gui.widgets.basic import date_field, day_in, form, label
from acrosome_app.lab.records.selections import delete_unsigned
from acrosome_app.text.names import shortened
from acrosome_app.text.translation import _, ngettext


def ask_amendment(controller: AppController) -> None:
    def amend(by: str, pin: str) -> Callable[[], Record]:
        return partial(controller.service.amend, number, by, why.text(), pin)

    if controller.record:
        number, why = controller.record.number, QLineEdit()
        SignerDialog(controller.window, controller, _("Amend")).ask(
            _("Amend"),
            amend,
            lambda _record: controller.open(number),
            label(_("The signed result is kept. The amended report names you and your reason.")),
            rows=[(_("Reason"), why)],
        )


def save_details(controller: AppController, record: Record, details: Details) -> None:
    service = controller.service
    if service.raises_limit(record, details):
        ask_pin_if_needed(
            controller.window,
            controller,
            _("Changing a limit needs a PIN."),
            lambda by, pin: partial(service.edit, record.number, details, by, pin),
            lambda _record: controller.changed_elsewhere(),
        )
    else:
        controller.change_record(record.number, service.edit, details)


def ask_day(controller: AppController, then: Callable[[date], None]) -> None:
    dialog = Dialog(controller.window, _("Day's summary"), (300, 0))
    day = date_field(date.today())
    main = dialog.accept_button(_("Export…"), lambda: then(day_in(day)))
    dialog.lay_out(form((_("Samples analysed on"), day)), dialog.buttons(main=main))
    dialog.open()


def ask_delete(controller: AppController, chosen: Sequence[Listing]) -> None:
    def delete() -> int:
        return delete_unsigned(controller.service, [listing.number for listing in unsigned])

    def deleted(count: int) -> None:
        controller.show(None)
        controller.stored.emit()
        if kept := len(chosen) - count:
            text = ngettext(
                "{count} sample is kept, because it has been signed off.",
                "{count} samples are kept, because they have been signed off.",
                kept,
            )
            inform(controller.window, text)

    unsigned = [listing for listing in chosen if listing.state is not State.SIGNED]
    question = ngettext(
        "Delete {count} record? The images are not touched.",
        "Delete {count} records? The images are not touched.",
        len(unsigned),
    )
    named = shortened(", ".join(listing.sample_id for listing in unsigned), 300)
    confirm(
        controller.window,
        f"{question}\n\n{named}",
        _("Delete"),
        lambda: controller.edits.run(delete, deleted),
    )
