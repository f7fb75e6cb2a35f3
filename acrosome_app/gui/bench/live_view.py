"""The camera's newest picture, with the heads outlined."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from acrosome_app.domain.colours import DARK
from acrosome_app.lab.capture.live_outlines import Outline, OutlineState
from acrosome_app.text.translation import _

_STYLES = {
    OutlineState.COUNTED: ("#27e06b", Qt.PenStyle.SolidLine, "✓"),
    OutlineState.NEW: ("#ffe14d", Qt.PenStyle.SolidLine, "+"),
    OutlineState.UNUSABLE: ("#f2f2f2", Qt.PenStyle.DashLine, ""),
}
_STALE_OPACITY = 0.3


class LiveView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.outlines: Sequence[Outline] = ()
        self._live = False
        self.setAccessibleName(_("Live picture"))
        self.setMinimumSize(320, 240)

    def show_picture(self, image: QImage, outlines: Sequence[Outline], *, live: bool) -> None:
        """A picture that is no longer live is dimmed."""
        self.image, self.outlines, self._live = image, outlines, live
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(DARK.window))
            if self.image.isNull():
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setOpacity(1 if self._live else _STALE_OPACITY)
            size = QSizeF(self.image.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            area = QRectF(QPointF(), size)
            area.moveCenter(QRectF(self.rect()).center())
            painter.drawImage(area, self.image)
            painter.setClipRect(area)
            for outline in self.outlines:
                points = (outline.points + 0.5) * size.width() / self.image.width()
                shape = QPolygonF([QPointF(x, y) for x, y in points.tolist()])
                _paint_head(painter, shape.translated(area.topLeft()), outline.standing)


def _paint_head(painter: QPainter, shape: QPolygonF, standing: OutlineState) -> None:
    """Over a dark edge, so that it shows on any background."""
    colour, style, sign = _STYLES[standing]
    for pen in (QPen(QColor(0, 0, 0, 90), 3), QPen(QColor(colour), 1.6, style)):
        painter.setPen(pen)
        painter.drawPolygon(shape)
    painter.drawText(shape.boundingRect().topRight() + QPointF(0, 4), sign)
