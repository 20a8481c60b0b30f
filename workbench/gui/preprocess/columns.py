"""A row for each column of the table, in which its kind and its role can be changed."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.analyses.profile.columns import ColumnProfile
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.views import COLUMNS
from workbench.data.edits import EDITS, edit_spec
from workbench.data.schema import Column, Kind, Role
from workbench.display.table import Table
from workbench.display.view import Subject
from workbench.gui.preprocess.histograms import Legend, paint_histogram
from workbench.gui.style import current_theme
from workbench.gui.widgets import basics
from workbench.gui.widgets.basics import action, tooltip
from workbench.gui.widgets.grid import DISPLAY, TIP, GridModel, Index, TableGrid
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_panel import ViewWidget

# These are places across the grid.
NAME = 0
KIND = 1
ROLE = 2
SUMMARY = 5
HISTOGRAM = 6

COLUMN_EDITS = ("drop", "rename", "recode", "missing", "keep")
HINT = "Click a kind or a role to change it. Right-click for more."
ARROW_WIDTH = 14
WIDEST_NAME = 240
HISTOGRAM_WIDTH = 150


class ColumnsView(ViewWidget):
    def __init__(self) -> None:
        super().__init__()
        self.panel = ColumnsPanel()
        basics.column(self.panel, on=self)

    def set_subject(self, subject: Subject[Profile]) -> None:
        self.panel.set_subject(subject)


class ColumnsPanel(TablePanel):
    edit_chosen = Signal(str)
    edit_asked = Signal(str, list)
    """It carries the id of an edit that needs a dialog, and the columns to start it with."""

    _awaited_profile: Profile
    """The cells take it over only together with its table, which is made behind the window."""

    def __init__(self) -> None:
        self._cells = ColumnCells()
        self.legend = Legend()
        super().__init__(self.legend, grid=TableGrid(self._cells))
        grid = self.grid
        grid.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        grid.verticalHeader().setDefaultSectionSize(grid.fontMetrics().height() + 16)
        grid.setItemDelegateForColumn(HISTOGRAM, HistogramDelegate(grid))
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(self._offer_edits)
        grid.clicked.connect(self._offer_choices)
        grid.activated.connect(self._offer_choices)
        self.menu = QMenu(self)

    def set_subject(self, subject: Subject[Profile]) -> None:
        self._awaited_profile = subject.result
        self.present(COLUMNS.content, subject)

    def _note_of(self, content: Table) -> str:
        return HINT

    def _display(self, content: Table) -> None:
        grid = self.grid
        scrolled = grid.verticalScrollBar().value()
        self._cells.profile = self._awaited_profile
        self.legend.set_shading(self._awaited_profile.shading)
        super()._display(content)
        for place in (KIND, ROLE):
            grid.setColumnWidth(place, grid.columnWidth(place) + ARROW_WIDTH)
        grid.setColumnWidth(NAME, min(grid.columnWidth(NAME), WIDEST_NAME))
        grid.setColumnWidth(HISTOGRAM, HISTOGRAM_WIDTH)
        grid.horizontalHeader().setSectionResizeMode(SUMMARY, QHeaderView.ResizeMode.Stretch)
        grid.verticalScrollBar().setValue(scrolled)

    def _offer_choices(self, index: Index) -> None:
        """Open the menu of kinds or of roles, if the cell holds one."""
        add_choices = {KIND: self._add_kinds, ROLE: self._add_roles}.get(index.column())
        if add_choices:
            self.menu.clear()
            add_choices(self.menu, self._cells.described(index.row()).column)
            self.menu.popup(self.grid.viewport().mapToGlobal(self.grid.visualRect(index).bottomLeft()))

    def _offer_edits(self, point: QPoint) -> None:
        selected = self.grid.selectionModel().selectedRows()
        columns = [self._cells.described(index.row()).column for index in selected]
        if not columns:
            return
        self.menu.clear()
        for id in COLUMN_EDITS:
            ask = partial(self.edit_asked.emit, id, [column.name for column in columns])
            action(self.menu, f"{EDITS[id].title}…", ask, EDITS[id].help)
        if len(columns) == 1:
            self._add_kinds(self.menu.addMenu("Kind"), columns[0])
            self._add_roles(self.menu.addMenu("Role"), columns[0])
        self.menu.popup(self.grid.viewport().mapToGlobal(point))

    def _add_kinds(self, menu: QMenu, column: Column) -> None:
        for kind in Kind:
            choose = partial(self.edit_chosen.emit, edit_spec("retype", column=column.name, kind=kind))
            action(menu, kind, choose).setEnabled(kind is not column.kind)

    def _add_roles(self, menu: QMenu, column: Column) -> None:
        for role in Role:
            choose = partial(self.edit_chosen.emit, edit_spec("role", column=column.name, role=role))
            action(menu, role, choose).setEnabled(role is not column.role)


class ColumnCells(GridModel):
    """The table of columns, with one more column to paint the histograms in."""

    profile: Profile

    def described(self, row: int) -> ColumnProfile:
        """Return the profile of the column that a row on the screen stands for."""
        return self.profile.columns[self.position(row)]

    def set_table(self, table: Table) -> None:
        super().set_table(replace(table, frame=table.frame.assign(Histogram="")))

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY and index.column() in (KIND, ROLE):
            return f"{super().data(index)} ▾"
        if role == TIP and index.column() == HISTOGRAM:
            return tooltip("Rows by value, in the colours of the Outcome view.")
        if role == Qt.ItemDataRole.ForegroundRole:
            column_role = self.described(index.row()).column.role
            if column_role is Role.TARGET:
                return QColor(current_theme().accent)
            if column_role is not Role.INPUT:
                return QColor(current_theme().faint)
        return super().data(index, role)


class HistogramDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cells = index.model()
        assert isinstance(cells, ColumnCells)
        counts = cells.described(index.row()).histogram
        paint_histogram(painter, option.rect, counts, cells.profile.shading.colours)
