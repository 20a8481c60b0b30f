"""The right side of Meta-learn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.analyses.recommend import tables
from workbench.analyses.recommend.charts import ranking_chart
from workbench.analyses.recommend.forecast import GRADES
from workbench.analyses.recommend.request import Recommendation
from workbench.analyses.recommend.study_trees import StudyTree, models_with_trees, study_tree, tree_grade
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import button, column, combo, fill, label, row
from workbench.gui.widgets.grid import ProseGrid, TableGrid
from workbench.gui.widgets.heat import HeatGrid
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.notices import Notices
from workbench.gui.widgets.panels import ChartPanel, TablePanel
from workbench.gui.widgets.tree import TreePanel
from workbench.registry import Registry, TreeView

WITHOUT_STEPS = (
    "The forecast is without your Preprocess steps. Classify applies them, so its scores may differ."
)


class Results(QWidget):
    seen = Signal(object, object)

    def __init__(self, registry: Registry, cross_validate: Callable[[Sequence[str]], None]) -> None:
        super().__init__()
        self.result: Recommendation | None = None
        self.notices, self.advice = Notices(), label(style="heading", wrap=True)
        self.try_them = button(
            "Cross-validate these three",
            lambda: cross_validate(self.result.shortlist if self.result else ()),
            "primary",
            "Runs them in Classify, with the settings that their forecasts are for.",
        )
        self._cross_validate = cross_validate
        self.try_selected = button(
            "Cross-validate selected",
            self._cross_validate_selected,
            tip="Runs the selected rows in Classify, with the settings that their forecasts are for.",
        )
        self.ranking = TablePanel()
        self.ranking.grid.setSelectionMode(TableGrid.SelectionMode.ExtendedSelection)
        self.ranking.grid.doubleClicked.connect(self.try_selected.click)
        self.ranking.grid.selectionModel().selectionChanged.connect(self._offer_selected)
        self.ranking.presented.connect(self._offer_selected)
        self.chart = ChartPanel()
        self.measures, self.similar, self.record, self.trees = (
            TablePanel(grid=ProseGrid()),
            TablePanel(),
            TablePanel().with_note_on_top(),
            TreesView(registry),
        )
        views = {
            "Recommendation": self.ranking,
            "Chart": self.chart,
            "Complexity": self.measures,
            "Similar tables": self.similar,
        }
        self.views = pages({**views, "The study's trees": self.trees, "Track record": self.record})
        column(
            self.notices,
            row((self.advice, 1), self.try_selected, self.try_them),
            (self.views, 1),
            on=self,
            gap=6,
        )

    def set_result(self, result: Recommendation, *remarks: str, has_steps: bool = False) -> None:
        """`remarks` tell why the result is not of the table as it is now."""
        self.notices.set([*remarks, *([WITHOUT_STEPS] if has_steps else []), *result.notices])
        self.try_them.setEnabled(not remarks)
        self.try_them.setVisible(result.signal)
        self._offer_selected()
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

    def _offer_selected(self) -> None:
        self.try_selected.setEnabled(
            self.try_them.isEnabled() and self.ranking.grid.selectionModel().hasSelection()
        )

    def _cross_validate_selected(self) -> None:
        if self.result:
            grid = self.ranking.grid
            places = [grid.cells.position(index.row()) for index in grid.selectionModel().selectedRows()]
            self._cross_validate(self.result.ranking.index[places].tolist())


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
        fill(self.classifier, result.ranking["title"][models_with_trees(result)])
        self._grow()

    def _grow(self) -> None:
        self._tree = None
        self.verdict.clear()
        self.drawing.say("Working…")
        self.confusion.say("")
        spec = models_with_trees(self._result)[self.classifier.currentIndex()]
        self._growing.start(partial(study_tree, self._result, spec, self._registry))

    def _grown(self, tree: StudyTree) -> None:
        self._tree = tree
        reason = (
            "For this table it says" if self._result.signal else "Nothing beats chance here, so the grade is"
        )
        self.verdict.setText(f"{reason} {tree_grade(tree, self._result)}. {tables.tree_verdict(tree)}")
        view = next(view for view in tree.training.models[0].views if isinstance(view, TreeView))
        self.drawing.present(TreeDrawing, view, GRADES[-1])
        self._show_confusion()

    def _show_confusion(self) -> None:
        if self._tree:
            self.confusion.present(tables.tree_confusion_table, self._tree, not self._on_training.isChecked())


def _ranking(result: Recommendation) -> Table:
    table = tables.ranking_table(result)
    return replace(table, frame=table.frame.drop(columns="SPEC"))
