"""One study: where its tables are, running it, and its published figures beside ours."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from workbench.analyses.study.request import Study
from workbench.analyses.study.running import StudyResult, run_study
from workbench.analyses.study.tables import published_tables, replication_tables, sources_table
from workbench.display.table import Table
from workbench.document import FORMATS
from workbench.document.study import write_study_report
from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.gui.preferences import preferences, working_folder
from workbench.gui.widgets.basics import OneLine, ask_save_path, button, column, combo, fill, label, row
from workbench.gui.widgets.layout import pages
from workbench.gui.widgets.notices import ErrorBar, Notices
from workbench.gui.widgets.panels import TablePanel
from workbench.gui.widgets.runs import RunBar
from workbench.gui.workers import chosen_engine
from workbench.gui.workspace import Workspace
from workbench.wording import count

FOLDER = "study_folder"


class StudyDialog(QDialog):
    """Not modal, so the window can be used while a study runs."""

    def __init__(self, parent: QWidget, workspace: Workspace, path: Path) -> None:
        super().__init__(parent)
        self._workspace, self.study = workspace, Study.load(path)
        self.found: StudyResult | None = None
        self._so_far: list[StudyResult] = []
        """The worker adds to it whenever a part is finished."""
        self._grids: list[Table] = []
        self.setWindowTitle(self.study.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.9)

        self.tables, self.figures, self.choice = TablePanel(), TablePanel(), combo("Figures", 44)
        self.choose, self._folder_name = button("Choose folder…", self._choose_folder), OneLine(style="faint")
        self.errors, self.notices, self.run_bar = ErrorBar(), Notices(), RunBar(self)
        self.save = button("Save report…", self._save_report)
        self.run_bar.start.setText("Run")
        self.run_bar.setFixedWidth(440)
        sources, beside = QWidget(), QWidget()
        column(row(self.choose, (self._folder_name, 1)), (self.tables, 1), on=sources)
        column(self.notices, row(self.choice, None), (self.figures, 1), on=beside)
        self.views = pages({"Tables": sources, "Published beside ours": beside})
        self.views.setTabEnabled(1, False)
        self.save.setEnabled(False)
        column(
            label(self.study.citation, "heading", wrap=True),
            label(self.study.about, wrap=True),
            self.errors,
            (self.views, 1),
            row(self.run_bar, None, column(row(self.save, button("Close", self.reject)), None)),
            on=self,
            margin=14,
        )

        self._saving = Job(self, writes=True)
        self._saving.finished.connect(partial(self._say, "The report is saved."))
        self.choice.activated.connect(self._show_figures)
        self.run_bar.start_pressed.connect(self._run)
        self.run_bar.job.finished.connect(self._ran)
        self.run_bar.stopped.connect(self._keep_finished_parts)
        self.run_bar.job.running_changed.connect(self.choose.setDisabled)
        for job in (self.run_bar.job, self._saving):
            job.failed.connect(self._refuse)
        self.run_bar.job.failed.connect(self._keep_finished_parts)
        self._look_for_tables()

    def done(self, outcome: int) -> None:
        for job in self.findChildren(Job):
            job.close()
        self._keep_finished_parts()
        super().done(outcome)

    def _choose_folder(self) -> None:
        start = str(_remembered_folder() or working_folder())
        if folder := QFileDialog.getExistingDirectory(self, "The folder with the study's tables", start):
            preferences().setValue(FOLDER, folder)
            self._look_for_tables()

    def _look_for_tables(self) -> None:
        self._folder = _remembered_folder()
        places = self.study.places(self._folder)
        self._folder_name.setText(str(self._folder or "Put the files in one folder, under the names below."))
        self.tables.set_content(sources_table(self.study, places))
        at_hand = sum(place.path is not None for place in places.values())
        self.run_bar.allow(at_hand > 0, f"{at_hand} of {count(len(places), 'table')} at hand.")

    def _run(self) -> None:
        self.errors.hide()
        self._look_for_tables()
        try:
            engine = chosen_engine()
        except Refusal as refusal:
            self._refuse(str(refusal))
            return
        registry = self._workspace.session.registry
        self._so_far = []
        work = partial(run_study, self.study, self._folder, registry, engine, watch=self._so_far.append)
        self.run_bar.job.start(work)

    def _keep_finished_parts(self) -> None:
        if self._so_far:
            self._ran(self._so_far[-1])
            self._say("Stopped. The finished runs are in the window's tabs.")

    def _ran(self, found: StudyResult) -> None:
        self._so_far = []
        self.found, self._grids = found, [*published_tables(found), *replication_tables(found)]
        self._workspace.adopt(found.results, self.study.title)
        self.notices.set(found.notices)
        fill(self.choice, [grid.title for grid in self._grids])
        self._show_figures()
        self.views.setTabEnabled(1, True)
        self.views.setCurrentIndex(1)
        self.save.setEnabled(True)
        self._say(f"Finished in {found.seconds:.0f} s. The runs are in the window's tabs.")

    def _show_figures(self) -> None:
        if self._grids:
            self.figures.set_content(self._grids[self.choice.currentIndex()])

    def _save_report(self) -> None:
        if self.found and (path := ask_save_path(self, self.study.title, FORMATS)):
            self._say("Writing the report…")
            self._saving.call(write_study_report, self.found, path)

    def _refuse(self, message: str) -> None:
        self._say("")
        self.errors.set(message)

    def _say(self, text: str, *_: object) -> None:
        self.run_bar.status.setText(text)


def _remembered_folder() -> Path | None:
    name = str(preferences().value(FOLDER, ""))
    return Path(name) if name and Path(name).is_dir() else None
