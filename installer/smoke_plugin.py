"""The smoke test puts this in a user's plugin folder. It adds a classifier, and works the window if one is open."""

import os
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QTabWidget, QWidget

from workbench.registry import Classifier, ModelSpec, Takes

Script = Iterator[str]
"""Each yield names what was just begun, and the script goes on when the window is at rest."""
TICK_MILLISECONDS = 50
QUIET_TICKS = 4
"""The window is at rest once no job has run for so many ticks."""


def make(settings: Any, context: Any) -> Any:
    from sklearn.ensemble import BaggingClassifier
    from sklearn.gaussian_process import GaussianProcessClassifier  # which the workbench itself never imports

    return BaggingClassifier(
        GaussianProcessClassifier(optimizer=None), n_estimators=2, n_jobs=2, random_state=context.seed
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
    menu_entries = {entry.text(): entry for entry in tabs.compare.tables.menu.actions()}
    menu_entries["All the samples"].trigger()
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
    """Bring widget of a tab's views into sight, as a table or a figure is made only then."""
    views = tab.findChild(QTabWidget)
    assert views
    for position in reversed(range(views.count())):
        if not views.isTabVisible(position):
            continue
        views.setCurrentIndex(position)
        yield f"  {views.tabText(position)}"
        buttons = getattr(views.currentWidget(), "bar", None)  # a sub-tab with several views has these
        if buttons:
            for button in range(1, buttons.count()):
                buttons.setCurrentIndex(button)
                yield f"    {buttons.tabText(button)}"


def save_files(tabs: Any) -> Script:
    from workbench.gui.report_dialog import ReportDialog

    tabs.go_to(tabs.classify)
    roc = tabs.classify.results.views.show_view("roc")
    yield "ROC"
    for name in ("curve.svg", "curve.pdf"):
        QTimer.singleShot(0, partial(answer_file_dialog, name))
        roc.panel.save()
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
    """Takes the script one step further whenever the window is at rest.

    Plugins load on a worker, so it first moves itself to the window's thread.
    """

    moved = Signal()

    def __init__(self, app: QObject) -> None:
        super().__init__()
        self._script: Script | None = None
        self._quiet_ticks = 0
        self.moveToThread(app.thread())
        self.moved.connect(self._tick)
        self.moved.emit()

    def _tick(self) -> None:
        from workbench.gui.jobs import Job
        from workbench.gui.window import MainWindow

        try:
            window = next(
                widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow)
            )
            assert not window.errors.isVisible(), window.errors.message.text()
            busy = window.workspace is None or any(job.running for job in window.findChildren(Job))
            self._quiet_ticks = 0 if busy else self._quiet_ticks + 1
            if self._quiet_ticks >= QUIET_TICKS:
                self._quiet_ticks = 0
                if self._script is None:
                    self._script = whole_script(window)
                print("   ", next(self._script), flush=True)
        except StopIteration:
            window.close()
        except Exception:
            traceback.print_exc()
            os._exit(1)
        else:
            QTimer.singleShot(TICK_MILLISECONDS, self, self._tick)


# Loading this plugin is the smoke test's only way into the installed program, so importing starts the driver.
if app := QApplication.instance():
    DRIVER = Driver(app)
