"""The right side of Compare: the grid, one cell's confusion matrix, and the tests."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.rank_charts import critical_difference_chart
from workbench.analyses.compare.result import DEFAULT_METRIC, CompareResult
from workbench.analyses.compare.tables import Comparison, Tests, score_table, tests_of
from workbench.analyses.recommend.learning import add_comparison
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.gui.meta.additions import AdditionsDialog
from workbench.gui.style import current_theme
from workbench.gui.widgets.basics import button, column, combo, fill, label, row, tooltip
from workbench.gui.widgets.grid import DISPLAY, TIP, GridModel, Index, TableGrid
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.tables import confusion_table
from workbench.registry import Registry

BEST_RANKED = "Control: the best ranked"


class Results(QWidget):
    seen = Signal(object, object)

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.result: Comparison | None = None
        self.notices, self.verdict = Notices(), label(style="heading", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.score, self.control, self.lower_wins = (
            combo("Score", 16),
            combo("Control", 22),
            QCheckBox("Lower is better"),
        )
        fill(self.score, [metric.title for metric in METRICS.values()], METRICS[DEFAULT_METRIC].title)
        for changed in (self.score.activated, self.control.activated, self.lower_wins.toggled):
            changed.connect(self._refresh)

        self._registry, self._cells, self._learning = registry, ScoreCells(), Job(self, writes=True)
        self.learn = button(
            "Add to knowledge", self._learn, "quiet", "Let Meta-learn use these tables' measures and scores."
        )
        self.added = button("What you added…", lambda: AdditionsDialog(self).open(), "quiet")
        self.grid, self.cell = (
            TablePanel(self.learn, self.added, grid=TableGrid(self._cells, sortable=False)),
            TablePanel(grid=HeatGrid()).with_note_on_top(),
        )
        self.grid.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.grid.grid.selectionModel().selectionChanged.connect(self._show_cell)
        self.grid.presented.connect(self.cell.hide)
        self.cell.setMinimumWidth(380)
        scores = QWidget()
        row((self.grid, 3), (self.cell, 2), on=scores, gap=16)
        self.diagram, self.pairs, self.against = ChartPanel(), TablePanel(), TablePanel(self.control)
        self.ranks, self.friedman, friedman = TablePanel(), TablePanel(), QWidget()
        row(self.ranks, self.friedman, on=friedman, gap=16)
        views = {"Scores": scores, "Critical difference": self.diagram, "Friedman": friedman}
        self.views = pages({**views, "Against a control": self.against, "All pairs": self.pairs})
        column(
            self.notices, row((self.verdict, 1), self.score, self.lower_wins), (self.views, 1), on=self, gap=6
        )
        self._learning.finished.connect(self.grid.note.setText)
        self._learning.failed.connect(self.grid.note.setText)
        self._testing = Job(self)
        self._testing.finished.connect(self._tested)
        self._testing.failed.connect(self.verdict.setText)

    def set_result(self, result: Comparison) -> None:
        if result is not self.result:
            self.result, measured = result, isinstance(result, CompareResult)
            self.score.setVisible(measured)
            self.learn.setVisible(measured)
            self.added.setVisible(measured)
            self.lower_wins.setVisible(not measured)
            self._refresh()

    def _learn(self) -> None:
        if isinstance(self.result, CompareResult):
            self.grid.note.setText("Measuring the tables…")
            self._learning.start(partial(add_comparison, self.result, self._registry))

    def _refresh(self) -> None:
        metric, higher = (
            list(METRICS)[self.score.currentIndex()],
            self.lower_wins.isHidden() or not self.lower_wins.isChecked(),
        )
        self._testing.call(_scored_and_tested, self.result, metric, self.control.currentText(), higher)

    def _tested(self, outcome: tuple[Comparison, Table, Tests]) -> None:
        self._cells.result, table, tests = outcome
        scrolled = self.grid.grid.verticalScrollBar().value()
        self.grid.set_content(table)
        self.grid.grid.verticalScrollBar().setValue(scrolled)
        fill(self.control, [BEST_RANKED, *table.frame.columns[1:]], self.control.currentText())
        self.verdict.setText(tests.verdict)
        self.notices.set([*tests.notices, *self._cells.result.notices])
        makers: dict[Any, Callable[..., Any]] = {
            self.diagram: critical_difference_chart,
            self.ranks: rank_tables.rank_table,
            self.friedman: rank_tables.friedman_table,
            self.against: rank_tables.control_table,
        }
        for panel, make in makers.items():
            panel.present(make, tests.ranks) if tests.ranks else panel.say(
                "Ranks need two models finished on two tables."
            )
        self.pairs.set_content(tests.pairs) if tests.pairs else self.pairs.say(tests.verdict)

    def _show_cell(self) -> None:
        result = self._cells.result
        for index in self.grid.grid.selectedIndexes():
            if isinstance(result, CompareResult) and index.column() and index.row() < len(result.tables):
                self.cell.show()
                self.cell.present(_confusion, result, index.row(), index.column() - 1)
                return
        self.cell.hide()


class ScoreCells(GridModel):
    """The best score of each table is marked. A cell without a score says whether it failed or is to come."""

    result: Comparison

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        at, bold = (index.row(), index.column()), self.table.bold
        if (
            role in (Qt.ItemDataRole.FontRole, Qt.ItemDataRole.ForegroundRole)
            and bold is not None
            and bold[at]
        ):
            font = QFont()
            font.setBold(True)
            return font if role == Qt.ItemDataRole.FontRole else QColor(current_theme().accent)
        if role in (DISPLAY, TIP) and index.column() and (reason := _absence(self.result, at[0], at[1] - 1)):
            return reason[0] if role == DISPLAY else tooltip(reason[1])
        return super().data(index, role)


def _absence(result: Comparison, position: int, place: int) -> tuple[str, str] | None:
    """What stands in a cell that has no result, and why."""
    if not isinstance(result, CompareResult) or position >= len(result.tables):
        return None
    table = result.tables[position]
    cell = table.cells[place]
    if error := table.error or (cell and cell.error):
        return "failed", error
    return None if cell else ("…", "This cell is not finished.")


def _scored_and_tested(
    result: Comparison, metric: str, control: str, higher: bool
) -> tuple[Comparison, Table, Tests]:
    table = score_table(result, metric, True, higher)
    if isinstance(result, CompareResult):
        table = replace(table, note=f"{table.note} Click a cell for its confusion matrix.")
    return (
        result,
        table,
        tests_of(result, metric, control if control in table.frame.columns[1:] else None, True, higher),
    )


def _confusion(result: CompareResult, position: int, place: int) -> Table:
    table, classified = result.tables[position], result.classified(position)
    cell = table.cells[place]
    if classified is None or cell is None or cell.scores is None:
        raise Refusal((_absence(result, position, place) or ("", ""))[1])
    found = confusion_table(classified.classes, cell.scores)
    return replace(found, note=f"{cell.configured.title} on {table.name}. {found.note}")
