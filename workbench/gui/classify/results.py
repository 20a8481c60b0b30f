"""The right side of Classify."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox

from workbench.analyses.classify.views import WITH_INTERVALS
from workbench.display.table import Table
from workbench.display.theme import NEUTRAL_COLOUR, model_colour
from workbench.evaluation.records import ModelResult
from workbench.gui.classify.confusion import ConfusionView
from workbench.gui.predict.view import PredictView
from workbench.gui.widgets.grid import DISPLAY, GridModel, Index
from workbench.gui.widgets.model_results import ModelResultsPane
from workbench.outcomes.kinds import ALL_METRICS
from workbench.registry import Registry

LOWER_IS_BETTER = [metric.title for metric in ALL_METRICS.values() if not metric.higher_is_better]


class ClassifyResultPane(ModelResultsPane):
    def __init__(self, registry: Registry) -> None:
        self.confusion = ConfusionView()
        self.predict = PredictView(registry)
        self.intervals = QCheckBox("95% intervals")
        super().__init__(
            registry,
            cells=ScoreCells(),
            controls=[self.intervals],
            special={"confusion": self.confusion},
            tools={"Predict": self.predict},
        )
        self.intervals.toggled.connect(self.show_summary)

    def listed_models(self) -> Sequence[ModelResult]:
        return [*self.result.models, self.result.baseline]

    def summary_picks(self) -> dict[str, Any]:
        return {WITH_INTERVALS: self.intervals.isChecked()}


class ScoreCells(GridModel):
    """Each model has its colour beside its name, and each column's best score is bold."""

    def set_table(self, table: Table) -> None:
        scores = table.frame.iloc[:-1, 1:]  # without the baseline and the names
        best = scores.max().where(~scores.columns.isin(LOWER_IS_BETTER), scores.min())
        has_a_best = len(scores) > 1 and table.is_numeric(1)
        self._is_best = (scores == best).to_numpy() & has_a_best
        colours = [*map(model_colour, range(len(scores))), NEUTRAL_COLOUR]
        self._dots = [_dot(colour) for colour in colours]
        super().set_table(table)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        position = self.position(index.row())
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            return self._dots[position]
        if role == Qt.ItemDataRole.FontRole and index.column() and position < len(self._is_best):
            font = QFont()
            font.setBold(bool(self._is_best[position, index.column() - 1]))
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
