"""The right side of Classify: one run's scores, and the details of the model chosen among them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.analyses.classify_result import ClassifyResult
from workbench.gui.classify.confusion import ConfusionView
from workbench.gui.widgets.basics import OneLine, column, combo, fill
from workbench.gui.widgets.grid import DISPLAY, Grid, GridModel, Index
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.model_views import ModelViews
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.report import classify_tables as tables
from workbench.report.classify_charts import precision_recall_chart, roc_chart
from workbench.report.table import Table
from workbench.report.theme import NEUTRAL_COLOUR, model_colour

MOST_VISIBLE_MODELS = 6


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.result: ClassifyResult | None = None
        self.notices = Notices()
        self.summary = TablePanel(grid=Grid(ScoreCells()))
        self.summary.presented.connect(self._summary_shown)
        self.summary.grid.selectionModel().selectionChanged.connect(self._show_model)
        self.confusion, self.by_class, self.by_fold, self.model = (
            ConfusionView(),
            TablePanel(),
            TablePanel(),
            ModelViews(),
        )
        self._curve_classes = [combo("Class", 14), combo("Class", 14)]
        self.roc, self.precision_recall = (ChartPanel(box) for box in self._curve_classes)
        for box in self._curve_classes:
            box.activated.connect(self._show_curves)
        self.views = pages(
            {
                "Confusion matrix": self.confusion,
                "By class": self.by_class,
                "By fold": self.by_fold,
                "ROC": self.roc,
                "Precision-recall": self.precision_recall,
                "Model": self.model,
            }
        )
        self._chosen = OneLine(style="heading")
        self._chosen.setMaximumWidth(320)
        self.views.setCornerWidget(self._chosen)
        column(self.notices, self.summary, (self.views, 1), on=self, gap=4)

    def set_result(self, result: ClassifyResult, *remarks: str) -> None:
        self.notices.set([*remarks, *result.notices])
        if result is self.result:
            return
        self.result = result
        grid = self.summary.grid
        rows = min(len(result.models) + 1, MOST_VISIBLE_MODELS + 0.5)
        height = int(rows * grid.verticalHeader().defaultSectionSize()) + grid.fontMetrics().height() + 14
        self.summary.setFixedHeight(height + 32)
        self.summary.present(_summary, result)
        self.views.setEnabled(False)  # until the models of this run are listed
        for box in self._curve_classes:
            fill(box, result.classes, result.data.positive)
            box.setVisible(len(result.classes) > 2)
        self._show_curves(self._curve_classes[0].currentIndex())

    def _summary_shown(self) -> None:
        grid = self.summary.grid
        others = sum(grid.columnWidth(place) for place in range(1, grid.cells.columnCount()))
        grid.setColumnWidth(0, max(170, min(grid.columnWidth(0) + 20, grid.width() - others - 12)))
        self.views.setEnabled(True)
        grid.selectRow(0)

    def _show_model(self) -> None:
        selected, result = self.summary.grid.selectionModel().selectedRows(), self.result
        if not (selected and result and self.summary.content):
            return
        model = tables.shown_models(result, titles=True)[self.summary.grid.cells.position(selected[0].row())]
        self._chosen.setText(model.name)
        failure = f"This model failed. {model.error}" if model.error else ""
        self.model.set_views(
            model.views,
            result.data.positive,
            failure or f"{model.configured.plugin.title} has no inner workings to show.",
        )
        if model.scores:
            self.confusion.set_scores(result, model.scores)
        else:
            self.confusion.matrix.say(failure)
            self.confusion.rows.say("")
        for panel, make in ((self.by_class, tables.class_table), (self.by_fold, tables.fold_table)):
            if model.scores and len(result.tested.scored):
                panel.present(make, result, model.scores)
            else:
                panel.say(failure or "The test file has no outcomes to score against.")

    def _show_curves(self, label: int) -> None:
        for box in self._curve_classes:
            box.setCurrentIndex(label)
        self.roc.present(roc_chart, self.result, label)
        self.precision_recall.present(precision_recall_chart, self.result, label)


class ScoreCells(GridModel):
    """Each model has its colour beside its name, and each column's best score is bold."""

    def set_table(self, table: Table) -> None:
        models = table.frame.iloc[:-1, 1:]
        self._best = (models == models.max()).to_numpy() & (len(models) > 1)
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


def _summary(result: ClassifyResult) -> Table:
    table = tables.summary_table(result, titles=True)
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
