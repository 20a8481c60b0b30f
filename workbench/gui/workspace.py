"""The tabs, and above them the table's name, target and positive class, which all tabs share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QProgressBar, QStackedWidget, QTabBar, QWidget

from workbench.analyses.analysis import Result
from workbench.analyses.profile.tables import overview
from workbench.data.edits import edit_spec
from workbench.data.options import ReadOptions
from workbench.data.reading import write_table
from workbench.data.schema import ROW_WEIGHT
from workbench.gui.classify.tab import ClassifyTab
from workbench.gui.cluster.tab import ClusterTab
from workbench.gui.compare.tab import CompareTab
from workbench.gui.jobs import Job
from workbench.gui.meta.tab import MetaLearnTab
from workbench.gui.preprocess.question import NO_EVENT, NO_TARGET, chosen_name, target_edits
from workbench.gui.preprocess.reading import ReadingDialog
from workbench.gui.preprocess.tab import PreprocessTab
from workbench.gui.report_dialog import ReportDialog
from workbench.gui.restoring import Restored, restore
from workbench.gui.session import Session
from workbench.gui.widgets.basics import (
    OneLine,
    action,
    ask_save_path,
    button,
    column,
    combo,
    fill,
    label,
    row,
    tooltip,
    with_properties,
)
from workbench.gui.widgets.run_tab import RunTab
from workbench.gui.widgets.runs import Run
from workbench.gui.workers import WorkersDialog
from workbench.registry import ModelSpec, Registry
from workbench.store.project import Project


class Workspace(QWidget):
    refused = Signal(str)
    changed = Signal()
    """Its `contents` may differ."""
    adopted = Signal()

    def __init__(self, registry: Registry, browse: Callable[[], None]) -> None:
        super().__init__()
        self.session = Session(self, registry)
        self.session.changed.connect(self._refresh)
        self.session.refused.connect(self._refuse)
        self.session.unreadable.connect(self._note_unreadable)
        self._unreadable = "", ReadOptions()
        self._saving = Job(self, writes=True)
        self._saving.finished.connect(self._say_saved)
        self._saving.failed.connect(self.refused)

        self.preprocess, self.classify = PreprocessTab(self.session), ClassifyTab(self.session)
        self.cluster, self.compare = ClusterTab(self.session), CompareTab(self.session)
        self.meta = MetaLearnTab(self.session)
        self.meta.shortlisted.connect(self._cross_validate)
        self._run_tabs: dict[str, RunTab] = {
            "classify": self.classify,
            "cluster": self.cluster,
            "compare": self.compare,
            "recommend": self.meta,
        }
        histories = (tab.history for tab in self._run_tabs.values())
        for changed in (
            self.session.changed,
            self.compare.tables.changed,
            *(own.changed for own in histories),
        ):
            changed.connect(self.changed)
        self._adopting = Job(self)
        self._adopting.finished.connect(self._adopt)
        self._adopting.failed.connect(self.refused)
        self.tabs = with_properties(QTabBar(expanding=False, usesScrollButtons=False), objectName="main")
        self._pages = QStackedWidget()
        pages = {
            "Preprocess": self.preprocess,
            "Classify": self.classify,
            "Cluster": self.cluster,
            "Compare": self.compare,
            "Meta-learn": self.meta,
        }
        for number, (title, page) in enumerate(pages.items()):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
            QShortcut(QKeySequence(f"Ctrl+{number + 1}"), self, partial(self.go_to, page))
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._show_what_applies)
        self.session.opened.connect(self._leave_compare)
        self.preprocess.asking.connect(partial(self.go_to, self.preprocess))

        self._name, self._size = OneLine(style="heading"), OneLine(style="faint")
        for line in (self._name, self._size):
            line.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.target, self.positive = combo("Target", 11), combo("Positive class", 9)
        self.target.setToolTip(tooltip("The outcome that the models predict."))
        self.positive.setToolTip(
            tooltip("The class that counts as the event. Sensitivity and PPV refer to it.")
        )
        self.target.activated.connect(self._choose_target)
        self.positive.activated.connect(self._choose_positive)
        self._busy = with_properties(
            QProgressBar(maximum=0, textVisible=False), maximumWidth=70, visible=False
        )
        self._jobs: list[Job] = []
        for job in (self.session.job, self._saving, self._adopting):
            self.show_busy_during(job)
        choices = (label("Target", "faint"), self.target, label("Positive class", "faint"), self.positive)
        self._table_bar = QWidget()
        row(column(self._name, self._size, gap=0), *choices, on=self._table_bar, gap=10)
        self.report_button = button("Report…", ReportDialog(self, self._runs).ask)
        top = row(
            self.tabs, None, self._busy, self._table_bar, self.report_button, button("Open…", browse), gap=10
        )
        column(top, (self._pages, 1), on=self, gap=6)

    def go_to(self, page: QWidget) -> None:
        if self.session.has_table or page is self.compare:
            self.tabs.setCurrentIndex(self._pages.indexOf(page))
            self._show_what_applies()

    @property
    def contents(self) -> tuple[object, ...]:
        """The table, Compare's tables and the runs. Any change to the work gives an unequal tuple."""
        state = [self.session.state] if self.session.has_table else []
        return (*state, *self.compare.tables.tables, *self._runs())

    @property
    def holds_work(self) -> bool:
        """Whether there are edits, steps or runs."""
        project = self._without_settings()
        tables = [*project.compared, *([] if project.data is None else [project.data])]
        return bool(project.runs or project.steps or any(data.edits for data in tables))

    def all_runs(self) -> list[tuple[str, Result]]:
        """Each with its title in the history: tab by tab, the oldest first."""
        return [(run.title, run.result) for run in self._runs()]

    def project(self) -> Project:
        settings = {name: tab.saved() for name, tab in self._run_tabs.items()}
        return replace(self._without_settings(), settings={**settings, "tab": self.tabs.currentIndex()})

    def set_project(self, restored: Restored) -> None:
        """Replace all the work."""
        settings = restored.project.settings
        self._adopting.stop()
        for tab in self._run_tabs.values():
            tab.clear()
        self.session.reset(restored.state)
        self.compare.tables.set_tables(restored.project.compared)
        for name, tab in self._run_tabs.items():
            tab.restore(settings.get(name, {}), [run for run in restored.runs if self._tab_of(run) is tab])
        shown = self._pages.widget(settings.get("tab", 0)) if restored.state else self.compare
        self.go_to(shown or self.preprocess)

    def adopt(self, results: Sequence[Result], title: str) -> None:
        """Add finished results to the histories. They are shown once their tables are profiled."""
        self._adopting.call(
            restore, Project(tuple((title, result) for result in results)), self.session.registry
        )

    def show_busy_during(self, job: Job) -> None:
        self._jobs.append(job)
        job.running_changed.connect(self._show_busy_soon)

    def _adopt(self, restored: Restored) -> None:
        if restored.state:
            self.session.restore(restored.state)
        for run in restored.runs:
            self._tab_of(run).add_run(run)
        if restored.runs:
            self.go_to(self._tab_of(restored.runs[0]))
            self.adopted.emit()

    def _runs(self) -> list[Run]:
        return [run for tab in self._run_tabs.values() for run in reversed(tab.history.runs)]

    def _tab_of(self, run: Run) -> RunTab:
        return self._run_tabs.get(run.result.analysis.kind, self.compare)  # which also shows imported scores

    def _without_settings(self) -> Project:
        data, steps = (
            (self.session.state.data, self.session.state.steps) if self.session.has_table else (None, ())
        )
        return Project(tuple(self.all_runs()), data, steps, tuple(self.compare.tables.tables))

    def _cross_validate(self, specs: list[str]) -> None:
        self.classify.options.clear()
        self.classify.picker.set_models(list(map(ModelSpec.parse, specs)))
        self.go_to(self.classify)
        self.classify.run_bar.start.click()

    def _leave_compare(self) -> None:
        if self._pages.currentWidget() is self.compare:
            self.go_to(self.preprocess)

    def _show_what_applies(self) -> None:
        """Compare has tables of its own. The other tabs need the open one."""
        self._table_bar.setVisible(self._pages.currentWidget() is not self.compare)
        for number in range(self.tabs.count()):
            self.tabs.setTabEnabled(
                number, self.session.has_table or self._pages.widget(number) is self.compare
            )

    def add_actions(self, file_menu: QMenu, before: QAction, edit_menu: QMenu) -> None:
        self._save = action(file_menu, "Save table as…", self.save_table)
        file_menu.insertAction(before, self._save)
        file_menu.insertAction(before, action(file_menu, "Report…", self.report_button.click))
        file_menu.insertSeparator(before)
        self._undo, self._redo = (
            action(edit_menu, "Undo", self._undo_last),
            action(edit_menu, "Redo", self.session.redo),
        )
        edit_menu.addSeparator()
        action(edit_menu, "Workers…", lambda: WorkersDialog(self).open())
        self._undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self._redo.setShortcuts(QKeySequence.StandardKey.Redo)
        self.changed.connect(self._allow_undo)
        self.tabs.currentChanged.connect(self._allow_undo)
        self._refresh()

    def _tab_with_removal(self) -> RunTab | None:
        """Returns the tab in view, if a run was removed from it since the last edit."""
        page = self._pages.currentWidget()
        return page if isinstance(page, RunTab) and page.removal_is_next_to_undo else None

    def _allow_undo(self) -> None:
        self._undo.setEnabled(self.session.can_undo or self._tab_with_removal() is not None)

    def _undo_last(self) -> None:
        if tab := self._tab_with_removal():
            tab.history.put_back()
        else:
            self.session.undo()

    def save_table(self) -> None:
        data = self.session.state.data
        kinds = {"csv": "Comma-separated values", "arff": "Weka's ARFF", "tsv": "Tab-separated values"}
        if path := ask_save_path(self, f"{data.name} edited", kinds):
            self._saving.call(write_table, data, path)

    def retry_reading(self) -> None:
        ReadingDialog(self, self.session, *self._unreadable).open()

    def _refresh(self) -> None:
        self._save.setEnabled(self.session.has_table)
        self._allow_undo()
        self._redo.setEnabled(self.session.can_redo)
        if not self.session.has_table:
            return
        data = self.session.state.data
        target = data.schema.target
        self._show_what_applies()
        self._name.setText(data.name)
        self._size.setText(overview(data))
        names = [name for name in data.schema.names if name != ROW_WEIGHT]
        fill(self.target, [*names, NO_TARGET], target.name if target else NO_TARGET)
        unset = [NO_EVENT] if data.positive is None else []
        fill(self.positive, [*data.class_counts, *unset], data.positive or NO_EVENT)
        self.positive.setEnabled(target is not None)

    def _choose_target(self) -> None:
        self.session.edit(*target_edits(self.session.state.data, chosen_name(self.target)))

    def _choose_positive(self) -> None:
        data, chosen = self.session.state.data, self.positive.currentText()
        if chosen in data.class_counts and chosen != data.positive:
            self.session.edit(edit_spec("positive", label=chosen))

    def _refuse(self, message: str) -> None:
        self._refresh()  # a box goes back to the choice in force
        if not QApplication.activeModalWidget():  # a dialog shows the reason itself
            self.refused.emit(message)

    def _say_saved(self) -> None:
        self._size.setText("Saved.")
        QTimer.singleShot(2500, self, self._refresh)

    def _note_unreadable(self, path: str, options: ReadOptions) -> None:
        self._unreadable = path, options

    def _show_busy_soon(self, running: bool) -> None:
        QTimer.singleShot(200 if running else 0, self, self._show_busy)

    def _show_busy(self) -> None:
        self._busy.setVisible(any(job.running for job in self._jobs))
