"""Choosing what goes into a report, and writing it behind the window."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from workbench.analyses.compare.result import DEFAULT_METRIC, ImportedScores
from workbench.analyses.results import Result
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
    having,
    label,
    row,
)
from workbench.gui.widgets.checklist import CHECKED, Checklist
from workbench.outcomes.classes.metrics import METRICS

HELP = "The data, methods and results of the ticked runs, in one file."
NO_RUNS = "There is nothing to report yet. Start a run in any tab, and come back."


class ReportDialog(QDialog):
    """It outlives being closed, so that it can still say how the writing ended."""

    def __init__(self, parent: QWidget, all_runs: Callable[[], Sequence[tuple[str, Result]]]) -> None:
        super().__init__(parent)
        having(self, windowTitle="Report", minimumWidth=580)
        self._all_runs, self._results = all_runs, list[Result]()
        self.path = self.saved = Path()
        self.job = Job(self, writes=True)
        self.runs, self.score, self.format = Checklist("Runs"), combo("Score", 16), combo("Format")
        self.title = having(QLineEdit(placeholderText="Title"), accessibleName="Title")
        self.rows, self.lower_wins = (
            QCheckBox("Include patients' rows"),
            QCheckBox("Lower imported scores are better"),
        )
        self._where, self.status = OneLine(), label(wrap=True)
        self.save, self.view = button("Save", self._save, "primary"), button("Open it", self._view)
        self.save.setDefault(True)
        fill(self.score, [metric.title for metric in METRICS.values()], METRICS[DEFAULT_METRIC].title)
        fill(self.format, FORMATS.values())
        column(
            label(HELP, "faint", wrap=True),
            self.title,
            (self.runs, 1),
            row(label("Compare models on"), self.score, self.lower_wins, STRETCH),
            self.rows,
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
            runs = self._all_runs()
            titles, self._results = [title for title, _ in runs], [result for _, result in runs]
            self.runs.set_items(titles, titles)
            self.rows.setChecked(False)
            self.lower_wins.setVisible(any(isinstance(own, ImportedScores) for own in self._results))
            self.view.hide()
            self.status.setText("" if runs else NO_RUNS)
            self._propose(self.path if self.path.name else working_folder() / "report")
            self._update()
        self.open()

    def _ticked(self) -> list[Result]:
        pairs = zip(self._results, self.runs.entries(), strict=True)
        return [result for result, item in pairs if item.checkState() == CHECKED]

    def _update(self) -> None:
        self.save.setEnabled(bool(self._ticked()) and not self.job.running)

    def _propose(self, like: Path) -> None:
        """A name that is free: a file is replaced only when the file dialog has asked."""
        stem, ending = re.sub(r" \(\d+\)$", "", like.stem), list(FORMATS)[self.format.currentIndex()]
        paths = (like.with_name(f"{stem}{f' ({n})' * (n > 1)}.{ending}") for n in count(1))
        self._aim(next(path for path in paths if not path.exists()))

    def _aim(self, path: Path) -> None:
        self.path = path
        self._where.setText(f"{path.name} in {path.parent}")
        self.format.setCurrentText(FORMATS.get(path.suffix.lower().removeprefix("."), ""))

    def _browse(self) -> None:
        ending = list(FORMATS)[self.format.currentIndex()]
        if path := ask_save_path(self, "report", {ending: FORMATS[ending]} | FORMATS):
            self._aim(path)

    def _save(self) -> None:
        metric, higher = list(METRICS)[self.score.currentIndex()], not self.lower_wins.isChecked()
        write = partial(write_report, metric=metric, higher_is_better=higher)
        self.saved = self.path
        self.view.hide()
        self.status.setText("Writing the report…")
        self.job.call(write, self._ticked(), self.path, self.title.text(), self.rows.isChecked())

    def _succeed(self) -> None:
        self._say(f"Saved as {self.saved.name}.")
        self.view.show()
        self._propose(self.path)

    def _say(self, message: str) -> None:
        self.status.setText(message)
        self.show()

    def _view(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.saved))
