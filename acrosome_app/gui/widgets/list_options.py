"""How the sample lists were understood, one list at a time, and the means to change it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from acrosome_app.gui.widgets.basic import choice, column, label, row, set_options, tick
from acrosome_app.gui.widgets.column_chooser import ColumnChooser
from acrosome_app.io.sample_lists import LIST_COLUMNS
from acrosome_app.io.tables import teach
from acrosome_app.lab.exchange.intake import Intake
from acrosome_app.lab.exchange.listed_details import SampleList
from acrosome_app.text.translation import N_, _

_ENCODINGS = {
    "": N_("Choose the alphabet…"),
    "cp1252": N_("Western European"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
    "cp1253": N_("Greek"),
    "cp1254": N_("Turkish"),
    "cp1257": N_("Baltic"),
    "gb18030": N_("Simplified Chinese"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
}
"""The code pages in which Excel saves a plain CSV file."""
_DATE_ORDERS = {
    None: N_("Dates such as 01/02: do not guess"),
    True: N_("01/02 is 1 February"),
    False: N_("01/02 is 2 January"),
}


class ListOptions(QWidget):
    changed = Signal(object)
    """The new `ListChoices`."""

    def __init__(self, intake: Intake) -> None:
        super().__init__()
        self._intake, self._choices = intake, intake.choices
        self.file = choice(dict(enumerate(source.path.name for source in intake.lists)))
        self.used = tick(_("Use this list"))
        self.sheet = choice(tip=_("The sheet to read"))
        self.encoding = choice(tip=_("The alphabet in which the file was saved"))
        self.dates = choice(
            {order: _(text) for order, text in _DATE_ORDERS.items()},
            self._choices.day_first,
            _("For dates that the rest of their column does not settle"),
        )
        self.columns = ColumnChooser(LIST_COLUMNS, keeps_others=True)
        for box in (self.file, self.sheet, self.encoding, self.dates):
            box.setMinimumContentsLength(18)
        title = label(_("Sample list"), role="heading", wrap=False)
        top = row(title, self.file, self.used, self.sheet, self.encoding, None, self.dates)
        self.setLayout(column(top, self.columns))
        self.file.activated.connect(lambda: self.show_intake(self._intake))
        self.used.clicked.connect(
            lambda: self._change(unused=self._choices.unused ^ {self._list.path})
        )
        self.sheet.activated.connect(
            lambda: self._change(
                sheets=self._choices.sheets | {self._list.path: self.sheet.currentData()}
            )
        )
        self.encoding.activated.connect(
            lambda: self._change(
                encodings=self._choices.encodings | {self._list.path: self.encoding.currentData()}
            )
        )
        self.dates.activated.connect(lambda: self._change(day_first=self.dates.currentData()))
        self.columns.chosen.connect(self._teach)

    @property
    def _list(self) -> SampleList:
        return self._intake.lists[self.file.currentIndex()]

    def show_intake(self, intake: Intake) -> None:
        self._intake = intake
        shown = self.file.currentIndex()
        set_options(self.file, dict(enumerate(source.path.name for source in intake.lists)), shown)
        self.setVisible(bool(intake.lists))
        if not intake.lists:
            return
        source, table = self._list, self._list.table
        encoding = self._choices.encodings.get(source.path, "")
        self.used.setChecked(source.path not in self._choices.unused)
        set_options(
            self.sheet, {name: name for name in source.sheets}, table.sheet if table else ""
        )
        self.sheet.setVisible(len(source.sheets) > 1)
        set_options(self.encoding, {code: _(name) for code, name in _ENCODINGS.items()}, encoding)
        self.encoding.setVisible(source.needs_encoding or bool(encoding))
        self.columns.show_table(table)

    def _teach(self, meaning: str, heading: str) -> None:
        if table := self._list.table:
            self._change(columns=teach(self._choices.columns, table, meaning, heading))

    def _change(self, **changes: Any) -> None:
        self._choices = replace(self._choices, **changes)
        self.changed.emit(self._choices)
