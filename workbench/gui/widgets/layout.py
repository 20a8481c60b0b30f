"""The shape that every tab has: settings on the left, results on the right."""

from PySide6.QtWidgets import QSplitter, QWidget


class SplitTab(QSplitter):
    def set_sides(self, settings: QWidget, results: QWidget) -> None:
        self.setChildrenCollapsible(False)
        self.setHandleWidth(8)
        self.addWidget(settings)
        self.addWidget(results)
        self.setStretchFactor(1, 1)
        self.setSizes([290, 900])
