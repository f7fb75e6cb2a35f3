"""Run the installation check, and save its summary."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.dialogs.file_pickers import FileType, pick_target
from acrosome_app.gui.tasks import ProgressStrip, TaskQueue
from acrosome_app.gui.widgets.basic import button
from acrosome_app.io.files import write_whole
from acrosome_app.selftest import SelftestResult, run_selftest
from acrosome_app.text.translation import N_, _

_TEXT = FileType(N_("Text"), (".txt",))


class InstallationDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("Installation check"), (820, 420))
        self._tasks = TaskQueue(self)
        self.summary = QPlainTextEdit(readOnly=True)
        self.summary.setPlaceholderText(
            _("Checking, on simulated images. Your records are not used.")
        )
        self._keep = button(_("Save…"), self._save)
        self._keep.setEnabled(False)
        self.lay_out(self.summary, self.buttons(self._keep, ProgressStrip(self._tasks)))
        self._tasks.run_job(run_selftest, self._show)

    def _show(self, outcome: SelftestResult) -> None:
        self.summary.setPlainText(outcome.summary)
        self._keep.setEnabled(True)

    def _save(self) -> None:
        if target := pick_target(self, _("Save the check"), _("Installation check"), _TEXT):
            self._tasks.run(partial(write_whole, target, self.summary.toPlainText().encode()))
