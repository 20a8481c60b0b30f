"""The right side of Classify: one run's scores, and the details of the model chosen among them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QSplitter, QWidget

from workbench.analyses.classify_result import ClassifyResult
from workbench.gui.classify.confusion import ConfusionView
from workbench.gui.classify.details import CurveViews, ImportanceView, ScoreViews, TuningView
from workbench.gui.predict.view import PredictView
from workbench.gui.widgets.basics import OneLine, column
from workbench.gui.widgets.grid import DISPLAY, Grid, GridModel, Index
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.model_views import ModelViews
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import TablePanel
from workbench.registry import Registry
from workbench.report import classify_tables as tables
from workbench.report.table import Table
from workbench.report.theme import NEUTRAL_COLOUR, model_colour

MOST_VISIBLE_MODELS = 6
TUNING_PAGE = 5


class Results(QWidget):
    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.result: ClassifyResult | None = None
        self._position = 0
        self.notices, self.intervals = Notices(), QCheckBox("95% intervals")
        self.intervals.toggled.connect(self._show_summary)
        self.summary = TablePanel(self.intervals, grid=Grid(ScoreCells()))
        self.summary.presented.connect(self._summary_shown)
        self.summary.grid.selectionModel().selectionChanged.connect(self._selected)

        self.confusion, self.scores, self.curves, self.model = (
            ConfusionView(),
            ScoreViews(),
            CurveViews(),
            ModelViews(),
        )
        self.importance, self.tuning, self.predict = (
            ImportanceView(registry),
            TuningView(),
            PredictView(registry),
        )
        titles = ("Confusion matrix", "Scores", "Curves", "Model", "Importance", "Tuning", "Predict")
        views = (
            self.confusion,
            self.scores,
            self.curves,
            self.model,
            self.importance,
            self.tuning,
            self.predict,
        )
        self.views = pages(dict(zip(titles, views, strict=True)))
        self._chosen = OneLine(style="heading")
        self._chosen.setMaximumWidth(320)
        self.views.setCornerWidget(self._chosen)
        self._split = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        self._split.addWidget(self.summary)
        self._split.addWidget(self.views)
        self._split.setStretchFactor(1, 1)
        column(self.notices, (self._split, 1), on=self, gap=4)

    def set_result(self, result: ClassifyResult, *remarks: str) -> None:
        self.notices.set([*remarks, *result.notices])
        if result is self.result:
            return
        same_run = self.result is not None and self.result.tested is result.tested
        self.result, self._position = result, self._position if same_run else 0
        self._show_summary()
        self._show_model()
        self.curves.set_result(result)

    def _show_summary(self) -> None:
        self.summary.present(_summary, self.result, self.intervals.isChecked())

    def _summary_shown(self) -> None:
        grid = self.summary.grid
        others = sum(grid.columnWidth(place) for place in range(1, grid.cells.columnCount()))
        grid.setColumnWidth(0, min(grid.columnWidth(0) + 20, max(230, grid.width() - others - 12)))
        rows = min(grid.cells.rowCount(), MOST_VISIBLE_MODELS + 0.5)
        height = (
            int(rows * grid.verticalHeader().defaultSectionSize())
            + grid.horizontalHeader().sizeHint().height()
            + 42
        )
        height += max(self.summary.note.heightForWidth(self.width() - 260) - 24, 0)
        self._split.setSizes([height, max(self._split.height() - height, 1)])
        grid.selectRow(self._position)

    def _selected(self) -> None:
        for index in self.summary.grid.selectionModel().selectedRows() if self.summary.content else ():
            if (position := self.summary.grid.cells.position(index.row())) != self._position:
                self._position = position
                self._show_model()

    def _show_model(self) -> None:
        if (result := self.result) is None:
            return
        model = [*result.models, result.baseline][self._position]
        self._chosen.setText(model.configured.title)
        failure = f"This model failed. {model.error}" if model.error else ""
        nothing = f"{model.configured.plugin.title} has no inner workings to show. Try Importance."
        self.model.set_views(model.views, result.data.positive, failure or nothing)
        self.confusion.set_model(result, model)
        self.views.setTabVisible(TUNING_PAGE, model.search is not None)
        for view in (self.scores, self.importance, self.predict):
            view.set_model(result, model)
        if model.search:
            self.tuning.set_model(result, model)


class ScoreCells(GridModel):
    """Each model has its colour beside its name, and each column's best score is bold."""

    def set_table(self, table: Table) -> None:
        models = table.frame.iloc[:-1, 1:]
        self._best = (models == models.max()).to_numpy() & (len(models) > 1 and table.is_numeric(1))
        self._dots = [_dot(colour) for colour in [*map(model_colour, range(len(models))), NEUTRAL_COLOUR]]
        super().set_table(table)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        position = self.position(index.row())
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            return self._dots[position]
        if role == Qt.ItemDataRole.FontRole and index.column() and position < len(self._best):
            font = QFont()
            font.setBold(bool(self._best[position, index.column() - 1]))
            return font
        return super().data(index, role)


def _summary(result: ClassifyResult, intervals: bool) -> Table:
    table = tables.summary_table(result, titles=True, intervals=intervals)
    return replace(table, note=f"{table.note} {tables.headline(result)}.")


def _dot(colour: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(6, 6, 20, 20)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
