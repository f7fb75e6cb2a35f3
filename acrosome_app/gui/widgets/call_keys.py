"""The keys of a count or a tally: one for each class and grade, and one for each defect."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QWidget

from acrosome_app.assays.assay import Assay
from acrosome_app.domain.calls import Answer, Mark
from acrosome_app.domain.grades import UNGRADED, intact_name
from acrosome_app.domain.results import Criteria
from acrosome_app.gui.widgets.basic import key_action, key_button
from acrosome_app.text import grades, names
from acrosome_app.text.translation import N_

_SHARED_KEYS = {Mark.UNCLEAR: ("U", "Down"), Mark.NOT_A_HEAD: ("N",)}
_DEFECT_KEYS = "QWERASZX"
"""Under the left hand, and clear of the other keys."""
_COLUMNS = 4
DEFECTS_HINT = N_("For another defect, press its key first, then call the acrosome.")


class CallKeys:
    """A defect's key comes before the call of its cell, and pressing it again takes it back."""

    def __init__(
        self,
        owner: QWidget,
        assay: Assay,
        criteria: Criteria,
        others: Iterable[Mark],
        called: Callable[[Answer], None],
    ) -> None:
        self._called = called
        kinds: dict[Answer, tuple[str, Sequence[str]]] = {
            Answer(name): (names.title(Mark(name)), assay.keys[name]) for name in assay.classes
        }
        if criteria.grades:
            intact = grades.title(intact_name(criteria.grades))
            kinds = {Answer(Mark.INTACT): (intact, assay.keys[Mark.INTACT])}
            for digit, grade in enumerate(criteria.grades, 1):
                kinds[Answer(Mark.DAMAGED, grade=grade)] = grades.title(grade), (str(digit),)
            kinds[Answer(Mark.DAMAGED)] = grades.title(UNGRADED), assay.keys[Mark.DAMAGED]
        kinds |= {Answer(mark): (names.title(mark), _SHARED_KEYS[mark]) for mark in others}
        self.calls = {
            call: key_action(owner, _literal(text), keys, partial(self._call, call))
            for call, (text, keys) in kinds.items()
        }
        self.defects: dict[str, QAction] = {}
        for defect, key in zip(criteria.defects, _DEFECT_KEYS, strict=False):
            action = key_action(owner, _literal(grades.title(defect)), (key,), lambda: None)
            action.setCheckable(True)
            self.defects[defect] = action

    def actions(self) -> list[QAction]:
        return [*self.calls.values(), *self.defects.values()]

    def defect_buttons(self) -> QGridLayout:
        buttons = list(map(key_button, self.defects.values()))
        for control, action in zip(buttons, self.defects.values(), strict=True):
            control.setCheckable(True)
            action.toggled.connect(control.setChecked)
        return in_rows(buttons)

    def _call(self, call: Answer) -> None:
        noted = tuple(defect for defect, action in self.defects.items() if action.isChecked())
        for action in self.defects.values():
            action.setChecked(False)
        self._called(replace(call, defects=noted if self.defects else None))


def in_rows(widgets: Iterable[QWidget]) -> QGridLayout:
    grid = QGridLayout()
    for place, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(place, _COLUMNS))
    return grid


def _literal(text: str) -> str:
    """Qt takes a single ampersand for the mark of a shortcut."""
    return names.shortened(text, 30).replace("&", "&&")
