"""The right side of Classify."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox

from workbench.analyses.classify.result import ClassifyResult
from workbench.display.table import Table
from workbench.display.theme import NEUTRAL_COLOUR, model_colour
from workbench.gui.classify.confusion import ConfusionView
from workbench.gui.classify.details import CurveViews, ImportanceView, ScoreViews, TuningView
from workbench.gui.predict.view import PredictView
from workbench.gui.widgets.grid import DISPLAY, GridModel, Index
from workbench.gui.widgets.model_results import ModelResults
from workbench.gui.widgets.model_views import ModelViews
from workbench.outcomes.classes import tables
from workbench.outcomes.classes.metrics import METRICS
from workbench.registry import Registry

NARROWEST_NAMES = 150
SCROLL_BAR_WIDTH = 12
LOWER_IS_BETTER = [metric.title for metric in METRICS.values() if not metric.higher_is_better]


class Results(ModelResults):
    result: ClassifyResult

    def __init__(self, registry: Registry) -> None:
        self.confusion, self.scores, self.curves = ConfusionView(), ScoreViews(), CurveViews()
        self.model, self.importance, self.tuning = ModelViews(), ImportanceView(registry), TuningView()
        self.predict, self.intervals = PredictView(registry), QCheckBox("95% intervals")
        views = {
            "Confusion matrix": self.confusion,
            "Scores": self.scores,
            "Curves": self.curves,
            "Model": self.model,
            "Importance": self.importance,
            "Tuning": self.tuning,
            "Predict": self.predict,
        }
        super().__init__(ScoreCells(), views, self.intervals)
        self.intervals.toggled.connect(self._show_summary)
        self.summary.presented.connect(self._fit_names)

    def show_run(self) -> None:
        self._show_summary()
        self.curves.set_result(self.result)

    def show_model(self) -> str:
        result, model = self.result, [*self.result.models, self.result.baseline][self.position]
        failure = f"This model failed. {model.error}" if model.error else ""
        nothing = f"{model.configured.plugin.title} has no inner workings to show. Try Importance."
        self.model.set_views(model.views, result.data.positive, failure or nothing)
        for view in (self.confusion, self.scores, self.importance, self.predict):
            view.set_model(result, model)
        self.offer("Tuning", model.search is not None)
        if model.search:
            self.tuning.set_model(result, model)
        return model.configured.title

    def _show_summary(self) -> None:
        self.summary.present(_summary, self.result, self.intervals.isChecked())

    def _fit_names(self) -> None:
        """Cut long names short, if that brings the last score into sight."""
        grid = self.summary.grid
        scores = sum(grid.columnWidth(place) for place in range(1, grid.cells.columnCount()))
        room = grid.width() - scores - SCROLL_BAR_WIDTH
        if NARROWEST_NAMES <= room < grid.columnWidth(0):
            grid.setColumnWidth(0, room)


def _summary(result: ClassifyResult, intervals: bool) -> Table:
    table = tables.summary_table(result, titles=True, intervals=intervals)
    if intervals:  # the wide cells push later columns out of sight
        first = ["Model", "Accuracy", "AUC", "Sensitivity", "Specificity"]
        table = replace(table, frame=table.frame[[*first, *table.frame.columns.drop(first)]])
    return replace(table, note=f"{table.note} {tables.headline(result)}.")


class ScoreCells(GridModel):
    """Each model has its colour beside its name, and each column's best score is bold."""

    def set_table(self, table: Table) -> None:
        models = table.frame.iloc[:-1, 1:]
        best = models.max().where(~models.columns.isin(LOWER_IS_BETTER), models.min())
        self._best = (models == best).to_numpy() & (len(models) > 1 and table.is_numeric(1))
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
