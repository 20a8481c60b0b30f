"""Placing the views that a fitted model offers."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.basics import STRETCH, column, combo, fill, row
from workbench.gui.widgets.panels import ChartPanel, Panel, TablePanel, TextPanel
from workbench.registry import CurveView, TableView, TextView, TreeView, View
from workbench.report.classify_charts import curve_chart
from workbench.report.table import Table
from workbench.report.trees import outline


class ModelViews(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._views: Sequence[View] = ()
        self.chooser = combo("View", 24)
        self.chooser.activated.connect(self._show)
        self.table, self.chart, self.text = TablePanel(), ChartPanel(), TextPanel()
        self._panels: list[Panel] = [self.table, self.chart, self.text]
        column(row(self.chooser, STRETCH), *((panel, 1) for panel in self._panels), on=self, gap=4)

    def set_views(self, views: Sequence[View], otherwise: str) -> None:
        self._views = views
        fill(self.chooser, [view.title for view in views], self.chooser.currentText())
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
            case TreeView():
                self._only(self.text).present(outline, view)
            case TextView():
                self._only(self.text).set_content(view)

    def _only(self, shown: Panel) -> Panel:
        for panel in self._panels:
            panel.setVisible(panel is shown)
        return shown
