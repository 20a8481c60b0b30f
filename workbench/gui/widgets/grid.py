"""A `Table` on the screen, smooth at any size because only the visible cells are ever read."""

from functools import partial
from typing import Any, NamedTuple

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
DISPLAY = Qt.ItemDataRole.DisplayRole
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
TIP = Qt.ItemDataRole.ToolTipRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
EMPTY = Table("", pd.DataFrame())
MEASURED_CELLS = 600
"""The widths of the columns are judged from so many cells, spread over the rows."""
MEASURED_COLUMNS = 100
WIDEST_COLUMN = 340
WIDEST_LAST_COLUMN = 1600
"""The last column crowds no other."""
LETTERS_WITHOUT_TIP = 20


class Sorting(NamedTuple):
    column: int
    is_falling: bool
    order: np.ndarray
    """The position in the table of each row on the screen."""


class _ColumnCells(NamedTuple):
    values: Any
    alignment: Qt.AlignmentFlag


class GridModel(QAbstractTableModel):
    sorting: Sorting | None

    def __init__(self) -> None:
        super().__init__()
        self._take(EMPTY)

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        self._take(table)
        self.endResetModel()

    def set_sorting(self, sorting: Sorting | None) -> None:
        self.sorting = sorting
        self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, self._columns - 1), [DISPLAY])
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._columns - 1)

    def position(self, row: int) -> int:
        """Return where a row on the screen is in the table."""
        return row if self.sorting is None else int(self.sorting.order[row])

    def text(self, row: int, column: int) -> str:
        return self.table.text(self._column(column).values[self.position(row)], column)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column()).replace("\n", " ")
        if role == ALIGNMENT:
            return self._column(index.column()).alignment
        if role == TIP and len(text := self.text(index.row(), index.column())) > LETTERS_WITHOUT_TIP:
            return tooltip(text[:1000])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= self._columns:
            return None
        name = str(self.table.frame.columns[section])
        if role == DISPLAY:
            heading = name.replace("\n", " ")
            if self.sorting and self.sorting.column == section:
                heading += " ↓" if self.sorting.is_falling else " ↑"
            return heading
        if role == ALIGNMENT:
            return self._column(section).alignment
        return tooltip(self.table.help.get(name, name)) if role == TIP else None

    def _take(self, table: Table) -> None:
        self.table = table
        self._rows, self._columns = table.frame.shape
        self.sorting = None
        self._cache: dict[int, _ColumnCells] = {}

    def _column(self, column: int) -> _ColumnCells:
        if column not in self._cache:
            alignment = RIGHT if self.table.is_numeric(column) else LEFT
            self._cache[column] = _ColumnCells(self.table.frame.iloc[:, column].array, alignment)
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
        self._sorting.finished.connect(self._show_sorting)
        if sortable:
            header.sectionClicked.connect(self.sort_by)

    def set_table(self, table: Table) -> None:
        self._sorting.stop()
        self.cells.set_table(table)
        self.setAccessibleName(table.title)
        self._fit_columns()

    def sort_by(self, column: int) -> None:
        """Sort the rows rising. Asked again, sort them falling, and then put them back as they were."""
        sorting = self.cells.sorting
        if sorting is None or sorting.column != column:
            self._sorting.call(partial(_sort, self.cells.table, column, is_falling=False))
        elif not sorting.is_falling:
            self._sorting.call(partial(_sort, self.cells.table, column, is_falling=True))
        else:
            self._show_sorting(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Painting calls the model thousands of times. Entered from here it holds the interpreter throughout,
        # instead of queueing behind busy workers for every call.
        super().paintEvent(event)

    def _fit_columns(self) -> None:
        cells = self.cells
        columns = min(cells.columnCount(), MEASURED_COLUMNS)
        measured = min(cells.rowCount(), MEASURED_CELLS // max(columns, 1))
        rows = np.linspace(0, cells.rowCount() - 1, measured).astype(int).tolist()
        width_of = self.fontMetrics().horizontalAdvance
        for place in range(columns):
            texts = [cells.text(row, place) for row in rows]
            if measured < cells.rowCount() and cells.table.is_numeric(place):
                texts.append(max(texts, key=len) + "00")  # room for the rows that were not measured
            texts.append(str(cells.table.frame.columns[place]))
            needed = max(width_of(text[:300]) for text in texts) + 20
            widest = WIDEST_LAST_COLUMN if place == cells.columnCount() - 1 else WIDEST_COLUMN
            self.setColumnWidth(place, min(needed, widest))

    def _show_sorting(self, sorting: Sorting | None) -> None:
        self.clearSelection()
        self.cells.set_sorting(sorting)


def _sort(table: Table, column: int, *, is_falling: bool) -> Sorting:
    cells = table.frame.iloc[:, column].reset_index(drop=True)
    order = cells.sort_values(ascending=not is_falling, kind="stable").index.to_numpy()
    return Sorting(column, is_falling, order)


class ProseGrid(TableGrid):
    """Shows a short table whose last column is a sentence, which wraps."""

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
