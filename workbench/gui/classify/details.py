"""The views of one model of a run, below the run's scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSplitter, QWidget

from workbench.analyses.classify import tuning
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.compare.result import DEFAULT_METRIC
from workbench.data.schema import Role
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.gui.widgets.basics import column, combo, fill, label
from workbench.gui.widgets.layout import Pills
from workbench.gui.widgets.panels import ChartPanel, Panel, TablePanel
from workbench.outcomes.classes import charts as classify_charts
from workbench.outcomes.classes import inference_tables, risk_charts
from workbench.outcomes.classes import tables as classify_tables
from workbench.outcomes.classes.metrics import METRICS
from workbench.registry import Registry


class ScoreViews(Pills):
    def __init__(self) -> None:
        self.column, self.compared = combo("Subgroups by", 16), combo("Score to compare", 16)
        self.compared.addItems([metric.title for metric in METRICS.values()])
        self.compared.setCurrentText(METRICS[DEFAULT_METRIC].title)
        self.intervals, self.by_class, self.by_fold = TablePanel(), TablePanel(), TablePanel()
        self.subgroups, self.pairs = TablePanel(self.column), TablePanel(self.compared).with_note_on_top()
        super().__init__(
            {
                "Intervals": self.intervals,
                "By class": self.by_class,
                "By fold": self.by_fold,
                "Subgroups": self.subgroups,
                "Differences between models": self.pairs,
            }
        )
        self.column.activated.connect(self._show_subgroups)
        self.compared.activated.connect(self._show_pairs)

    def set_model(self, result: ClassifyResult, model: ModelResult) -> None:
        self._result, self._model = result, model
        data = result.tested_data
        names = [
            name
            for name, labels in inference_tables.subgroup_columns(data).items()
            if data.schema[name].role is not Role.TARGET and len(labels) <= inference_tables.MOST_SUBGROUPS
        ]
        fill(self.column, names, self.column.currentText())
        self._present(self.intervals, inference_tables.interval_table)
        self._present(self.by_class, classify_tables.class_table)
        self._present(self.by_fold, classify_tables.fold_table)
        self._show_subgroups()
        self._show_pairs()

    def _present(self, panel: Panel, make: Callable[..., Table], *more: Any) -> None:
        if self._model.error:
            panel.say(f"This model failed. {self._model.error}")
        elif not len(self._result.tested.scored):
            panel.say("The test file has no outcomes to score against.")
        else:
            panel.present(make, self._result, self._model.scores, *more)

    def _show_subgroups(self) -> None:
        if self.column.count():
            self._present(self.subgroups, inference_tables.subgroup_table, self.column.currentText())
        else:
            self.subgroups.say(
                "Subgroups need a column of labels, or of 0 and 1. In Preprocess, a column's kind can be changed."
            )

    def _show_pairs(self) -> None:
        self.pairs.present(
            inference_tables.paired_table, self._result, list(METRICS)[self.compared.currentIndex()], True
        )


class CurveViews(Pills):
    """Each figure shows all the run's models, for one class against the rest."""

    def __init__(self) -> None:
        self._makers = {
            "ROC": classify_charts.roc_chart,
            "Precision-recall": classify_charts.precision_recall_chart,
            "Calibration": risk_charts.calibration_chart,
            "Decision curve": risk_charts.decision_chart,
        }
        self.charts = {title: ChartPanel() for title in self._makers}
        self.label = combo("Class", 16)
        self.label.activated.connect(self._show)
        super().__init__(self.charts, self.label)

    def set_result(self, result: ClassifyResult) -> None:
        self._result = result
        fill(self.label, result.classes, result.data.positive)
        self.label.setVisible(len(result.classes) > 2)
        self._show()

    def _show(self) -> None:
        for title, make in self._makers.items():
            self.charts[title].present(make, self._result, self.label.currentIndex())


class ImportanceView(ChartPanel):
    """A run keeps no fold's model, so this repeats the run for the one model, when it comes into sight."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        super().__init__()

    def set_model(self, result: ClassifyResult, model: ModelResult) -> None:
        self.present_stoppable(partial(_importance, result, model, self._registry))


class TuningView(QSplitter):
    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=16)
        self.heat, self.grid, self.choices = ChartPanel(), TablePanel(), TablePanel()
        self.verdict = label(wrap=True)
        searched = QWidget()
        column(self.verdict, (self.heat, 1), (self.grid, 1), on=searched, gap=2)
        self.addWidget(searched)
        self.addWidget(self.choices)
        self.setSizes([1200, 800])

    def set_model(self, result: ClassifyResult, model: ModelResult) -> None:
        self.verdict.setText(tuning.tuning_verdict(result, model))
        self.heat.setVisible(classify_charts.has_heat_map(model))
        self.grid.setVisible(not classify_charts.has_heat_map(model))
        self.heat.present(classify_charts.grid_chart, model)
        self.grid.present(tuning.grid_table, model)
        self.choices.present(tuning.choices_table, model)


def _importance(result: ClassifyResult, model: ModelResult, registry: Registry, control: Control) -> Chart:
    if model.drops is None and model.scores and model.scores.ranks:
        spec = next(
            (
                spec
                for spec, own in zip(result.analysis.models, result.models, strict=True)
                if own.configured is model.configured
            ),
            None,
        )
        if spec is None:
            raise Refusal("The baseline uses no attribute.")
        analysis = replace(result.analysis, models=(spec,), importance=True)
        (model,) = analysis.run(registry, result.data, control=control, final=False, test=result.test).models
    return classify_charts.importance_chart(model)
