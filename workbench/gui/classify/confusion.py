"""The confusion matrix, beside the rows behind it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QSplitter, QWidget

from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.display.table import UNDEFINED, Table
from workbench.gui.widgets.basics import OneLine, button, column, having, label, row, tooltip
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.panels import TablePanel
from workbench.outcomes.classes.confusion import overall_scores
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import Scores
from workbench.outcomes.classes.tables import confusion_table, prediction_table

PICKED_BY_EYE = (
    "A threshold picked by looking at these results flatters them. For a figure to report, set a decision rule "
    "under Options."
)


class ConfusionView(QSplitter):
    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=16)
        self.shares = having(
            QCheckBox("Shares"), toolTip=tooltip("Show each count as a share of its actual class.")
        )
        self.shares.toggled.connect(self._show_matrix)
        self.matrix, self.rows = TablePanel(self.shares, grid=HeatGrid()), TablePanel()
        self.matrix.grid.selectionModel().selectionChanged.connect(self._show_rows)
        self.threshold = Threshold()
        self.threshold.changed.connect(self._show_matrix)
        self._left = QWidget()
        column((self.matrix, 1), self.threshold, on=self._left, gap=2)
        self.addWidget(self._left)
        self.addWidget(self.rows)
        self.setSizes([1000, 1000])

    def set_model(self, result: ClassifyResult, model: ModelResult) -> None:
        self._result, self._scores = result, model.scores
        self._left.setVisible(len(result.tested.scored) > 0)
        self.threshold.setVisible(model.scores is not None and result.positive is not None)
        if model.scores is None:
            self.matrix.say(f"This model failed. {model.error}")
            self.rows.say("")
        self.threshold.reset()

    def _show_matrix(self) -> None:
        result, scores = self._result, self._scores
        if scores is None:
            return
        if self.threshold.value is not None and result.positive is not None:
            scores = scores.at_threshold(result.positive, self.threshold.value)
            self.threshold.show_scores(overall_scores(scores.confusion, result.positive))
        self._shown = result, scores
        self.matrix.set_content(confusion_table(result, scores, self.shares.isChecked()))
        self._show_rows()

    def _show_rows(self) -> None:
        chosen = [
            (index.row(), index.column() - 1)
            for index in self.matrix.grid.selectedIndexes()
            if index.column()
        ]
        if chosen or self._left.isHidden():
            self.rows.present(prediction_table, *self._shown, *chosen)
        else:
            self.rows.present(_all_predictions, *self._shown)


class Threshold(QWidget):
    """Tries other thresholds on the predictions already made. `value` is `None` for the model's own rule."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.value: float | None = None
        self.slider = having(QSlider(Qt.Orientation.Horizontal), accessibleName="Threshold", maximum=100)
        self.slider.valueChanged.connect(self._moved)
        self._title, self._scores = label(), OneLine(style="faint")
        self._title.setMinimumWidth(self._title.fontMetrics().horizontalAdvance("Threshold 0.00 "))
        self._reset = button("Reset", self.reset, "quiet")
        column(row(self._title, (self.slider, 1), self._reset), self._scores, on=self, gap=0)

    def reset(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(50)
        self._scores.setText("Slide to trade sensitivity against specificity.")
        self._set(None)

    def show_scores(self, scores: Mapping[str, np.ndarray]) -> None:
        shown = (
            f"{METRICS[name].title} {scores[name]:.3f}"
            for name in ("sensitivity", "specificity", "ppv", "npv")
        )
        self._scores.setText(" · ".join(shown).replace("nan", UNDEFINED))
        self._scores.setToolTip(tooltip(PICKED_BY_EYE))

    def _moved(self, hundredths: int) -> None:
        self._set(hundredths / 100)

    def _set(self, value: float | None) -> None:
        self.value = value
        self._title.setText("Threshold" if value is None else f"Threshold {value:.2f}")
        self._reset.setEnabled(value is not None)
        self.changed.emit()


def _all_predictions(result: ClassifyResult, scores: Scores) -> Table:
    table = prediction_table(result, scores)
    return replace(table, note=f"{table.note}. Click a cell to list only its rows.")
