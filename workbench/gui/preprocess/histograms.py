"""The small histograms in the table of columns, and the legend of their colours."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.analyses.profile.shading import Shading
from workbench.display.chart import short
from workbench.gui.widgets.basics import OneLine, label, row

WIDEST_BAR = 26
SWATCH_PIXELS = 9
MOST_IN_LEGEND = 6
"""With more shades there is no legend. The Outcome view names them all."""


def paint_histogram(painter: QPainter, cell: QRect, counts: np.ndarray, colours: Sequence[str]) -> None:
    """Paint stacked bars. `counts` has a row for each bar and a column for each colour."""
    if not counts.any():
        return
    area = QRectF(cell).adjusted(6, 3, -8, -3)
    width = min(area.width() / len(counts), WIDEST_BAR)
    heights = counts / counts.sum(axis=1).max() * area.height()
    tops = area.bottom() - heights.cumsum(axis=1)
    for bar, shade in zip(*counts.nonzero(), strict=True):
        box = QRectF(area.left() + bar * width, tops[bar, shade], width - 1, max(heights[bar, shade], 1))
        painter.fillRect(box, QColor(colours[shade]))


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries = [(label(), OneLine(style="faint")) for _ in range(MOST_IN_LEGEND)]
        layout = row(on=self, gap=4)
        for swatch, name in self._entries:
            name.setContentsMargins(0, 0, 6, 0)
            layout.addWidget(swatch)
            layout.addWidget(name)

    @property
    def names(self) -> list[str]:
        return [name.text() for _, name in self._entries if not name.isHidden()]

    def set_shading(self, shading: Shading) -> None:
        shown = len(shading.labels) if len(shading.labels) <= MOST_IN_LEGEND else 0
        for shade, (swatch, name) in enumerate(self._entries):
            swatch.setVisible(shade < shown)
            name.setVisible(shade < shown)
            if shade < shown:
                square = QPixmap(SWATCH_PIXELS, SWATCH_PIXELS)
                square.fill(QColor(shading.colours[shade]))
                swatch.setPixmap(square)
                name.setText(short(shading.labels[shade], 18))
