"""Choosing what goes into a report, and writing it behind the window."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from workbench.display.choices import EVERY_VIEW
from workbench.document import FORMATS, write_report
from workbench.gui.jobs import Job
from workbench.gui.preferences import working_folder
from workbench.gui.widgets.basics import (
    STRETCH,
    OneLine,
    ask_save_path,
    button,
    column,
    combo,
    fill,
    label,
    row,
    with_properties,
)
from workbench.gui.widgets.checklist import CHECKED, Checklist
from workbench.gui.widgets.runs import Run

HELP = (
    "The data, methods and results of all that is ticked, in one file. Importance, subgroups and other further "
    "views are in it if you have opened them, and models are compared on the score that you chose there."
)
NO_RUNS = "There are no runs yet. Start a run in any tab, and come back."
ONLY_THE_TABLE = "Or tick the open table, to have it described."


class ReportDialog(QDialog):
    """It outlives being closed, so that it can still say how the writing ended."""

    def __init__(
        self, parent: QWidget, all_runs: Callable[[], Sequence[Run]], open_table: Callable[[], Run | None]
    ) -> None:
        super().__init__(parent)
        with_properties(self, windowTitle="Report", minimumWidth=580)
        self._all_runs = all_runs
        self._open_table = open_table
        self._listed: Sequence[Run] = ()
        self.path = Path()
        """Where the next report goes."""
        self.saved = Path()
        """Where the last one went."""
        self.job = Job(self, writes=True)
        self.title = with_properties(QLineEdit(placeholderText="Title"), accessibleName="Title")
        self.runs = Checklist("Runs")
        self.every_view = QCheckBox("Include every view, which may take long")
        self.rows = QCheckBox("Include patients' rows")
        self.format = combo("Format")
        fill(self.format, FORMATS.values())
        self._where = OneLine()
        self.status = label(wrap=True)
        self.view = button("Open it", self._view)
        self.save = button("Save", self._save, "primary")
        self.save.setDefault(True)
        contents = column(self.title, (self.runs, 1), self.every_view, self.rows, gap=10)
        column(
            label(HELP, "faint", wrap=True),
            (contents, 1),
            row(self.format, (self._where, 1), button("Change…", self._browse)),
            self.status,
            row(self.view, STRETCH, button("Close", self.reject), self.save),
            on=self,
            margin=16,
            gap=10,
        )
        self.format.activated.connect(lambda: self._propose(self.path))
        self.runs.changed.connect(self._update)
        self.job.running_changed.connect(self._update)
        self.job.finished.connect(self._succeed)
        self.job.failed.connect(self._say)

    def ask(self) -> None:
        if not self.job.running:
            self._list_runs()
            self.rows.setChecked(False)
            self.view.hide()
            self._propose(self.path if self.path.name else working_folder() / "report")
            self._update()
        self.open()

    def _list_runs(self) -> None:
        """List the runs, all ticked, and after them the open table."""
        runs = self._all_runs()
        table = self._open_table()
        self._listed = [*runs, table] if table else runs
        self.runs.set_items([run.title for run in self._listed], ticked=[run.title for run in runs])
        if runs:
            self.status.setText("")
        else:
            self.status.setText(f"{NO_RUNS} {ONLY_THE_TABLE}" if table else NO_RUNS)

    def _ticked(self) -> list[Run]:
        pairs = zip(self._listed, self.runs.entries(), strict=True)
        return [run for run, item in pairs if item.checkState() == CHECKED]

    def _update(self) -> None:
        self.save.setEnabled(bool(self._ticked()) and not self.job.running)

    def _propose(self, like: Path) -> None:
        """Aim at a free name like this one. A file is replaced only when the file dialog has asked."""
        stem = re.sub(r" \(\d+\)$", "", like.stem)
        path = like.with_name(f"{stem}.{self._ending}")
        number = 1
        while path.exists():
            number += 1
            path = like.with_name(f"{stem} ({number}).{self._ending}")
        self._aim(path)

    @property
    def _ending(self) -> str:
        return list(FORMATS)[self.format.currentIndex()]

    def _aim(self, path: Path) -> None:
        self.path = path
        self._where.setText(f"{path.name} in {path.parent}")
        self.format.setCurrentText(FORMATS.get(path.suffix.lower().removeprefix("."), ""))

    def _browse(self) -> None:
        chosen_first = {self._ending: FORMATS[self._ending]} | FORMATS
        if path := ask_save_path(self, "report", chosen_first):
            self._aim(path)

    def _save(self) -> None:
        runs = self._ticked()
        write = partial(
            write_report,
            [run.result for run in runs],
            self.path,
            title=self.title.text(),
            rows=self.rows.isChecked(),
            show=[EVERY_VIEW] if self.every_view.isChecked() else [],
            choices=[run.choices for run in runs],
        )
        self.saved = self.path
        self.view.hide()
        self.status.setText("Writing the report…")
        self.job.call(write)

    def _succeed(self) -> None:
        self._say(f"Saved as {self.saved.name}.")
        self.view.show()
        self._propose(self.path)

    def _say(self, message: str) -> None:
        self.status.setText(message)
        self.show()

    def _view(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.saved))
