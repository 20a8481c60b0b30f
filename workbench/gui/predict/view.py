"""Saving a model, and asking it about a file of patients or about one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.predict.predictor import Predict, Predictor
from workbench.analyses.predict.result import Predictions
from workbench.analyses.predict.views import PREDICTIONS
from workbench.data.notices import Notice, note
from workbench.data.source import Source
from workbench.display.view import Medium, Subject
from workbench.evaluation.records import ModelResult
from workbench.gui.jobs import Job
from workbench.gui.predict.patient import PatientForm
from workbench.gui.report_dialog import ReportDialog
from workbench.gui.widgets.basics import (
    OneLine,
    ask_open_path,
    ask_save_path,
    button,
    column,
    row,
)
from workbench.gui.widgets.notices import ErrorBar, Notices
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.view_pages import ViewPages
from workbench.gui.widgets.view_panel import ViewWidget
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
        self._model_file = ""
        self._report_dialog: ReportDialog | None = None
        self.predictor: Predictor | None = None
        self.result: Predictions | None = None
        """The predictions for the last file."""

        self.patient = PatientForm()
        self.views = ViewPages(leading={"One patient": self.patient})
        self.views.tabBar().setObjectName("pills")
        self.views.setTabBarAutoHide(True)
        self.about = OneLine(style="faint")
        self.errors = ErrorBar()
        self.notices = Notices()
        self.report_button = button("Save report…", self.report, tip="Write a report of this file's results.")
        self.save_button = button("Save model…", self.save, tip="Keep the model of all rows for later.")
        self.file_button = button("Predict a file…", self.browse, "primary", "A table of new patients.")
        top = row((self.about, 1), self.report_button, self.save_button, self.file_button)
        column(top, self.errors, self.notices, (self.views, 1), on=self, gap=4)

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
        self._model_file = ""
        self._reset(partial(_of_run, result, model))

    def open_model(self, path: str | Path) -> None:
        self._fitted = None
        self._model_file = str(path)
        self._reset(partial(load_model, path, self._registry))

    def save(self) -> None:
        if self._fitted:
            result, model = self._fitted
            name = f"{result.data.name} {model.configured.plugin.id}"
            if path := ask_save_path(self, name, {MODEL.ending: "Workbench model"}):
                self.errors.hide()
                self._model_file = str(path)
                self._saving.call(_save, result, model, path)

    def browse(self) -> None:
        if path := ask_open_path(self, "Choose the new patients"):
            self.predict_file(path)

    def predict_file(self, path: str | Path) -> None:
        if self.predictor:
            self._forget_file()
            self.about.setText(f"Predicting {Path(path).name}…")
            request = Predict(self.predictor, Source(str(path)), self._model_file, tuple(self._model_notices))
            self._predicting.call(request.run)

    def report(self) -> None:
        if self._report_dialog is None:
            self._report_dialog = ReportDialog(self, self._runs_to_report, open_table=lambda: None)
        self._report_dialog.ask()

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
        self._enable(False)
        self.save_button.setVisible(self._fitted is not None)
        if self.isVisible():
            self._begin()

    def _forget_file(self) -> None:
        self._predicting.stop()
        self.errors.hide()
        self.notices.set(self._model_notices)
        self._show(None)

    def _enable(self, ready: bool) -> None:
        for part in (self.save_button, self.file_button, self.patient):
            part.setEnabled(ready)

    def _show(self, result: Predictions | None) -> None:
        """Offer the views of a file's predictions, if there are any, after the form for one patient."""
        self.result = result
        self.about.setText(str(self.predictor or ""))
        self.report_button.setVisible(result is not None)
        self.views.place(result.views if result else (), Subject(result, Medium.WINDOW))

    def _runs_to_report(self) -> list[Run]:
        return [Run(self.result, None, self.result.title)] if self.result else []

    def _opened(self, opened: Opened) -> None:
        self.predictor, self._model_notices = opened
        self.about.setText(str(self.predictor))
        self.notices.set(self._model_notices)
        self.patient.set_predictor(self.predictor)
        self._enable(True)

    def _predicted(self, result: Predictions) -> None:
        self.notices.set(result.notices)
        self._show(result)
        self.views.show_view(PREDICTIONS.id)

    def _refuse(self, message: str) -> None:
        self._forget_file()
        if self.predictor is None:
            self.patient.set_predictor(None)
        self.errors.set(message)


def _of_run(result: ClassifyResult, model: ModelResult) -> Opened:
    return Predictor.of(result, model), []


def _save(result: ClassifyResult, model: ModelResult, path: Path) -> list[Notice]:
    return [note(f"The model is saved as '{path.name}'."), *save_model(result, model, path)]
