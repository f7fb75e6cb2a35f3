"""The control chart of a slide that is read again and again."""

from functools import partial

from acrosome_app.domain.records import Listing, Search
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.dialogs.base import Dialog
from acrosome_app.gui.tasks import TaskQueue
from acrosome_app.gui.widgets.basic import choice, column, framed, label, row, set_options
from acrosome_app.gui.widgets.chart_view import ChartView
from acrosome_app.gui.widgets.empty_state import OrEmpty, empty_state
from acrosome_app.quantification.control_chart import control_chart
from acrosome_app.report.charts.history import draw_control
from acrosome_app.text import comparisons
from acrosome_app.text.translation import _, ngettext


class ControlSlidesDialog(Dialog):
    def __init__(self, controller: AppController) -> None:
        super().__init__(controller.window, _("Control slides"), (860, 460))
        self._records, self._tasks = controller.lab.records, TaskQueue(self)
        self.slide, self.chart, self.text = choice(), ChartView(_("Control chart")), label()
        self.slide.setMinimumContentsLength(28)
        panel = framed(column(self.chart), "panel", 10)
        top = row(label(_("Control slide"), wrap=False), self.slide, None)
        none_yet = empty_state(
            "chart-line",
            _("No control slide yet"),
            _(
                "Read one fixed slide every day to see the microscope drift. In its details, enter "
                "its name under Animal, and tick “A control slide”."
            ),
        )
        self._content = OrEmpty(framed(column(top, panel, self.text, grow=panel)), none_yet)
        self.lay_out(self._content, self.buttons())
        self.slide.currentIndexChanged.connect(self._load)
        self._tasks.run(controller.lab.herd.control_slides, self._list)

    def _list(self, slides: list[str]) -> None:
        set_options(self.slide, {name: name for name in slides})
        self._content.show_content(slides)
        if slides:
            self._load()

    def _load(self) -> None:
        find = partial(self._records.find, Search(animal=self.slide.currentData(), control=True))
        self._tasks.run_newest("reads", find, self._show)

    def _show(self, newest_first: list[Listing]) -> None:
        reads = [read for read in reversed(newest_first) if read.damaged_fraction is not None]
        chart = control_chart(reads)
        self.chart.show_chart(partial(draw_control, chart) if chart else None)
        lines = [
            ngettext("{count} result.", "{count} results.", len(reads)),
            comparisons.control(chart),
        ]
        if chart and chart.left_out:
            lines.append(comparisons.left_out_of_control_chart(chart))
        if any(read.provisional for read in reads):
            lines.append(comparisons.provisional())
        self.text.setText(" ".join(lines))
