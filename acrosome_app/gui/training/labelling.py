"""Sort heads into classes by key."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from acrosome_app.domain.calls import HeadKey, Mark
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.badges import Badge, marked
from acrosome_app.gui.widgets.basic import action_button, choice, column, framed, label, row
from acrosome_app.gui.widgets.gallery import Gallery
from acrosome_app.gui.widgets.mark_actions import GradeButton, marking_actions
from acrosome_app.lab.training.labelling import Labelling
from acrosome_app.text.translation import N_, _

_MARKS = (Mark.INTACT, Mark.DAMAGED, Mark.NOT_A_HEAD)


class _Shown(Enum):
    """Each value is the marks that the gallery shows. None stands for no mark."""

    UNLABELLED = (None,)
    INTACT = (Mark.INTACT,)
    DAMAGED = (Mark.DAMAGED,)
    NOT_A_HEAD = (Mark.NOT_A_HEAD,)
    ALL = (None, *_MARKS)


_SHOWN_LABELS = {
    _Shown.UNLABELLED: N_("To label"),
    _Shown.INTACT: N_("Labelled intact"),
    _Shown.DAMAGED: N_("Labelled damaged"),
    _Shown.NOT_A_HEAD: N_("Labelled not a head"),
    _Shown.ALL: N_("All"),
}
_ADVICE = N_(
    "Press I for intact, D for damaged, N for not a head; Shift and Ctrl select several. Go in "
    "order and skip few: the least certain heads alternate with a random draw, on which the model "
    "is validated. Aim for 200 of each class, from several animals. Each label is saved at once."
)


class LabellingDialog(Dialog):
    def __init__(self, parent: QWidget, labelling: Labelling, grades: Sequence[str]) -> None:
        super().__init__(parent, _("Label heads"), (1060, 680))
        self.labelling = labelling
        self._tasks = TaskQueue(self)
        self.keys: list[HeadKey] = []
        self.gallery = Gallery(self._badge, 140)
        self.shown = choice({shown: _(text) for shown, text in _SHOWN_LABELS.items()})
        self.shown.setMinimumContentsLength(16)
        self.counts = label(role="heading", wrap=False)
        undo = QAction(_("Undo"), self, toolTip=_("Take back the last label (Ctrl+Z)"))
        undo.setShortcut("Ctrl+Z")
        undo.triggered.connect(lambda: self._change(labelling.undo))
        self.addAction(undo)
        buttons = map(action_button, [*marking_actions(self, self._mark, (*_MARKS, None)), undo])
        grade = GradeButton(self, self._mark)
        grade.offer(grades)
        panel = framed(column(self.gallery), "panel", 6)
        top = row(self.shown, self.gallery.size_slider(), None, self.counts)
        self.lay_out(
            label(_(_ADVICE), tone="muted"), top, panel, self.buttons(grade, *buttons), grow=panel
        )
        self.shown.currentIndexChanged.connect(self._fill)
        self._fill()

    def _mark_of(self, key: HeadKey) -> Mark | None:
        known = self.labelling.labels.get(key)
        return known.mark if known else None

    def _badge(self, place: int) -> Badge:
        """The model's opinion is not shown, so that it cannot sway the label."""
        known = self.labelling.labels.get(self.keys[place])
        return marked(known.mark, known.grade) if known else Badge(None, "", _("Not labelled yet."))

    def _fill(self) -> None:
        wanted = self.shown.currentData().value
        self.keys = [key for key in self.labelling.order() if self._mark_of(key) in wanted]
        self.gallery.show_sample_heads(self.labelling.sample, self.keys)
        self.gallery.select_rows([0] if self.keys else [])
        self.gallery.setFocus()
        self._count()

    def _mark(self, mark: Mark | None, grade: str = "") -> None:
        if keys := [self.keys[place] for place in self.gallery.selected_rows()]:
            self._change(partial(self.labelling.mark, keys, mark, grade))
            self.gallery.advance()
        self.gallery.setFocus()

    def _change(self, work: Callable[[], None]) -> None:
        self._tasks.run(work, lambda _result: self._count())

    def _count(self) -> None:
        counts = Counter(known.mark for known in self.labelling.labels.values())
        self.counts.setText(
            _(
                "{intact} intact · {damaged} damaged · {other} not a head",
                intact=counts[Mark.INTACT],
                damaged=counts[Mark.DAMAGED],
                other=counts[Mark.NOT_A_HEAD],
            )
        )
        self.gallery.viewport().update()
