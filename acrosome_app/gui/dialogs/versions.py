"""A sample's original result and its amendments."""

from collections.abc import Callable
from functools import partial

from acrosome_app.domain.records import Record
from acrosome_app.domain.results import Result
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.basic import button, text_list
from acrosome_app.text import models, names
from acrosome_app.text import results as wording
from acrosome_app.text.records import amendment, signature
from acrosome_app.text.translation import _


class VersionsDialog(Dialog):
    def __init__(self, controller: AppController, export: Callable[[Record], None]) -> None:
        super().__init__(controller.window, _("Versions"), (620, 380))
        self.versions = text_list()
        self._records: list[Record] = []
        self._export = button(
            _("Export this version…"), lambda: export(self._records[self.versions.currentRow()])
        )
        self._export.setEnabled(False)
        self.lay_out(self.versions, self.buttons(self._export))
        if latest := controller.record:
            load = controller.lab.records.load
            revisions = partial(controller.lab.records.revisions_of, latest.number)
            TaskQueue(self).run(lambda: [load(latest.number, k) for k in revisions()], self._list)

    def _list(self, records: list[Record]) -> None:
        self._records = records
        self.versions.addItems([_described(record) for record in records])
        self.versions.setCurrentRow(0)
        self._export.setEnabled(True)


def _described(record: Record) -> str:
    lines = [
        f"{record.report_number}: {_outcome(record.analysis.result)}",
        _("Model {model}", model=models.with_status(record.model)),
    ]
    if record.amendment:
        lines.append(amendment(record.amendment))
    lines.append(signature(record.signature))
    return "\n".join(lines)


def _outcome(result: Result | None) -> str:
    if result is None:
        return _("no result")
    figure = wording.figure(result) if result.reliable else _("not reliable")
    return f"{figure}, {names.name(result.verdict)}"
