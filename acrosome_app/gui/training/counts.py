"""A table of reference counts, as it was understood."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.basic import label, show_text, text_list
from acrosome_app.gui.widgets.column_chooser import ColumnChooser
from acrosome_app.io.reference_counts import COUNT_COLUMNS, count_tables, read_reference_counts
from acrosome_app.io.tables import Table, Taught, teach
from acrosome_app.text.errors import describe
from acrosome_app.text.numbers import percent
from acrosome_app.text.translation import _

_Reading = tuple[Table | None, dict[str, float], str]
"""The table, its damaged fractions, and why there are none."""


class CountsDialog(Dialog):
    def __init__(
        self, parent: QWidget, controller: AppController, path: Path, then: Callable[[], object]
    ) -> None:
        super().__init__(parent, _("Your own counts of whole samples"), (720, 440))
        self._path, self._taught = path, controller.lab.settings.count_columns
        self._table: Table | None = None
        self._tasks = TaskQueue(self)
        self.columns, self.counts = ColumnChooser(COUNT_COLUMNS), text_list()
        self.problem = label(tone="caution")
        self.accepted.connect(lambda: controller.configure(count_columns=self._taught))
        self._use = self.accept_button(_("Use these counts"), then)
        self.lay_out(
            label(path.name, role="heading"),
            self.columns,
            self.problem,
            self.counts,
            self.buttons(main=self._use),
            grow=self.counts,
        )
        self.columns.chosen.connect(self._teach)
        self._read()

    def _teach(self, meaning: str, heading: str) -> None:
        if self._table:
            self._taught = teach(self._taught, self._table, meaning, heading)
            self._read()

    def _read(self) -> None:
        self._use.setEnabled(False)
        self._tasks.run_newest("read", partial(_reading, self._path, self._taught), self._show)

    def _show(self, reading: _Reading) -> None:
        self._table, fractions, problem = reading
        self.columns.show_table(self._table)
        show_text(self.problem, problem)
        self.counts.clear()
        self.counts.addItems([f"{name}: {percent(share)}" for name, share in fractions.items()])
        self._use.setEnabled(bool(fractions))


def _reading(path: Path, taught: Taught) -> _Reading:
    table = None
    try:
        table = count_tables(path, taught)[0]
        return table, read_reference_counts(path, taught), ""
    except AcrosomeError as error:
        return table, {}, describe(error)
