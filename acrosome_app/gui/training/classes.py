"""Ask what class folders of unknown name hold."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from acrosome_app.domain.calls import Mark
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.widgets.basic import choice, label
from acrosome_app.text.translation import N_, _

_ANSWERS = {
    Mark.INTACT: N_("intact heads"),
    Mark.DAMAGED: N_("damaged heads"),
    Mark.NOT_A_HEAD: N_("neither"),
}


class ClassesDialog(Dialog):
    """Asks which class each folder holds. No answer is chosen at first."""

    def __init__(
        self, parent: QWidget, names: Sequence[str], then: Callable[[dict[str, Mark]], None]
    ) -> None:
        super().__init__(parent, _("Which class is it?"))
        answers = {mark: _(text) for mark, text in _ANSWERS.items()}
        self.choices = {name: choice(answers) for name in names}
        rows = QFormLayout()
        self.main = self.accept_button(_("Continue"), lambda: then(self._answers()))
        for name, box in self.choices.items():
            box.setPlaceholderText(_("Choose…"))
            box.setCurrentIndex(-1)
            box.currentIndexChanged.connect(self._check)
            rows.addRow(label(_('"{name}" holds', name=name), wrap=False), box)
        self.lay_out(
            label(_("These folder names are not known.")), rows, self.buttons(main=self.main)
        )
        self._check()

    def _check(self) -> None:
        self.main.setEnabled(all(box.currentIndex() >= 0 for box in self.choices.values()))

    def _answers(self) -> dict[str, Mark]:
        return {name: Mark(box.currentData()) for name, box in self.choices.items()}
