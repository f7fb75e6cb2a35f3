"""Confirm how a fluorescent stain reads before its labels are kept."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton, QSlider, QWidget

from acrosome_app.domain.calls import HeadKey, Mark
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.widgets.basic import column, form, framed, label, scrolling
from acrosome_app.gui.widgets.chart_view import ChartView
from acrosome_app.lab.training.fluorescence import StainReading
from acrosome_app.report.charts.validation import stain_histogram
from acrosome_app.text import reasons
from acrosome_app.text.numbers import decimal
from acrosome_app.text.translation import _, ngettext

_STEPS = 200
"""Of the slider: finer than the histogram that it is set by."""
_LEAST_SPAN = 1e-9
"""Keeps the slider defined when every head is equally bright."""


class StainDialog(Dialog):
    """Asks for the threshold of brightness, and for the class that lies above it."""

    def __init__(
        self, parent: QWidget, reading: StainReading, keep: Callable[[dict[HeadKey, Mark]], None]
    ) -> None:
        super().__init__(parent, _("Labels from fluorescence"), (720, 560))
        self._reading = reading
        self._low = reading.brightness.min()
        self._span = max(np.ptp(reading.brightness), _LEAST_SPAN)
        # Neither is ticked at first: a wrong default would swap the classes unnoticed.
        self.damaged = QRadioButton(_("damaged (a lectin on unfixed cells)"))
        self.intact = QRadioButton(_("intact (a lectin on permeabilised cells)"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setValue(round(_STEPS * (reading.threshold - self._low) / self._span))
        self.chart = ChartView(_("Acrosome signals"), 160)
        self.counts = label(role="heading")
        self.keep = self.accept_button(_("Keep these labels"), lambda: keep(self._marks()))
        panel = framed(column(self.chart), "panel", 10)
        paired = ngettext(
            "{count} pair of images, shifted by about {shift} px. Put the threshold in the gap "
            "between the two humps.",
            "{count} pairs of images, shifted by about {shift} px. Put the threshold in the gap "
            "between the two humps.",
            len(reading.sample.fields),
            shift=decimal(abs(reading.shift_px), 0),
        )
        skipped = scrolling(
            column(label(reasons.skipped_list(reading.sample.skipped), tone="caution"))
        )
        skipped.setFixedHeight(54 if reading.sample.skipped else 0)
        questions = form(
            (_("Threshold"), self.slider),
            (_("A bright acrosome is"), column(self.damaged, self.intact)),
        )
        self.lay_out(
            label(paired),
            skipped,
            panel,
            questions,
            self.counts,
            self.buttons(main=self.keep),
            grow=panel,
        )
        for signal in (self.slider.valueChanged, self.damaged.toggled, self.intact.toggled):
            signal.connect(self._update)
        self._update()

    @property
    def _threshold(self) -> float:
        return float(self._low + self._span * self.slider.value() / _STEPS)

    def _marks(self) -> dict[HeadKey, Mark]:
        return self._reading.marks(self._threshold, bright_is_damaged=self.damaged.isChecked())

    def _update(self) -> None:
        reading = self._reading
        answered = self.damaged.isChecked() or self.intact.isChecked()
        self.chart.show_chart(
            partial(stain_histogram, reading.brightness, reading.doubtful(self._threshold))
        )
        if answered:
            counts = Counter(self._marks().values())
            self.counts.setText(
                _(
                    "{intact} intact · {damaged} damaged · {doubtful} doubtful and left unlabelled",
                    intact=counts[Mark.INTACT],
                    damaged=counts[Mark.DAMAGED],
                    doubtful=len(reading.keys) - counts.total(),
                )
            )
        else:
            self.counts.setText(_("Say which way the stain reads."))
        self.keep.setEnabled(answered)
