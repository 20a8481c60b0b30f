"""The five tabs, with the bar above them, and all the work that they hold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QTabBar, QWidget

from workbench.analyses.analysis import Result
from workbench.data.options import ReadOptions
from workbench.data.reading import write_table
from workbench.gui.classify.tab import ClassifyTab
from workbench.gui.cluster.tab import ClusterTab
from workbench.gui.compare.tab import CompareTab
from workbench.gui.jobs import Job
from workbench.gui.meta.tab import MetaLearnTab
from workbench.gui.preprocess.reading import ReadingDialog
from workbench.gui.preprocess.tab import PreprocessTab
from workbench.gui.report_dialog import ReportDialog
from workbench.gui.restoring import Restored, restore
from workbench.gui.session import Session
from workbench.gui.table_bar import TableBar
from workbench.gui.widgets.basics import (
    STRETCH,
    action,
    ask_save_path,
    button,
    column,
    row,
    with_properties,
)
from workbench.gui.widgets.busy import BusyBar
from workbench.gui.widgets.run_tab import RunTab
from workbench.gui.widgets.runs import Run
from workbench.gui.workers import WorkersDialog
from workbench.registry import ModelSpec, Registry
from workbench.store.project import Project

TABLE_FORMATS = {"csv": "Comma-separated values", "arff": "Weka's ARFF", "tsv": "Tab-separated values"}


class Workspace(QWidget):
    refused = Signal(str)
    changed = Signal()
    """Its `contents` may differ."""
    adopted = Signal()
    """The results that were handed to `adopt` are in view."""

    def __init__(self, registry: Registry, browse: Callable[[], None]) -> None:
        super().__init__()
        self.session = Session(self, registry)
        self.session.changed.connect(self._refresh)
        self.session.refused.connect(self._refuse)
        self.session.unreadable.connect(self._note_unreadable)
        self.session.opened.connect(self._leave_compare)
        self._unreadable = "", ReadOptions()
        """The path and the options of the last file that could not be read."""

        self.preprocess = PreprocessTab(self.session)
        self.classify = ClassifyTab(self.session)
        self.cluster = ClusterTab(self.session)
        self.compare = CompareTab(self.session)
        self.meta = MetaLearnTab(self.session)
        self._run_tabs: dict[str, RunTab] = {
            "classify": self.classify,
            "cluster": self.cluster,
            "compare": self.compare,
            "recommend": self.meta,
        }
        """Each stands under the kind of the analysis that it runs."""
        self.preprocess.asking.connect(partial(self.go_to, self.preprocess))
        self.meta.shortlisted.connect(self._cross_validate)
        self.session.changed.connect(self.changed)
        self.compare.tables.changed.connect(self.changed)
        for tab in self._run_tabs.values():
            tab.history.changed.connect(self.changed)

        self.tabs = with_properties(QTabBar(expanding=False, usesScrollButtons=False), objectName="main")
        self._pages = QStackedWidget()
        self._add_pages()
        self._table_bar = TableBar(self.session)
        self.target = self._table_bar.boxes.target
        self.kind = self._table_bar.boxes.kind
        self.positive = self._table_bar.boxes.positive

        self._saving = Job(self, writes=True)
        self._saving.finished.connect(self._table_bar.say_saved)
        self._saving.failed.connect(self.refused)
        self._adopting = Job(self)
        self._adopting.finished.connect(self._show_adopted)
        self._adopting.failed.connect(self.refused)
        self.busy = BusyBar()
        for job in (self.session.job, self._saving, self._adopting):
            self.busy.show_during(job)

        self.report_button = button(
            "Report…", ReportDialog(self, self._runs, self.preprocess.description).ask
        )
        open_button = button("Open…", browse)
        top = row(self.tabs, STRETCH, self.busy, self._table_bar, self.report_button, open_button, gap=10)
        column(top, (self._pages, 1), on=self, gap=6)

    def _add_pages(self) -> None:
        pages = {
            "Preprocess": self.preprocess,
            "Classify": self.classify,
            "Cluster": self.cluster,
            "Compare": self.compare,
            "Meta-learn": self.meta,
        }
        for number, (title, page) in enumerate(pages.items(), 1):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.go_to, page))
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._show_what_applies)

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
        tables = [data for data in (project.data, *project.compared) if data is not None]
        return bool(project.runs or project.steps or any(data.edits for data in tables))

    def all_runs(self) -> list[tuple[str, Result]]:
        """Return each result behind its title in the history: tab by tab, the oldest first."""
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
        project = Project(tuple((title, result) for result in results))
        self._adopting.call(restore, project, self.session.registry)

    def _show_adopted(self, restored: Restored) -> None:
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
        project = Project(tuple(self.all_runs()), compared=tuple(self.compare.tables.tables))
        if not self.session.has_table:
            return project
        return replace(project, data=self.session.state.data, steps=self.session.state.steps)

    def _cross_validate(self, specs: list[str]) -> None:
        self.classify.options.clear()
        self.classify.picker.set_models(list(map(ModelSpec.parse, specs)))
        self.go_to(self.classify)
        self.classify.run_bar.start.click()

    def _leave_compare(self) -> None:
        if self._pages.currentWidget() is self.compare:
            self.go_to(self.preprocess)

    def _show_what_applies(self) -> None:
        """Offer what can be used now. Compare has tables of its own, and the other tabs need the open one."""
        self._table_bar.setVisible(self._pages.currentWidget() is not self.compare)
        for position in range(self.tabs.count()):
            is_usable = self.session.has_table or self._pages.widget(position) is self.compare
            self.tabs.setTabEnabled(position, is_usable)

    def add_actions(self, file_menu: QMenu, before: QAction, edit_menu: QMenu) -> None:
        self._save = action(file_menu, "Save table as…", self.save_table)
        file_menu.insertAction(before, self._save)
        file_menu.insertAction(before, action(file_menu, "Report…", self.report_button.click))
        file_menu.insertSeparator(before)
        self._undo = action(edit_menu, "Undo", self._undo_last)
        self._redo = action(edit_menu, "Redo", self.session.redo)
        edit_menu.addSeparator()
        action(edit_menu, "Workers…", lambda: WorkersDialog(self).open())
        self._undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self._redo.setShortcuts(QKeySequence.StandardKey.Redo)
        self.changed.connect(self._allow_undo)
        self.tabs.currentChanged.connect(self._allow_undo)
        self._refresh()

    def _tab_with_removal(self) -> RunTab | None:
        """Return the tab in view, if a run was removed from it since the last edit."""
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
        if path := ask_save_path(self, f"{data.name} edited", TABLE_FORMATS):
            self._saving.call(write_table, data, path)

    def retry_reading(self) -> None:
        ReadingDialog(self, self.session, *self._unreadable).open()

    def _refresh(self) -> None:
        self._save.setEnabled(self.session.has_table)
        self._allow_undo()
        self._redo.setEnabled(self.session.can_redo)
        if self.session.has_table:
            self._show_what_applies()

    def _refuse(self, message: str) -> None:
        self._refresh()
        if not QApplication.activeModalWidget():  # a dialog shows the reason itself
            self.refused.emit(message)

    def _note_unreadable(self, path: str, options: ReadOptions) -> None:
        self._unreadable = path, options
