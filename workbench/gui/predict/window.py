"""A saved model in a window of its own. It needs no table."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from workbench.gui.jobs import Job
from workbench.gui.predict.view import PredictView
from workbench.gui.widgets.basics import card, column
from workbench.registry import Registry


class ModelWindow(QMainWindow):
    def __init__(self, parent: QWidget, registry: Registry, path: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(Path(path).name)
        self.resize(1040, 580)
        self.view = PredictView(registry)
        self.setCentralWidget(body := QWidget())
        column(card(self.view), on=body, margin=10)
        self.view.open_model(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        for job in self.findChildren(Job):
            job.close()
