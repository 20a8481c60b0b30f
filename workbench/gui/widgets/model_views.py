"""Placing the views that a fitted model offers."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar, QWidget

from workbench.analyses.cluster.charts import dendrogram_chart
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.gui.widgets.basics import STRETCH, caption, column, row
from workbench.gui.widgets.panels import ChartPanel, Panel, TablePanel, TextPanel
from workbench.gui.widgets.tree import TreePanel
from workbench.outcomes.classes.charts import curve_chart
from workbench.registry import CurveView, DendrogramView, TableView, TextView, TreeView, View


class ModelViews(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._views: Sequence[View] = ()
        self.chooser = QTabBar(expanding=False)
        self.chooser.setObjectName("pills")
        self.chooser.currentChanged.connect(self._show)
        self.table, self.chart, self.text, self.tree = TablePanel(), ChartPanel(), TextPanel(), TreePanel()
        self._panels: list[Panel] = [self.table, self.chart, self.text, self.tree]
        column(row(self.chooser, STRETCH), *((panel, 1) for panel in self._panels), on=self, gap=4)

    def set_views(self, views: Sequence[View], positive: str | None, otherwise: str) -> None:
        self._views, self._positive = views, positive
        titles, before = (
            [caption(view.title) for view in views],
            self.chooser.tabText(self.chooser.currentIndex()),
        )
        with QSignalBlocker(self.chooser):
            while self.chooser.count():
                self.chooser.removeTab(0)
            for title in titles:
                self.chooser.addTab(title)
            self.chooser.setCurrentIndex(titles.index(before) if before in titles else 0)
        self.chooser.setVisible(len(views) > 1)
        if views:
            self._show()
        else:
            self._only(self.table).say(otherwise)

    def _show(self) -> None:
        match view := self._views[self.chooser.currentIndex()]:
            case TableView():
                self._only(self.table).present(Table.of, view)
            case CurveView():
                self._only(self.chart).present(curve_chart, view)
            case DendrogramView():
                self._only(self.chart).present(dendrogram_chart, view)
            case TreeView():
                self._only(self.tree).present(TreeDrawing, view, self._positive)
            case TextView():
                self._only(self.text).set_content(view)

    def _only(self, shown: Panel) -> Panel:
        for panel in self._panels:
            panel.setVisible(panel is shown)
        return shown
