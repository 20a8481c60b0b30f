"""A `Table` on the screen, smooth at any size because only the visible cells are ever read."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.display.table import Table
from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import tooltip, with_properties

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
DISPLAY, ALIGNMENT, TIP = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.ToolTipRole,
)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
EMPTY = Table("", pd.DataFrame())
MEASURED_CELLS = 600


class GridModel(QAbstractTableModel):
    sorted_by: tuple[int, bool] | None
    """The column, and whether it is falling."""
    _order: np.ndarray | None

    def __init__(self) -> None:
        super().__init__()
        self._take(EMPTY)

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        self._take(table)
        self.endResetModel()

    def set_order(self, order: np.ndarray | None, sorted_by: tuple[int, bool] | None) -> None:
        self._order, self.sorted_by = order, sorted_by
        self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, self._columns - 1), [DISPLAY])
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._columns - 1)

    def position(self, row: int) -> int:
        """Where a row on the screen is in the table."""
        return row if self._order is None else int(self._order[row])

    def text(self, row: int, column: int) -> str:
        return self.table.text(self._column(column)[0][self.position(row)], column)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column()).replace("\n", " ")
        if role == ALIGNMENT:
            return self._column(index.column())[1]
        if role == TIP and len(text := self.text(index.row(), index.column())) > 20:
            return tooltip(text[:1000])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= self._columns:
            return None
        name = str(self.table.frame.columns[section])
        if role == DISPLAY:
            arrow = {(section, False): " ↑", (section, True): " ↓"}.get(self.sorted_by or (-1, False), "")
            return name.replace("\n", " ") + arrow
        if role == ALIGNMENT:
            return self._column(section)[1]
        return tooltip(self.table.help.get(name, name)) if role == TIP else None

    def _take(self, table: Table) -> None:
        self.table, (self._rows, self._columns) = table, table.frame.shape
        self.sorted_by = self._order = None
        self._cache: dict[int, tuple[Any, Qt.AlignmentFlag]] = {}

    def _column(self, column: int) -> tuple[Any, Qt.AlignmentFlag]:
        if column not in self._cache:
            self._cache[column] = (
                self.table.frame.iloc[:, column].array,
                RIGHT if self.table.is_numeric(column) else LEFT,
            )
        return self._cache[column]


class TableGrid(QTableView):
    def __init__(self, model: GridModel | None = None, sortable: bool = True) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        with_properties(self, alternatingRowColors=True, tabKeyNavigation=False)
        self.cells = model or GridModel()
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self._sorting = Job(self)
        self._sorting.finished.connect(self._sorted)
        if sortable:
            header.sectionClicked.connect(self.sort_by)

    def set_table(self, table: Table) -> None:
        self._sorting.stop()
        self.cells.set_table(table)
        self.setAccessibleName(table.title)
        columns, width = (
            min(self.cells.columnCount(), MEASURED_CELLS // 6),
            self.fontMetrics().horizontalAdvance,
        )
        measured = min(self.cells.rowCount(), MEASURED_CELLS // max(columns, 1))
        rows = np.linspace(0, self.cells.rowCount() - 1, measured).astype(int).tolist()
        for place in range(columns):
            texts = [
                str(self.cells.table.frame.columns[place]),
                *(self.cells.text(row, place) for row in rows),
            ]
            if measured < self.cells.rowCount() and self.cells.table.is_numeric(place):
                texts.append(max(texts[1:], key=len) + "00")  # room for the rows that were not measured
            widest = 1600 if place == self.cells.columnCount() - 1 else 340  # the last column crowds no other
            self.setColumnWidth(place, min(max(width(text[:300]) for text in texts) + 20, widest))

    def sort_by(self, column: int) -> None:
        """Rising, then falling, then as it was."""
        if self.cells.sorted_by == (column, True):
            self._sorted((None, None))
        else:
            self._sorting.call(_order, self.cells.table, column, self.cells.sorted_by == (column, False))

    def paintEvent(self, event: QPaintEvent) -> None:
        # Painting calls the model thousands of times. Entered from here it holds the interpreter throughout,
        # instead of queueing behind busy workers for every call.
        super().paintEvent(event)

    def _sorted(self, outcome: tuple[np.ndarray | None, tuple[int, bool] | None]) -> None:
        self.clearSelection()
        self.cells.set_order(*outcome)


def _order(table: Table, column: int, falling: bool) -> tuple[np.ndarray, tuple[int, bool]]:
    cells = table.frame.iloc[:, column].reset_index(drop=True)
    return cells.sort_values(ascending=not falling, kind="stable").index.to_numpy(), (column, falling)


class ProseGrid(TableGrid):
    """For a short table whose last column is a sentence, which wraps."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("prose")
        self.setWordWrap(True)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def set_table(self, table: Table) -> None:
        super().set_table(table)
        self.horizontalHeader().setSectionResizeMode(
            self.cells.columnCount() - 1, QHeaderView.ResizeMode.Stretch
        )
