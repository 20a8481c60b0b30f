"""A chart on the screen."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.display.chart import Chart
from workbench.gui.jobs import Job
from workbench.gui.style import current_theme

SETTLING_MILLISECONDS = 40
"""It is drawn anew once its size has stayed the same for this long."""


class Canvas(QWidget):
    """Shows a chart's pixels. Drawing takes too long for the GUI thread, so a worker does it."""

    DPI = 100

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._chart: Chart | None = None
        self.drawing = Job(self)
        self.drawing.finished.connect(self._drawn)
        self._settled = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._settled.timeout.connect(self._draw)

    @property
    def inches(self) -> tuple[float, float]:
        return max(self.width() / self.DPI, 2), max(self.height() / self.DPI, 1.5)

    def set_chart(self, chart: Chart) -> None:
        self.drawing.stop()
        self._chart = chart
        self.image = None
        self.setAccessibleName(chart.title)
        self.update()
        self._settled.start()

    def clear(self) -> None:
        """Let go of the chart, which may hold a whole run."""
        self.drawing.stop()
        self._chart = None
        self.image = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settled.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._settled.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image:
                painter.drawImage(self._place(self.image.deviceIndependentSize()), self.image)
            else:
                painter.setPen(current_theme().faint)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")

    def _place(self, size: QSizeF) -> QRectF:
        """Return where a picture of this size goes."""
        return QRectF(QPointF(), size)

    def _draw(self) -> None:
        if self.drawing.running:  # one at a time, or dragging the window's edge would queue up dozens
            self._settled.start()
        elif self._chart:
            self.drawing.call(
                self._chart.pixels, self.inches, self.DPI * self.devicePixelRatioF(), current_theme()
            )

    def _drawn(self, pixels: np.ndarray) -> None:
        height, width, _ = pixels.shape
        self.image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy()
        self.image.setDevicePixelRatio(self.devicePixelRatioF())
        self.update()
