"""A tally counter, for reading at the eyepiece."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressBar

from acrosome_app.analysis.by_eye import tally_target
from acrosome_app.domain.records import Record
from acrosome_app.domain.samples import CLASSES, Label, Mark
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.widgets.basic import column, framed, key_action, key_button, label
from acrosome_app.gui.widgets.call_keys import DEFECTS_HINT, CallKeys, in_rows
from acrosome_app.text import names
from acrosome_app.text.translation import _


class TallyDialog(Dialog):
    def __init__(self, controller: AppController, record: Record) -> None:
        title = _("Tally: {sample}", sample=names.shortened(record.details.sample_id, 60))
        super().__init__(controller.window, title, (640, 0))
        self._controller, self._number = controller, record.number
        self._calls = list(record.analysis.sample.review.tally or ())
        self._target = tally_target(controller.service.criteria(record))
        self.keys = CallKeys(self, controller.service.criteria(record), [Mark.UNCLEAR], self._add)
        self.totals = {call: label(role="figure") for call in self.keys.calls}
        self.progress, self._bar = label(role="heading"), QProgressBar(textVisible=False)
        self._bar.setMaximum(self._target)
        self._undo = key_action(self, _("Undo"), ("Backspace", "Ctrl+Z"), self._take_back)
        counters = []
        for call, action in self.keys.calls.items():
            self.totals[call].setAlignment(Qt.AlignmentFlag.AlignCenter)
            counters.append(
                framed(column(self.totals[call], key_button(action, large=True)), "panel", 10)
            )
        hint = _("Press a key for each head. The arrow keys work too. You will hear the target.")
        if self.keys.defects:
            hint += " " + _(DEFECTS_HINT)
        self.lay_out(
            label(hint, tone="muted"),
            in_rows(counters),
            self.keys.defect_buttons(),
            self.progress,
            self._bar,
            self.buttons(key_button(self._undo)),
        )
        self._show()

    @property
    def _called(self) -> int:
        return sum(call.mark in CLASSES for call in self._calls)

    def _add(self, call: Label) -> None:
        self._calls.append(call)
        if call.mark in CLASSES and self._called == self._target:
            QApplication.beep()
        self._save()

    def _take_back(self) -> None:
        self._calls.pop()
        self._save()

    def _save(self) -> None:
        controller = self._controller
        controller.change_record(self._number, controller.service.tally, tuple(self._calls))
        self._show()

    def _show(self) -> None:
        totals = Counter(Label(call.mark, grade=call.grade) for call in self._calls)
        for call, total in self.totals.items():
            total.setText(str(totals[call]))
        text = _("{count} of {goal} called", count=self._called, goal=self._target)
        if self._called >= self._target:
            text += " · ✓ " + _("The target is reached.")
        self.progress.setText(text)
        self._bar.setValue(min(self._called, self._target))
        self._undo.setEnabled(bool(self._calls))
