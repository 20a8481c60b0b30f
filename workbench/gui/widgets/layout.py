"""The shape that every tab has: settings on the left, results on the right."""

from collections.abc import Mapping

from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QTabWidget, QWidget

from workbench.gui.widgets.basics import STRETCH, caption, column, row, with_properties


class SplitTab(QSplitter):
    def set_sides(self, settings: QWidget, results: QWidget) -> None:
        self.setChildrenCollapsible(False)
        self.setHandleWidth(8)
        self.addWidget(settings)
        self.addWidget(results)
        self.setStretchFactor(1, 1)
        self.setSizes([290, 900])


def pages(views: Mapping[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget(documentMode=True)
    for title, view in views.items():
        add_page(tabs, title, view)
    return tabs


def add_page(tabs: QTabWidget, title: str, view: QWidget) -> None:
    page = QWidget()
    column(view, on=page).setContentsMargins(0, 6, 0, 0)
    tabs.addTab(page, caption(title))


class Pills(QWidget):
    """Several views under one tab, chosen by a row of small buttons."""

    def __init__(self, views: Mapping[str, QWidget], *controls: QWidget) -> None:
        super().__init__()
        self.bar, stack = with_properties(QTabBar(expanding=False), objectName="pills"), QStackedWidget()
        for title, view in views.items():
            self.bar.addTab(caption(title))
            stack.addWidget(view)
        self.bar.currentChanged.connect(stack.setCurrentIndex)
        column(row(self.bar, STRETCH, *controls), (stack, 1), on=self, gap=4)
