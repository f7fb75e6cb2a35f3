"""Sends signed results to the exchange folder, and shows in the status bar when it cannot."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow

from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.messages import inform
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.basic import button, framed, label, row, tooltip
from acrosome_app.lab.exchange.delivery import deliver
from acrosome_app.report.export.reports import write_exchange
from acrosome_app.system.log import log_if_unexpected
from acrosome_app.text.errors import describe
from acrosome_app.text.translation import _, ngettext

_RETRY_MS = 60_000


class Exchange:
    """It has its own thread, because a network drive that is down can take long to say so."""

    def __init__(self, window: QMainWindow, controller: AppController) -> None:
        self._window, self._controller = window, controller
        self._tasks, self._failure = TaskQueue(window), ""
        self.status = label(tone="bad", wrap=False)
        retry = button(_("Try again"), self._retry)
        retry.setStyleSheet("padding: 1px 10px")
        self._strip = framed(row(self.status, retry))
        window.statusBar().addPermanentWidget(self._strip)
        self._strip.hide()
        self._timer = QTimer(window, interval=_RETRY_MS, singleShot=True)
        for occasion in (self._timer.timeout, controller.signed, controller.configured):
            occasion.connect(self._send)

    def _retry(self) -> None:
        self._failure = ""
        self._send()

    def _send(self) -> None:
        work = partial(deliver, self._controller.lab, write_exchange)
        self._tasks.run(work, self._sent, otherwise=self._failed)

    def _sent(self, count: int) -> None:
        self._failure = ""
        self._strip.hide()
        if count:
            self._controller.stored.emit()

    def _failed(self, error: Exception) -> None:
        """The same failure interrupts the technician only once."""
        waiting = len(self._controller.lab.outbox.waiting())
        text = ngettext(
            "{count} result is not exported", "{count} results are not exported", waiting
        )
        self.status.setText(f"⚠ {text}")
        self.status.setToolTip(tooltip(cause := describe(error)))
        self._strip.show()
        self._timer.start()
        self._controller.stored.emit()
        if self._failure != cause:
            self._failure = cause
            log_if_unexpected(error)
            promise = _("Nothing is lost: the export is tried again every minute.")
            inform(self._window, f"{text}. {cause}\n\n{promise}")
