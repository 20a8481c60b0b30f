"""The confusion matrix, beside the rows behind it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QSplitter, QWidget

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.new_patients import prediction_table
from workbench.display.table import UNDEFINED, Table
from workbench.display.view import Subject
from workbench.gui.widgets.basics import OneLine, button, column, label, row, tooltip, with_properties
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.view_panel import ViewWidget
from workbench.outcomes.classes.confusion import overall_scores
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import ClassScores
from workbench.outcomes.classes.tables import confusion_table

PICKED_BY_EYE = (
    "A threshold picked by looking at these results flatters them. For a figure to report, set a decision rule "
    "under Options."
)


class ConfusionView(ViewWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares = QCheckBox("Shares")
        self.shares.setToolTip(tooltip("Show each count as a share of its actual class."))
        self.shares.toggled.connect(self._show_matrix)
        self.matrix = TablePanel(self.shares, grid=HeatGrid())
        self.matrix.grid.selectionModel().selectionChanged.connect(self._show_rows)
        self.rows = TablePanel()
        self.threshold = Threshold()
        self.threshold.changed.connect(self._show_matrix)
        left = QWidget()
        column((self.matrix, 1), self.threshold, on=left, gap=2)
        halves = QSplitter(childrenCollapsible=False, handleWidth=16)
        halves.addWidget(left)
        halves.addWidget(self.rows)
        halves.setSizes([1000, 1000])
        column(halves, on=self)

    def set_subject(self, subject: Subject[ClassifyResult]) -> None:
        self._result = subject.result
        self._scores = subject.model.scores
        self.threshold.setVisible(self._scores is not None and self._result.positive is not None)
        if self._scores is None:
            self.matrix.say(f"This model failed. {subject.model.error}")
            self.rows.say("")
        self.threshold.reset()

    def _show_matrix(self) -> None:
        if self._scores is None:
            return
        positive = self._result.positive
        self._shown_scores = self._scores
        if self.threshold.value is not None and positive is not None:
            self._shown_scores = self._scores.at_threshold(positive, self.threshold.value)
            self.threshold.show_scores(overall_scores(self._shown_scores.confusion, positive))
        self.matrix.set_content(
            confusion_table(self._result.classes, self._shown_scores, self.shares.isChecked())
        )
        self._show_rows()

    def _show_rows(self) -> None:
        # The first column holds the classes' names.
        cells = [
            (index.row(), index.column() - 1)
            for index in self.matrix.grid.selectedIndexes()
            if index.column()
        ]
        self.rows.present(_rows_in_cell, self._result, self._shown_scores, cells[0] if cells else None)


class Threshold(QWidget):
    """Tries other thresholds on the predictions already made. `value` is `None` for the model's own rule."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.value: float | None = None
        self.slider = with_properties(
            QSlider(Qt.Orientation.Horizontal), accessibleName="Threshold", maximum=100
        )
        self.slider.valueChanged.connect(self._moved)
        self._title = label()
        self._scores = OneLine(style="faint")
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


def _rows_in_cell(result: ClassifyResult, scores: ClassScores, cell: tuple[int, int] | None) -> Table:
    """Return the predictions with this actual and this predicted class, or else all."""
    if cell is None:
        table = prediction_table(result.outcome, result.tested_data, scores)
        return replace(table, note=f"{table.note}. Click a cell to list only its rows.")
    actual, predicted = cell
    chosen = (scores.tested.truth == actual) & (scores.prediction.classes == predicted)
    table = prediction_table(result.outcome, result.tested_data, scores, chosen=chosen)
    which = f"actually '{result.classes[actual]}', predicted '{result.classes[predicted]}'"
    return replace(table, note=f"{table.note}: {which}")
