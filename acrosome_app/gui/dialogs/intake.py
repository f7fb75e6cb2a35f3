"""The samples that dropped folders will become, to be checked before anything is analysed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QTreeWidget, QTreeWidgetItem, QWidget

from acrosome_app.domain.details import DETAILS
from acrosome_app.domain.errors import UnreadableImageError
from acrosome_app.domain.records import Details
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.dialogs.details import DetailsDialog, KnownNames
from acrosome_app.gui.dialogs.messages import confirm
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.basic import button, column, label, row, text_list, tooltip
from acrosome_app.gui.widgets.list_options import ListOptions
from acrosome_app.io.images import natural_order, read_frames
from acrosome_app.lab.exchange.intake import Intake, PlannedSample, doubts
from acrosome_app.lab.exchange.listed_details import ListChoices
from acrosome_app.text import reasons
from acrosome_app.text.records import detail_text, detail_title
from acrosome_app.text.translation import _, ngettext

_PREVIEW_PX = (260, 170)
_WIDEST_COLUMN_PX = 200


class IntakeDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        intake: Intake,
        known: KnownNames,
        plan: Callable[[ListChoices], Intake],
        then: Callable[[Sequence[PlannedSample], ListChoices], object],
    ) -> None:
        super().__init__(parent, _("Check the samples"), (1080, 660))
        self._intake, self._known, self._plan = intake, known, plan
        self._samples: list[PlannedSample] = []
        self._corrected: list[PlannedSample] = []
        self._touched: set[Path] = set()
        """Images that were placed or left out by hand. Reading a list again does not move them."""
        self._tasks = TaskQueue(self)
        self.options = ListOptions(intake)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        titles = map(detail_title, DETAILS)
        self.table.setHeaderLabels([_("Sample"), _("Images"), *titles, _("Folders")])
        self.images = QListWidget()
        self.images.setAccessibleName(_("Images"))
        self.images.setFixedWidth(_PREVIEW_PX[0])
        for view in (self.table, self.images):
            view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.preview = label(tone="muted")
        self.preview.setFixedSize(*_PREVIEW_PX)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remarks = text_list()
        self.remarks.setFixedHeight(64)
        self._edit = button(_("Details…"), self._ask_details)
        self._merge = button(_("Merge"), self._ask_to_merge, _("The selected rows are one sample"))
        self._split = button(_("Split by folder"), self._split_folders)
        self._leave = button(_("Leave out"), lambda: self._put(self._selected(), []))
        self._move = button(_("Make these images a new sample"), self._split_images)
        self._analyse = self.accept_button("", lambda: then(self._samples, self._intake.choices))
        actions = row(self._edit, self._merge, self._split, self._leave, None)
        samples = column(self.table, actions, grow=self.table)
        images = column(self.preview, self.images, self._move, grow=self.images)
        body = row(samples, images, grow=samples, spacing=12)
        advice = label(_("Each row gets its own result. A row must hold one ejaculate only."))
        ends = self.buttons(main=self._analyse)
        self.lay_out(advice, body, self.options, self.remarks, ends, grow=body)
        self.table.itemSelectionChanged.connect(self._show_images)
        self.table.itemDoubleClicked.connect(self._ask_details)
        self.images.itemSelectionChanged.connect(self._enable)
        self.images.currentRowChanged.connect(self._preview)
        self.options.changed.connect(self._read_again)
        self._planned(intake)

    def _read_again(self, choices: ListChoices) -> None:
        self._analyse.setEnabled(False)
        self._tasks.run_newest("plan", partial(self._plan, choices), self._planned)

    def _planned(self, intake: Intake) -> None:
        self._intake = intake
        self.options.show_intake(intake)
        self._show_samples()

    def _put(self, old: Sequence[PlannedSample], new: Sequence[PlannedSample]) -> None:
        self._touched.update(path for sample in old for path in sample.images)
        self._corrected = [*(sample for sample in self._corrected if sample not in old), *new]
        self._show_samples(new)

    def _show_samples(self, selected: Sequence[PlannedSample] = ()) -> None:
        self.table.clear()
        rest = [sample.without(self._touched) for sample in self._intake.samples]
        self._samples = sorted(
            (sample for sample in (*rest, *self._corrected) if sample.images),
            key=lambda sample: natural_order(sample.images[0]),
        )
        for sample in self._samples:
            self.table.addTopLevelItem(item := _item(sample))
            if sample in (selected or self._samples[:1])[:1]:
                self.table.setCurrentItem(item)
        for index in range(self.table.columnCount()):
            self.table.resizeColumnToContents(index)
            width = min(self.table.columnWidth(index) + 12, _WIDEST_COLUMN_PX)
            self.table.setColumnWidth(index, width)
        self.remarks.clear()
        self.remarks.addItems(
            [
                f"⚠ {text}"
                for text in self._intake.remarks + doubts(self._samples, self._known.products)
            ]
        )
        self.remarks.setVisible(self.remarks.count() > 0)
        count = len(self._samples)
        self._analyse.setText(ngettext("Analyse {count} sample", "Analyse {count} samples", count))
        self._analyse.setEnabled(count > 0)
        self._show_images()

    def _selected(self) -> list[PlannedSample]:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self._samples[index] for index in rows]

    def _shown_images(self) -> list[Path]:
        return [path for sample in self._selected() for path in sample.images]

    def _show_images(self) -> None:
        self.images.clear()
        self.images.addItems([f"{path.parent.name}/{path.name}" for path in self._shown_images()])
        self._preview(0)
        self._enable()

    def _preview(self, index: int) -> None:
        self.preview.clear()
        if 0 <= index < len(images := self._shown_images()):
            self._tasks.run_newest("preview", partial(_picture, images[index]), self._show_picture)

    def _show_picture(self, picture: Image.Image | str) -> None:
        if isinstance(picture, str):
            self.preview.setText(picture)
        else:
            self.preview.setPixmap(picture.toqpixmap())

    def _enable(self) -> None:
        selected, images = self._selected(), len(self.images.selectedItems())
        self._edit.setEnabled(len(selected) == 1)
        self._merge.setEnabled(len(selected) > 1)
        self._split.setEnabled(len(selected) == 1 and len(selected[0].folders) > 1)
        self._leave.setEnabled(bool(selected))
        self._move.setEnabled(len(selected) == 1 and 0 < images < self.images.count())

    def _ask_details(self) -> None:
        def save(details: Details) -> None:
            self._put(selected, [replace(selected[0], details=details)])

        if len(selected := self._selected()) == 1:
            DetailsDialog(self, selected[0].details, self._known, save, _("Save")).open()

    def _ask_to_merge(self) -> None:
        selected = self._selected()
        merge = partial(self._put, selected, [self._intake.merged(selected)])
        animals = sorted({sample.details.animal for sample in selected} - {""})
        if len(animals) > 1:
            question = _(
                "These samples are from different animals: {names}. Merged, they give one figure "
                "that is true of none of them.",
                names=", ".join(animals),
            )
            confirm(self, question, _("Merge anyway"), merge)
        else:
            merge()

    def _split_folders(self) -> None:
        (sample,) = self._selected()
        self._put([sample], self._intake.split(sample))

    def _split_images(self) -> None:
        (sample,) = self._selected()
        rows = sorted(index.row() for index in self.images.selectedIndexes())
        moved = tuple(sample.images[index] for index in rows)

        def save(details: Details) -> None:
            self._put([sample], [PlannedSample(details, moved), sample.without(moved)])

        details = replace(sample.details, sample_id=moved[0].stem, animal="")
        DetailsDialog(self, details, self._known, save, _("Save")).open()


def _item(sample: PlannedSample) -> QTreeWidgetItem:
    details = sample.details
    texts = [
        details.sample_id,
        str(len(sample.images)),
        *(detail_text(detail, details) for detail in DETAILS),
        ", ".join(folder.name for folder in sample.folders),
    ]
    item = QTreeWidgetItem(texts)
    for index, text in enumerate([*texts[:-1], "\n".join(map(str, sample.folders))]):
        item.setToolTip(index, text and tooltip(text))
    return item


def _picture(path: Path) -> Image.Image | str:
    """The file's first field, or why it cannot be read."""
    try:
        for frame in read_frames(path):
            picture = Image.fromarray(frame.to_uint8()).convert("RGB")
            picture.thumbnail(_PREVIEW_PX)
            return picture
    except UnreadableImageError as error:
        return reasons.skip_reason(error.reason)
    return ""
