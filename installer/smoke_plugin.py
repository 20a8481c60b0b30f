"""The smoke test puts this in a user's plugin folder. It adds a classifier, and works the window if one is open."""

import os
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QTabWidget, QWidget

from workbench.registry import Classifier, ModelSpec, Takes

Script = Iterator[str]
"""Each yield names what was just begun, and the script goes on when the window is at rest."""
QUIET_TICKS = 4


def make(settings: Any, context: Any) -> Any:
    from sklearn.ensemble import BaggingClassifier
    from sklearn.gaussian_process import GaussianProcessClassifier  # which the workbench itself never imports

    return BaggingClassifier(
        GaussianProcessClassifier(optimizer=None), 2, n_jobs=2, random_state=context.seed
    )


PLUGINS = [
    Classifier(
        id="smoke",
        title="Gaussian process",
        help="A stranger's classifier.",
        make=make,
        takes=Takes(scaling="standard"),
    )
]


def whole_script(window: Any) -> Script:
    tabs = window.workspace
    assert QApplication.platformName() == "xcb" and window.windowHandle().isExposed()
    assert not window.windowIcon().pixmap(32).isNull()
    import_scikit_learn()
    rows = len(tabs.session.state.data.frame)
    tabs.session.edit("keep:column=age,test=at-least,value=40")
    yield "Preprocess"
    assert len(tabs.session.state.data.frame) < rows
    yield from look_through(tabs.preprocess)
    yield from run_tabs(tabs)
    yield from save_files(tabs)
    tabs.go_to(tabs.classify)
    QTimer.singleShot(0, lambda: answer_file_dialog("work.wbproject"))
    window.projects.save()
    yield "Save the project"
    window.grab().save("window.png")


def import_scikit_learn() -> None:
    from sklearn.utils import all_estimators

    assert len(all_estimators()) > 200  # which imports every public module


def run_tabs(tabs: Any) -> Script:
    def every(kind: str) -> list[str]:
        return [plugin.id for plugin in tabs.session.registry.of_kind(kind) if not plugin.unavailable]

    assert "smoke" in every("classifier")
    next(entry for entry in tabs.compare.tables.menu.actions() if entry.text() == "All the samples").trigger()
    yield "Add the samples to Compare"
    for title, tab, models in (
        ("Classify", tabs.classify, every("classifier")),
        ("Cluster", tabs.cluster, every("clusterer")),
        ("Compare", tabs.compare, ["naive-bayes", "c45", "lda"]),
        ("Meta-learn", tabs.meta, []),
    ):
        tabs.go_to(tab)
        if models:
            tab.picker.set_models(list(map(ModelSpec.parse, models)))
        tab.run_bar.start.click()
        yield f"{title} {' '.join(models)}"
        assert tab.history.current, tab.errors.message.text()
        if tab in (tabs.classify, tabs.cluster):
            errors = [model.error for model in tab.history.current.result.models if model.error]
            assert not errors, errors
        yield from look_through(tab)


def look_through(tab: QWidget) -> Script:
    """A table or a figure is made only when it comes into sight."""
    for views in tab.findChildren(QTabWidget)[:1]:
        for place in reversed(range(views.count())):
            if views.isTabVisible(place):
                views.setCurrentIndex(place)
                yield f"  {views.tabText(place)}"


def save_files(tabs: Any) -> Script:
    from workbench.gui.report_dialog import ReportDialog

    tabs.go_to(tabs.classify)
    results = tabs.classify.results
    results.views.setCurrentWidget(results.curves.parentWidget())
    yield "Curves"
    chart = results.curves.charts["ROC"]
    for name in ("curve.svg", "curve.pdf"):
        QTimer.singleShot(0, lambda name=name: answer_file_dialog(name))
        chart.save()
        yield f"Export {name}"

    tabs.report_button.click()
    dialog = tabs.findChild(ReportDialog)
    for place in range(dialog.format.count()):
        dialog.format.setCurrentIndex(place)
        dialog.format.activated.emit(place)
        dialog.save.click()
        yield f"Report as {dialog.format.currentText()}"
        assert dialog.saved.exists(), dialog.status.text()
    dialog.reject()


def answer_file_dialog(name: str) -> None:
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, QFileDialog)
    dialog.findChildren(QLineEdit, "fileNameEdit")[0].setText(str(Path.cwd() / name))
    dialog.accept()


class Driver(QObject):
    """Plugins load on a worker, so it moves itself to the window's thread."""

    moved = Signal()

    def __init__(self, app: QObject) -> None:
        super().__init__()
        self._script: Script | None = None
        self._quiet = 0
        self.moveToThread(app.thread())
        self.moved.connect(self._tick)
        self.moved.emit()

    def _tick(self) -> None:
        from workbench.gui.jobs import Job
        from workbench.gui.window import MainWindow

        try:
            window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
            assert not window.errors.isVisible(), window.errors.message.text()
            busy = window.workspace is None or any(job.running for job in window.findChildren(Job))
            self._quiet = 0 if busy else self._quiet + 1
            if self._quiet >= QUIET_TICKS:
                self._quiet, self._script = 0, self._script or whole_script(window)
                print("   ", next(self._script), flush=True)
        except StopIteration:
            window.close()
        except Exception:
            traceback.print_exc()
            os._exit(1)
        else:
            QTimer.singleShot(50, self, self._tick)


if app := QApplication.instance():
    DRIVER = Driver(app)
