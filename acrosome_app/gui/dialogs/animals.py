"""Changes to the herd register that need a name."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from acrosome_app.domain.herd import Animal
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.widgets.basic import form, label, name_field
from acrosome_app.text.translation import _


def ask_new_animal(controller: AppController) -> None:
    advice = _("Its name is then offered as you type a sample's details.")
    _ask(controller, _("Add an animal"), advice, QLineEdit(), controller.lab.herd.add)


def ask_to_merge(controller: AppController, animal: Animal) -> None:
    advice = _(
        'Give the animal that "{name}" really is, or its new name. Both names then share one '
        "history. Signed reports do not change, and you can separate the names again.",
        name=animal.name,
    )
    name = name_field(
        "", [other for other in controller.known_names().animals if other != animal.name]
    )
    _ask(
        controller,
        _("Merge or rename"),
        advice,
        name,
        partial(controller.lab.herd.merge, animal.name),
    )


def _ask(
    controller: AppController, title: str, advice: str, name: QLineEdit, edit: Callable[[str], None]
) -> None:
    def save() -> None:
        work = partial(edit, name.text().strip())
        controller.edits.run(work, lambda _result: controller.stored.emit())

    dialog = Dialog(controller.window, title)
    main = dialog.accept_button(_("Save"), save, name)
    dialog.lay_out(label(advice), form((_("Animal"), name)), dialog.buttons(main=main))
    dialog.open()
