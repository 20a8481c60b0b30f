"""The grid of scores, beside the predictions of the cell that was clicked."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView, QWidget

from workbench.analyses.compare.comparison import Absence, Comparison
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import Subject
from workbench.gui.jobs import Job
from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import column, label, row, tooltip
from workbench.gui.widgets.grid import DISPLAY, TIP, GridModel, Index, TableGrid
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.gui.widgets.view_panel import ViewWidget

CELL_WIDTH = 380
"""The least room for a clicked cell's table or figure, in pixels."""


class ScoresView(ViewWidget):
    def __init__(self, *controls: QWidget) -> None:
        """`controls` go below the grid."""
        super().__init__()
        self._model = ScoresModel()
        self.scores = TablePanel(*controls, grid=TableGrid(self._model, sortable=False))
        self.scores.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.scores.grid.selectionModel().selectionChanged.connect(self._open_cell)
        self._hint = label("Click a cell to see how its predictions agree with the truth.", "faint")
        self.cell_table = TablePanel(grid=HeatGrid()).with_note_on_top()
        self.cell_chart = ChartPanel().with_note_on_top()
        self.cell_table.setMinimumWidth(CELL_WIDTH)
        self.cell_chart.setMinimumWidth(CELL_WIDTH)
        side_by_side = row((self.scores, 3), (self.cell_table, 2), (self.cell_chart, 2), gap=16)
        column(self._hint, (side_by_side, 1), on=self, gap=4)

        self._scoring = Job(self)
        self._scoring.finished.connect(self._scored)
        self._scoring.failed.connect(self.scores.say)
        self._opening = Job(self)
        self._opening.finished.connect(self._show_cell)
        self._opening.failed.connect(self._explain_cell)
        self._show_cell(None)

    def set_subject(self, subject: Subject[Comparison]) -> None:
        self._scoring.call(_with_scores, subject)

    def _scored(self, scored: tuple[Subject[Comparison], Table]) -> None:
        subject, table = scored
        self._model.result = subject.result
        self._hint.setVisible(bool(subject.result.datasets))
        # The grid is made anew for each finished cell, and must not jump while the user reads it.
        scroll_bar = self.scores.grid.verticalScrollBar()
        scrolled = scroll_bar.value()
        self.scores.set_content(table)
        scroll_bar.setValue(scrolled)
        self._open_cell()
        self.seen.emit(subject.result.summary_view, subject.picks)

    def _open_cell(self) -> None:
        cells = [self._model.cell_of(index) for index in self.scores.grid.selectedIndexes()]
        if cells and cells[0]:
            self._opening.call(self._model.result.agreement, *cells[0])
        else:
            self._opening.stop()
            self._show_cell(None)

    def _show_cell(self, agreement: Table | Chart | None) -> None:
        self.cell_table.setVisible(isinstance(agreement, Table))
        self.cell_chart.setVisible(isinstance(agreement, Chart))
        if agreement:
            panel = self.cell_table if isinstance(agreement, Table) else self.cell_chart
            panel.set_content(agreement)

    def _explain_cell(self, reason: str) -> None:
        self.cell_chart.hide()
        self.cell_table.show()
        self.cell_table.say(reason)


class ScoresModel(GridModel):
    """The best score of each table is marked. A cell without a score says whether it failed or is to come."""

    result: Comparison

    def cell_of(self, index: Index) -> tuple[int, int] | None:
        """Return the table and the model of a place in the grid, unless it holds a table's name or the wins."""
        if index.column() == 0 or index.row() >= self.result.table_count:
            return None
        return index.row(), index.column() - 1

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        is_best = self.table.bold is not None and self.table.bold[index.row(), index.column()]
        if is_best and role == Qt.ItemDataRole.FontRole:
            font = QFont()
            font.setBold(True)
            return font
        if is_best and role == Qt.ItemDataRole.ForegroundRole:
            return QColor(current_theme().accent)
        if role in (DISPLAY, TIP) and (absence := self._absence(index)):
            return absence.mark if role == DISPLAY else tooltip(absence.reason)
        return super().data(index, role)

    def _absence(self, index: Index) -> Absence | None:
        cell = self.cell_of(index)
        return self.result.absence(*cell) if cell else None


def _with_scores(subject: Subject[Comparison]) -> tuple[Subject[Comparison], Table | str]:
    return subject, subject.result.summary_view.content(subject)
