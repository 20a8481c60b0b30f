"""A row for each column of the table, with its histogram."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.tables import columns_table
from workbench.data.edits import EDITS, edit_spec
from workbench.data.schema import Column, Kind, Role
from workbench.display.table import Table
from workbench.display.theme import CLASS_COLOURS, NEUTRAL_COLOUR, class_colours
from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import action, tooltip
from workbench.gui.widgets.grid import DISPLAY, TIP, GridModel, Index, TableGrid
from workbench.gui.widgets.panels import TablePanel

KIND, ROLE, SUMMARY, HISTOGRAM = 1, 2, 5, 6
COLUMN_EDITS = ("drop", "rename", "recode", "missing", "keep")


class ColumnsPanel(TablePanel):
    edit_chosen = Signal(str)
    edit_asked = Signal(str, list)
    """An edit that needs a dialog, and the columns to start it with."""

    def __init__(self) -> None:
        self._cells = ColumnCells()
        super().__init__(grid=TableGrid(self._cells))
        grid = self.grid
        grid.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        grid.verticalHeader().setDefaultSectionSize(grid.fontMetrics().height() + 16)
        grid.setItemDelegateForColumn(HISTOGRAM, Histograms(grid))
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(self._offer_edits)
        grid.clicked.connect(self._offer_choices)
        grid.activated.connect(self._offer_choices)
        self.menu = QMenu(self)

    def set_profile(self, profile: Profile) -> None:
        self._cells.incoming = profile
        self.present(_table, profile)

    def _display(self, content: Table) -> None:
        scrolled = self.grid.verticalScrollBar().value()
        super()._display(content)
        for place in (KIND, ROLE):
            self.grid.setColumnWidth(place, self.grid.columnWidth(place) + 14)
        self.grid.setColumnWidth(0, min(self.grid.columnWidth(0), 240))
        self.grid.setColumnWidth(HISTOGRAM, 150)
        self.grid.horizontalHeader().setSectionResizeMode(SUMMARY, QHeaderView.ResizeMode.Stretch)
        self.grid.verticalScrollBar().setValue(scrolled)

    def _column(self, row: int) -> Column:
        return self._cells.profile.columns[self._cells.position(row)].column

    def _offer_choices(self, index: Index) -> None:
        if index.column() in (KIND, ROLE):
            self.menu.clear()
            self._add_choices(self.menu, self._column(index.row()), index.column())
            self.menu.popup(self.grid.viewport().mapToGlobal(self.grid.visualRect(index).bottomLeft()))

    def _offer_edits(self, point: QPoint) -> None:
        columns = [self._column(index.row()) for index in self.grid.selectionModel().selectedRows()]
        if not columns:
            return
        self.menu.clear()
        for id in COLUMN_EDITS:
            asked = partial(self.edit_asked.emit, id, [column.name for column in columns])
            action(self.menu, f"{EDITS[id].title}…", asked, EDITS[id].help)
        if len(columns) == 1:
            self._add_choices(self.menu.addMenu("Kind"), columns[0], KIND)
            self._add_choices(self.menu.addMenu("Role"), columns[0], ROLE)
        self.menu.popup(self.grid.viewport().mapToGlobal(point))

    def _add_choices(self, menu: QMenu, column: Column, place: int) -> None:
        id, key, choices = ("retype", "kind", list(Kind)) if place == KIND else ("role", "role", list(Role))
        for choice in choices:
            spec = edit_spec(id, column=column.name, **{key: choice})
            action(menu, choice, partial(self.edit_chosen.emit, spec)).setEnabled(
                choice != getattr(column, key)
            )


class ColumnCells(GridModel):
    """The table of columns, with one more column to paint the histograms in."""

    incoming: Profile
    profile: Profile

    def set_table(self, table: Table) -> None:
        self.profile = self.incoming
        data = self.profile.data
        colours = class_colours(list(data.class_counts), data.positive)
        self.colours = [
            QColor(colour) for colour in [*colours, NEUTRAL_COLOUR if colours else CLASS_COLOURS[0]]
        ]
        super().set_table(replace(table, frame=table.frame.assign(Histogram="")))

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY and index.column() in (KIND, ROLE):
            return f"{super().data(index)} ▾"
        if role == TIP and index.column() == HISTOGRAM:
            return tooltip("Rows by value, coloured by class as in the Classes view.")
        if role == Qt.ItemDataRole.ForegroundRole:
            theme, own = current_theme(), self.profile.columns[self.position(index.row())].column.role
            if own is not Role.INPUT:
                return QColor(theme.accent if own is Role.TARGET else theme.faint)
        return super().data(index, role)


class Histograms(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cells = index.model()
        assert isinstance(cells, ColumnCells)
        counts = cells.profile.columns[cells.position(index.row())].histogram
        if not counts.any():
            return
        area = QRectF(option.rect).adjusted(6, 3, -8, -3)
        width, heights = (
            min(area.width() / len(counts), 26),
            counts / counts.sum(axis=1).max() * area.height(),
        )
        tops = area.bottom() - heights.cumsum(axis=1)
        for bar, shade in zip(*counts.nonzero(), strict=True):
            box = QRectF(area.left() + bar * width, tops[bar, shade], width - 1, max(heights[bar, shade], 1))
            painter.fillRect(box, cells.colours[shade])


def _table(profile: Profile) -> Table:
    return replace(columns_table(profile), note="Click a kind or a role to change it. Right-click for more.")
