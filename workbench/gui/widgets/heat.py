"""A confusion matrix, tinted."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from workbench.display.table import Table
from workbench.display.theme import POSITIVE_COLOUR
from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import tooltip
from workbench.gui.widgets.grid import ALIGNMENT, DISPLAY, TIP, GridModel, Index, TableGrid

MOST_SIZED_COLUMNS = 50
MOST_CLASSES_IN_LARGE_TYPE = 4


class HeatGrid(TableGrid):
    def __init__(self) -> None:
        super().__init__(HeatCells(), sortable=False)
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setObjectName("heat")

    def set_table(self, table: Table) -> None:
        super().set_table(table)
        classes = len(table.frame)
        # The cells share the room for a small matrix, down to a size that can still be read.
        self.verticalHeader().setDefaultSectionSize(max(28, min(72, 190 // classes)))
        narrowest = 230 // classes
        widest = max(62, 270 // classes)
        for place in range(1, min(classes, MOST_SIZED_COLUMNS) + 1):
            self.setColumnWidth(place, min(max(self.columnWidth(place), narrowest), widest))


class HeatCells(GridModel):
    """Hits are tinted in the accent colour and errors in a warm one, each by its share of the actual class."""

    def set_table(self, table: Table) -> None:
        cells = np.nan_to_num(table.frame.iloc[:, 1:].to_numpy(float))
        self._shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1e-12)
        super().set_table(table)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        actual = index.row()
        predicted = index.column() - 1  # the first column names the actual class
        if predicted < 0:
            return super().data(index, role)
        if role == Qt.ItemDataRole.BackgroundRole:
            tint = QColor(current_theme().accent if actual == predicted else POSITIVE_COLOUR)
            tint.setAlphaF(0.5 * self._shares[actual, predicted] ** 0.6)
            return tint
        if role == Qt.ItemDataRole.FontRole and len(self._shares) <= MOST_CLASSES_IN_LARGE_TYPE:
            font = QFont()
            font.setPointSizeF(font.pointSizeF() * 1.5)
            return font
        if role == TIP:
            predicted_name = self.table.frame.columns[index.column()]
            return tooltip(f"Actually {self.text(actual, 0)}, predicted {predicted_name}.")
        return Qt.AlignmentFlag.AlignCenter if role == ALIGNMENT else super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        centred = role == ALIGNMENT and section > 0
        return Qt.AlignmentFlag.AlignCenter if centred else super().headerData(section, orientation, role)
