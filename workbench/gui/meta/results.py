"""The right side of Meta-learn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.analyses.meta.forecast import GRADES
from workbench.analyses.meta.recommend import Recommendation
from workbench.analyses.meta.study_trees import StudyTree, study_tree
from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import button, column, combo, fill, label, row
from workbench.gui.widgets.grid import ProseGrid
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.gui.widgets.tree import TreePanel
from workbench.registry import Registry, TreeView
from workbench.report import meta_tables as tables
from workbench.report.meta_charts import ranking_chart
from workbench.report.table import Table
from workbench.report.trees import TreeDrawing


class Results(QWidget):
    def __init__(self, registry: Registry, cross_validate: Callable[[Sequence[str]], None]) -> None:
        super().__init__()
        self.result: Recommendation | None = None
        self.notices, self.advice = Notices(), label(style="heading", wrap=True)
        self.try_them = button(
            "Cross-validate these three",
            lambda: cross_validate(self.result.shortlist if self.result else ()),
            "primary",
        )
        self.ranking, self.chart, both = TablePanel(), ChartPanel(), QWidget()
        row((self.ranking, 1), (self.chart, 1), on=both, gap=16)
        self.measures, self.similar, self.record, self.trees = (
            TablePanel(grid=ProseGrid()),
            TablePanel(),
            TablePanel().with_note_on_top(),
            TreesView(registry),
        )
        views = {"Recommendation": both, "Complexity": self.measures, "Similar tables": self.similar}
        self.views = pages({**views, "The study's trees": self.trees, "Track record": self.record})
        column(self.notices, row((self.advice, 1), self.try_them), (self.views, 1), on=self, gap=6)

    def set_result(self, result: Recommendation, *remarks: str) -> None:
        self.notices.set([*remarks, *result.notices])
        self.try_them.setEnabled(not remarks)
        if result is self.result:
            return
        self.result = result
        self.advice.setText(tables.advice(result))
        self.ranking.present(_ranking, result)
        self.chart.present(ranking_chart, result)
        self.measures.present(tables.measures_table, result.character, result.knowledge.characters)
        self.similar.present(tables.similar_table, result)
        self.record.present(tables.record_table, result.knowledge.record)
        self.trees.set_result(result)


class TreesView(QWidget):
    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self._tree: StudyTree | None = None
        self.classifier, self.verdict, self._on_training = (
            combo("Classifier", 20),
            label(wrap=True),
            QCheckBox("Training"),
        )
        self.drawing, self.confusion = TreePanel(), TablePanel(self._on_training, grid=HeatGrid())
        self.confusion.setFixedWidth(380)
        column(
            row(self.classifier, (self.verdict, 1), gap=12),
            (row((self.drawing, 1), self.confusion, gap=16), 1),
            on=self,
        )
        self.classifier.activated.connect(self._grow)
        self._on_training.toggled.connect(self._show_confusion)
        self._growing = Job(self)
        self._growing.finished.connect(self._grown)
        self._growing.failed.connect(self.drawing.say)

    def set_result(self, result: Recommendation) -> None:
        self._result = result
        fill(self.classifier, result.ranking["title"])
        self._grow()

    def _grow(self) -> None:
        self._tree = None
        self.verdict.clear()
        self.drawing.say("Working…")
        self.confusion.say("")
        spec = self._result.ranking.index[self.classifier.currentIndex()]
        self._growing.start(partial(study_tree, self._result, spec, self._registry))

    def _grown(self, tree: StudyTree) -> None:
        self._tree = tree
        self.verdict.setText(
            f"For this table it says {tree.grade(self._result.character)}. {tables.tree_verdict(tree)}"
        )
        view = next(view for view in tree.training.models[0].views if isinstance(view, TreeView))
        self.drawing.present(TreeDrawing, view, GRADES[-1])
        self._show_confusion()

    def _show_confusion(self) -> None:
        if self._tree:
            self.confusion.present(tables.tree_confusion_table, self._tree, not self._on_training.isChecked())


def _ranking(result: Recommendation) -> Table:
    table = tables.ranking_table(result)
    return replace(table, frame=table.frame.drop(columns="SPEC"))
