"""Takes a feed's frames to the record, with all the work off the window's thread."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from acrosome_app.domain.optics import DetectionParams
from acrosome_app.domain.records import Record
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.messages import show_error
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.lab.capture.frames import MOST_BACKLOG, Capture, LiveFrame
from acrosome_app.lab.capture.live_outlines import Outline, OutlinedFrame, counted_places, preview
from acrosome_app.lab.capture.target import head_target, heads_counted
from acrosome_app.text.translation import _

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoFrame

    from acrosome_app.gui.bench.feeds import Feed

_SILENCE_MS = 5000
"""Some drivers report nothing when a camera is unplugged. Starting one takes less than this."""
_PREVIEW_REST_MS = 200
"""Between searches for heads in the live picture, so that counting gets most of the processor."""


class LiveSession(QObject):
    changed = Signal()
    target_reached = Signal()

    def __init__(
        self, owner: QWidget, controller: AppController, record: Record, feed: "Feed"
    ) -> None:
        super().__init__(owner)
        self.capture = Capture(controller.lab, record.number)
        self.feed, self.record = feed, record
        self.counted, self._criteria = heads_counted(record), controller.lab.editor.criteria(record)
        self.target = head_target(self._criteria, self.counted)
        self.sweeping = False
        self.trouble = ""
        """Why no frames are coming."""
        self.frame: LiveFrame | None = None
        self.image = QImage()
        self.preview: OutlinedFrame | None = None
        self._controller = controller
        self._closed = self._begun = False
        self._requested = 0
        self._params: DetectionParams | None = None
        self._counted_places = counted_places(record.analysis.sample, {})
        self._looks, self._previews = TaskQueue(owner), TaskQueue(owner)
        self._silence = QTimer(self, interval=_SILENCE_MS, singleShot=True)
        self._rest = QTimer(self, interval=_PREVIEW_REST_MS, singleShot=True)
        self._silence.timeout.connect(lambda: self._lose(_("The camera sends no picture.")))
        self._looks.changed.connect(self._look)
        feed.setParent(self)
        feed.arrived.connect(self._arrived)
        feed.ended.connect(self._lose)

    @property
    def is_live(self) -> bool:
        return self.frame is not None and not self.trouble

    def outlines(self) -> list[Outline]:
        if self.frame is None or self.preview is None or self.frame.moving:
            return []
        return self.preview.outlines(self.frame.position, self._counted_places)

    def start(self) -> None:
        self.trouble, self.frame, self.preview = "", None, None
        self._silence.start()
        self.feed.start()
        self.changed.emit()

    def set_sweeping(self, wanted: bool) -> None:
        """A sweep that starts at the target goes on to the next one."""
        if wanted == self.sweeping:
            return
        self.sweeping = wanted
        if wanted:
            self.target = head_target(self._criteria, self.counted)
        self._keep(self.capture.begin_sweep if wanted else self.capture.end_sweep)
        self.changed.emit()

    def take_picture(self) -> None:
        if self.frame:
            self._keep(partial(self.capture.keep, self.frame))

    def close(self) -> None:
        """What has been kept is still saved and analysed, by the main window's queues."""
        self._closed = True
        self._silence.stop()
        self.feed.stop()
        self._looks.close()
        self.capture.end_sweep()
        self._save()
        self._controller.show(self.record.number)

    def _arrived(self) -> None:
        if not (self._closed or self.trouble):
            self._silence.start()
            self._look()

    def _look(self) -> None:
        if not (self._closed or self.trouble or self._looks.busy) and (frame := self.feed.take()):
            self._looks.run(partial(_read, frame, self.capture), self._looked, otherwise=self._fail)

    def _looked(self, seen: tuple[QImage, LiveFrame] | None) -> None:
        if seen:
            self.image, self.frame = seen
            self._save_if_kept()
            self._find_heads(self.frame)
            self.changed.emit()

    def _find_heads(self, frame: LiveFrame) -> None:
        def find() -> OutlinedFrame | None:
            return preview(
                frame, lab.editor.analyser(record.model).model.card.optics, record.setup, params
            )

        if self.capture.backlog >= MOST_BACKLOG // 2:
            self.preview = None
        elif not (frame.moving or self._previews.busy or self._rest.isActive()):
            lab, record, params = self._controller.lab, self.record, self._params
            self._previews.run(find, self._found_heads, otherwise=self._fail)

    def _found_heads(self, found: OutlinedFrame | None) -> None:
        self.preview = found
        if found and found.field.accepted:
            self._params = found.field.params
        self._rest.start()
        self.changed.emit()

    def _keep(self, step: Callable[[], None]) -> None:
        self._looks.run(step, lambda _result: self._save_if_kept())

    def _save_if_kept(self) -> None:
        if self.capture.kept > self._requested:
            self._save()

    def _save(self) -> None:
        self._requested = self.capture.kept
        self._controller.edits.run(self.capture.save, self._analyse, otherwise=self._fail)

    def _analyse(self, saved: int) -> None:
        """Only the first images follow a result that someone may have seen."""
        if saved:
            lab = self._controller.lab
            job = partial(
                lab.samples.analyse_waiting, self.record.number, result_seen=not self._begun
            )
            self._begun = True
            self._controller.jobs.run_job(job, partial(self._analysed, saved), otherwise=self._fail)

    def _analysed(self, saved: int, record: Record) -> None:
        self.capture.done = saved
        if self._closed:
            self._controller.changed_elsewhere()
            return
        before, self.record, self.counted = self.counted, record, heads_counted(record)
        self._counted_places = counted_places(record.analysis.sample, self.capture.positions)
        if before < self.target <= self.counted:
            self.set_sweeping(False)
            self.target_reached.emit()
        self.changed.emit()

    def _lose(self, why: str) -> None:
        if not (self._closed or self.trouble):
            self.trouble = why
            self._silence.stop()
            self.feed.stop()
            self.set_sweeping(False)
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._lose(_("Capturing has stopped."))
        show_error(self._controller.window, error)


def _read(frame: "QVideoFrame", capture: Capture) -> tuple[QImage, LiveFrame] | None:
    """None for a frame that does not decode, as USB cameras send now and then."""
    if (image := frame.toImage()).isNull():
        return None
    colours = image.convertToFormat(QImage.Format.Format_RGB888)
    shape, strides = (colours.height(), colours.width(), 3), (colours.bytesPerLine(), 3, 1)
    pixels = np.ndarray(shape, np.uint8, colours.constBits(), strides=strides).copy()
    return image.convertToFormat(QImage.Format.Format_RGB32), capture.look(pixels)
