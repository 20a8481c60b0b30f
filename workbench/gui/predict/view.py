"""Saving a model, and asking it about a file of patients or about one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.predict.predictor import Predictor
from workbench.analyses.predict.result import Predictions
from workbench.analyses.predict.views import VIEWS
from workbench.data.notices import Notice, note
from workbench.display.view import Medium, Subject, View
from workbench.evaluation.records import ModelResult
from workbench.gui.jobs import Job
from workbench.gui.predict.patient import PatientForm
from workbench.gui.widgets.basics import (
    OneLine,
    ask_open_path,
    ask_save_path,
    button,
    column,
    row,
    with_properties,
)
from workbench.gui.widgets.notices import ErrorBar, Notices
from workbench.gui.widgets.view_panel import ViewPanel, ViewWidget
from workbench.registry import Registry
from workbench.store.container import MODEL
from workbench.store.model_file import load_model, save_model

Opened = tuple[Predictor, list[Notice]]


class PredictView(ViewWidget):
    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self._fitted: tuple[ClassifyResult, ModelResult] | None = None
        self._open: Callable[[], Opened] | None = None
        self._model_notices: list[Notice] = []
        self.predictor: Predictor | None = None

        self.patient = PatientForm()
        self.panels = {view.id: ViewPanel(view) for view in VIEWS}
        """The views of a file's predictions, by their ids."""
        self.chooser = with_properties(QTabBar(expanding=False, usesScrollButtons=False), objectName="pills")
        pages = QStackedWidget()
        self.chooser.addTab("One patient")
        pages.addWidget(self.patient)
        for panel in self.panels.values():
            self.chooser.addTab(panel.view.title)
            pages.addWidget(panel)
        self.chooser.currentChanged.connect(pages.setCurrentIndex)

        self.about = OneLine(style="faint")
        self.errors = ErrorBar()
        self.notices = Notices()
        self.save_button = button("Save model…", self.save, tip="Keep the model of all rows for later.")
        self.file_button = button("Predict a file…", self.browse, "primary", "A table of new patients.")
        top = row(self.chooser, (self.about, 1), self.save_button, self.file_button)
        column(top, self.errors, self.notices, (pages, 1), on=self, gap=6)

        self._opening = Job(self)
        self._predicting = Job(self)
        self._saving = Job(self, writes=True)
        self._opening.finished.connect(self._opened)
        self._predicting.finished.connect(self._predicted)
        self._saving.finished.connect(self.notices.set)
        self._opening.failed.connect(self._refuse)
        self._predicting.failed.connect(self._refuse)
        self._saving.failed.connect(self.errors.set)
        self._reset(None)

    def set_subject(self, subject: Subject[ClassifyResult]) -> None:
        """Use a model of a run. It is made ready only once in sight."""
        result = subject.result
        model = subject.model
        if self._fitted and self._fitted[0] is result and self._fitted[1] is model:
            return
        self._fitted = result, model
        self._reset(partial(_of_run, result, model))

    def open_model(self, path: str | Path) -> None:
        self._fitted = None
        self._reset(partial(load_model, path, self._registry))

    def save(self) -> None:
        if self._fitted:
            result, model = self._fitted
            name = f"{result.data.name} {model.configured.plugin.id}"
            if path := ask_save_path(self, name, {MODEL.ending: "Workbench model"}):
                self.errors.hide()
                self._saving.call(_save, result, model, path)

    def browse(self) -> None:
        if path := ask_open_path(self, "Choose the new patients"):
            self.predict_file(path)

    def predict_file(self, path: str | Path) -> None:
        if self.predictor:
            self._forget_file()
            self._offer(VIEWS[:1])
            self.chooser.setCurrentIndex(1)
            self.panels[VIEWS[0].id].say(f"Predicting {Path(path).name}…")
            self._predicting.call(self.predictor.predict_file, path)

    def showEvent(self, event: QShowEvent) -> None:
        self._begin()

    def _begin(self) -> None:
        if self._open:
            self.about.setText("Getting the model ready…")
            self._opening.call(self._open)
            self._open = None

    def _reset(self, open: Callable[[], Opened] | None) -> None:
        self._opening.stop()
        self._open = open
        self.predictor = None
        self._model_notices = []
        self._forget_file()
        self.about.setText("")
        self._enable(False)
        self.save_button.setVisible(self._fitted is not None)
        if self.isVisible():
            self._begin()

    def _forget_file(self) -> None:
        self._predicting.stop()
        self.errors.hide()
        self.notices.set(self._model_notices)
        self._offer(())

    def _enable(self, ready: bool) -> None:
        for part in (self.save_button, self.file_button, self.patient):
            part.setEnabled(ready)

    def _offer(self, views: Sequence[View[Predictions]]) -> None:
        """Offer these views of a file beside the form for one patient, which is the first page."""
        pages = [0, *(1 + VIEWS.index(view) for view in views)]
        if self.chooser.currentIndex() not in pages:
            self.chooser.setCurrentIndex(pages[-1])
        for page in range(self.chooser.count()):
            self.chooser.setTabVisible(page, page in pages)
        self.chooser.updateGeometry()

    def _opened(self, opened: Opened) -> None:
        self.predictor, self._model_notices = opened
        self.about.setText(str(self.predictor))
        self.notices.set(self._model_notices)
        self.patient.set_predictor(self.predictor)
        self._enable(True)

    def _predicted(self, result: Predictions) -> None:
        self.notices.set([*self._model_notices, *result.notices])
        subject = Subject(result, Medium.WINDOW)
        views = [view for view in VIEWS if view.applies(subject)]
        self._offer(views)
        for view in views:
            self.panels[view.id].set_subject(subject)

    def _refuse(self, message: str) -> None:
        self._forget_file()
        if self.predictor is None:
            self.about.setText("")
            self.patient.set_predictor(None)
        self.errors.set(message)


def _of_run(result: ClassifyResult, model: ModelResult) -> Opened:
    return Predictor.of(result, model), []


def _save(result: ClassifyResult, model: ModelResult, path: Path) -> list[Notice]:
    return [note(f"The model is saved as '{path.name}'."), *save_model(result, model, path)]
