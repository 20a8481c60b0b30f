"""One study: where its tables are, running it, and its published figures beside ours."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from workbench.analyses.study.definition import Study
from workbench.analyses.study.request import RunStudy
from workbench.analyses.study.result import StudyResult
from workbench.analyses.study.views import SOURCES
from workbench.display.view import Medium, Subject
from workbench.document import FORMATS
from workbench.document.study import write_study_report
from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.gui.preferences import preferences, working_folder
from workbench.gui.widgets.basics import (
    STRETCH,
    OneLine,
    ask_save_path,
    button,
    column,
    label,
    row,
)
from workbench.gui.widgets.notices import ErrorBar, Notices
from workbench.gui.widgets.run_bar import RunBar
from workbench.gui.widgets.view_pages import ViewPages
from workbench.gui.workers import chosen_engine
from workbench.gui.workspace import Workspace
from workbench.wording import count

FOLDER = "study_folder"
"""The key under which the preferences keep the folder of the studies' tables."""
SHARE_OF_WINDOW = 0.9
RUN_BAR_WIDTH = 440


class StudyDialog(QDialog):
    """It is not modal, so the window can be used while a study runs."""

    def __init__(self, parent: QWidget, workspace: Workspace, path: Path) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._registry = workspace.session.registry
        self.study = Study.load(path)
        self.found: StudyResult | None = None
        self._so_far: list[StudyResult] = []
        """The worker adds to it whenever a part is finished."""
        self.setWindowTitle(self.study.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * SHARE_OF_WINDOW)

        self.choose = button("Choose folder…", self._choose_folder)
        self._folder_name = OneLine(style="faint")
        self.errors = ErrorBar()
        self.notices = Notices()
        self.views = ViewPages()
        self.run_bar = RunBar(self)
        self.run_bar.start.setText("Run")
        self.run_bar.setFixedWidth(RUN_BAR_WIDTH)
        self.save = button("Save report…", self._save_report)
        self.save.setEnabled(False)
        self._saving = Job(self, writes=True)
        self._lay_out()
        self._connect()
        self._look_for_tables()

    def done(self, outcome: int) -> None:
        for job in self.findChildren(Job):
            job.close()
        self._keep_finished_parts()
        super().done(outcome)

    def _lay_out(self) -> None:
        buttons = row(self.save, button("Close", self.reject))
        header = column(
            label(self.study.citation, "heading", wrap=True),
            label(self.study.about, wrap=True),
            row(self.choose, (self._folder_name, 1)),
        )
        footer = row(self.run_bar, STRETCH, column(buttons, STRETCH))
        column(header, self.errors, self.notices, (self.views, 1), footer, on=self, margin=14)

    def _connect(self) -> None:
        self.run_bar.start_pressed.connect(self._run)
        self.run_bar.stopped.connect(self._keep_finished_parts)
        running = self.run_bar.job
        running.running_changed.connect(self.choose.setDisabled)
        running.finished.connect(self._show_result)
        running.failed.connect(self._refuse)
        running.failed.connect(self._keep_finished_parts)
        self._saving.finished.connect(lambda _: self._say("The report is saved."))
        self._saving.failed.connect(self._refuse)

    def _choose_folder(self) -> None:
        start = str(_remembered_folder() or working_folder())
        if folder := QFileDialog.getExistingDirectory(self, "The folder with the study's tables", start):
            preferences().setValue(FOLDER, folder)
            self._look_for_tables()
            self.views.show_view(SOURCES.id)

    def _look_for_tables(self) -> None:
        """Show which tables are at hand now. The figures of an earlier run stay on offer."""
        folder = _remembered_folder()
        self._analysis = RunStudy(self.study, folder)
        self._folder_name.setText(str(folder or "Put the files in one folder, under the names in Tables."))
        unrun = self._analysis.before_running()
        self._place(replace(self.found, places=unrun.places) if self.found else unrun)
        at_hand = sum(place.path is not None for place in unrun.places.values())
        self.run_bar.allow(at_hand > 0, f"{at_hand} of {count(len(unrun.places), 'table')} at hand.")

    def _place(self, result: StudyResult) -> None:
        self.views.place(result.views, Subject(result, Medium.WINDOW, registry=self._registry))

    def _run(self) -> None:
        self.errors.hide()
        self._look_for_tables()
        try:
            engine = chosen_engine()
        except Refusal as refusal:
            self._refuse(str(refusal))
            return
        self._so_far = []
        self.run_bar.job.start(partial(self._analysis.run, self._registry, engine, watch=self._so_far.append))

    def _keep_finished_parts(self) -> None:
        if self._so_far:
            self._show_result(self._so_far[-1])
            self._say("Stopped. The finished runs are in the window's tabs.")

    def _show_result(self, found: StudyResult) -> None:
        self._so_far = []
        self.found = found
        self._workspace.adopt(found.runs, self.study.title)
        self.notices.set(found.notices)
        self._place(found)
        self.views.setCurrentIndex(0)
        self.save.setEnabled(True)
        self._say(f"Finished in {found.seconds:.0f} s. The runs are in the window's tabs.")

    def _save_report(self) -> None:
        if self.found and (path := ask_save_path(self, self.study.title, FORMATS)):
            self._say("Writing the report…")
            self._saving.call(partial(write_study_report, self.found, path, registry=self._registry))

    def _refuse(self, message: str) -> None:
        self._say("")
        self.errors.set(message)

    def _say(self, text: str) -> None:
        self.run_bar.status.setText(text)


def _remembered_folder() -> Path | None:
    name = str(preferences().value(FOLDER, ""))
    return Path(name) if name and Path(name).is_dir() else None
