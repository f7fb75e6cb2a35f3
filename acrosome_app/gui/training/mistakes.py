"""A model's worst mistakes, in which the label is often what is wrong."""

import base64
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from acrosome_app.domain.calls import CLASSES, Mark
from acrosome_app.domain.models import Mistake
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.badges import Badge, marked
from acrosome_app.gui.widgets.basic import action_button, column, framed, label
from acrosome_app.gui.widgets.gallery import Gallery
from acrosome_app.gui.widgets.mark_actions import marking_actions
from acrosome_app.storage.database.labels import Labels
from acrosome_app.text import names
from acrosome_app.text.translation import _


class MistakesDialog(Dialog):
    def __init__(self, parent: QWidget, mistakes: Sequence[Mistake], labels: Labels) -> None:
        super().__init__(parent, _("The worst mistakes"), (900, 580))
        self._mistakes, self._labels, self._tasks = mistakes, labels, TaskQueue(self)
        self._corrected: dict[int, Mark] = {}
        self.gallery = Gallery(self._badge, 200)
        self.gallery.show_thumbnails([base64.b64decode(m.thumbnail_base64) for m in mistakes])
        self.gallery.select_rows([0])
        actions = marking_actions(self, self._correct, (*CLASSES, Mark.NOT_A_HEAD))
        hint = _(
            "Each head is shown with its label. Press I, D or N where that is wrong. The next "
            "model that you train here uses your corrections."
        )
        panel = framed(column(self.gallery), "panel", 6)
        self.lay_out(label(hint), panel, self.buttons(*map(action_button, actions)), grow=panel)

    def _badge(self, place: int) -> Badge:
        if place in self._corrected:
            return marked(self._corrected[place])
        mark = CLASSES[self._mistakes[place].damaged]
        return Badge(mark, names.name(mark), self._mistakes[place].source)

    def _correct(self, mark: Mark | None) -> None:
        if mark and (places := self.gallery.selected_rows()):
            self._corrected |= dict.fromkeys(places, mark)
            positions = filter(None, (self._mistakes[place].position for place in places))
            self._tasks.run(partial(self._labels.correct, list(positions), mark))
            self.gallery.advance()
            self.gallery.viewport().update()
