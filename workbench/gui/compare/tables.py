"""The tables of a comparison, each with its own target and edits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from workbench.analyses.profile.tables import overview
from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, edit_spec
from workbench.data.reading import tables_in
from workbench.data.schema import Role
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.gui.preferences import working_folder
from workbench.gui.session import Session
from workbench.gui.widgets.basics import (
    STRETCH,
    TABLE_FILES,
    action,
    button,
    column,
    combo,
    fill,
    label,
    row,
    tooltip,
)
from workbench.gui.widgets.entries import Entries
from workbench.system.bundled import samples
from workbench.wording import count


class Loaded(NamedTuple):
    tables: list[Dataset]
    problems: list[str]
    """Why each of the other files did not open."""


class TableList(QWidget):
    changed = Signal()
    refused = Signal(str)
    """A file did not open, or an edit failed, for this reason."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tables: list[Dataset] = []
        self._waiting: list[Source] = []
        self.list = Entries("Tables", "Add files or a folder.", self._remove)
        self.list.setWordWrap(False)
        self.list.setMinimumHeight(60)
        self.list.currentRowChanged.connect(self._show_target)
        self.target = combo("Its target")
        self.target.activated.connect(self._choose_target)
        self.edit = button(
            "Edit", self._edit_in_preprocess, "quiet", "Open it in Preprocess. Then add it here again."
        )
        self._target_row = QWidget()
        row(label("Target", "faint"), (self.target, 1), self.edit, on=self._target_row)

        self.menu = QMenu(self)
        action(self.menu, "Files…", self._ask_files)
        action(self.menu, "A folder…", self._ask_folder)
        action(self.menu, "The open table, with its edits", self._add_open_table)
        action(self.menu, "All the samples", self._add_samples, "Those whose outcome is a class.")
        self.menu.addSeparator()
        self.import_scores = self.menu.addAction("Scores from elsewhere…")
        action(self.menu, "Remove all", lambda: self.set_tables([]))
        self._heading = label("Tables", "heading")
        top = row(self._heading, STRETCH, self.list.remove, button("Add", self.menu, "quiet"), gap=0)
        column(top, self.list, self._target_row, on=self, gap=4)

        self.job = Job(self)
        self.job.finished.connect(self._loaded)
        self.job.failed.connect(self.refused)
        self._show_target()

    def add(self, sources: Sequence[Source]) -> None:
        """Read these files or folders behind the window, and list their tables."""
        # Starting the job again stops it, so what it was still reading is read anew.
        unread = self._waiting if self.job.running else []
        self._waiting = [*unread, *sources]
        self.job.start(partial(_load, self._waiting))

    def set_tables(self, tables: Sequence[Dataset]) -> None:
        selected = self.list.currentRow()
        self.tables = list(tables)
        self._heading.setText(count(len(tables), "table") if tables else "Tables")
        self.list.set_texts([_entry_text(data) for data in tables])
        for position, data in enumerate(tables):
            details = f"{Source.of(data).path}: {overview(data)}, {count(len(data.edits), 'edit')}"
            self.list.item(position).setToolTip(tooltip(details))
        self.list.setCurrentRow(min(selected, len(tables) - 1))
        self.changed.emit()

    def _loaded(self, loaded: Loaded) -> None:
        self._put(loaded.tables)
        if loaded.problems:
            self.refused.emit(" ".join(loaded.problems))

    def _put(self, tables: Sequence[Dataset]) -> None:
        """List these tables. One from the same file and sheet as a listed one takes its place."""
        by_place = {
            (Source.of(data).path, Source.of(data).options.sheet): data for data in [*self.tables, *tables]
        }
        self.set_tables(list(by_place.values()))

    def _add_open_table(self) -> None:
        if self._session.has_table:
            self._put([self._session.state.data])

    def _add_samples(self) -> None:
        self.add([Source(str(sample.path)) for sample in samples() if sample.has_classes])

    def _ask_files(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self, "Add tables", str(working_folder()), TABLE_FILES)
        self.add(list(map(Source, paths)))

    def _ask_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder of tables", str(working_folder())):
            self.add([Source(folder)])

    def _remove(self, position: int) -> None:
        self.set_tables([*self.tables[:position], *self.tables[position + 1 :]])

    def _show_target(self) -> None:
        self._target_row.setVisible(self.list.currentRow() >= 0)
        if 0 <= self.list.currentRow() < len(self.tables):
            schema = self.tables[self.list.currentRow()].schema
            fill(self.target, schema.names, schema.target.name if schema.target else None)

    def _choose_target(self) -> None:
        edit = edit_spec("role", column=self.target.currentText(), role=Role.TARGET)
        self.job.call(_edited, self.tables[self.list.currentRow()], edit)

    def _edit_in_preprocess(self) -> None:
        self._session.open_table(self.tables[self.list.currentRow()])


def _entry_text(data: Dataset) -> str:
    target = data.schema.target
    return f"{data.name} → {target.name if target else 'no target'}"


def _edited(data: Dataset, edit: str) -> Loaded:
    return Loaded([apply_edits(data, edit)], [])


def _load(sources: Sequence[Source], control: Control) -> Loaded:
    tables = []
    problems = []
    for source in sources:
        for path in tables_in(source.path):
            control.stop.check()
            try:
                tables.append(replace(source, path=str(path)).load())
            except Refusal as refusal:
                problems.append(str(refusal))
    return Loaded(tables, problems)
