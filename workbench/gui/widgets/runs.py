"""Starting and stopping a run, and going back to earlier ones."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from workbench.gui.jobs import Job
from workbench.gui.session import State
from workbench.gui.widgets.basics import OneLine, button, column, combo, fill, row


class RunBar(QWidget):
    start_pressed = Signal()

    def __init__(self, tab: QWidget) -> None:
        super().__init__()
        self.job = Job(self)
        self.start = button("Start", self.start_pressed.emit, "primary", "Ctrl+Enter")
        self.stop = button("Stop", self._stop, tip="Esc")
        self.status, self._bar = OneLine(style="faint"), QProgressBar(textVisible=False)
        self._allowed = False
        column(row((self.start, 2), (self.stop, 1)), self._bar, self.status, on=self, gap=4)
        self.job.running_changed.connect(self._update)
        self.job.progressed.connect(self._progress)
        for key, target in (("Ctrl+Return", self.start), ("Ctrl+Enter", self.start), ("Esc", self.stop)):
            QShortcut(QKeySequence(key), tab, target.click, context=Qt.ShortcutContext.WindowShortcut)
        self._update()

    def allow(self, allowed: bool, status: str) -> None:
        self._allowed = allowed
        self.start.setEnabled(allowed and not self.job.running)
        if not self.job.running:
            self.status.setText(status)

    def _update(self) -> None:
        self.start.setEnabled(self._allowed and not self.job.running)
        self.stop.setEnabled(self.job.running)
        self._bar.setRange(0, 0 if self.job.running else 1)
        self._bar.setValue(0)
        self.status.setText("Preparing…" if self.job.running else "")

    def _progress(self, done: int, total: int, stage: str) -> None:
        self._bar.setRange(0, total if done else 0)
        self._bar.setValue(done)
        self.status.setText(stage or f"{done:,} of {total:,} parts done")

    def _stop(self) -> None:
        self.job.stop()
        self.status.setText("Stopped.")


@dataclass(eq=False)
class Run:
    result: Any
    state: State | None
    """The table and steps that it ran on."""
    title: str = ""


class History(QWidget):
    chosen = Signal()
    reapplied = Signal()
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.count = 0
        """Of all the runs so far, also those that were removed."""
        self.box = combo("Runs", 20)
        self.box.currentIndexChanged.connect(self.chosen)
        self.reapply = button(
            "Use its settings",
            self.reapplied.emit,
            "quiet",
            "Bring back this run's table, steps and settings.",
        )
        copy = button("Copy command", self._copy, "quiet", "Copy the command that repeats this run.")
        row((self.box, 1), self.reapply, copy, button("Remove", self._remove, "quiet"), on=self, gap=2)

    @property
    def current(self) -> Run | None:
        return self.runs[self.box.currentIndex()] if self.runs else None

    def add(self, run: Run, title: str) -> None:
        self.count += 1
        run.title = f"Run {self.count} · {datetime.now():%H:%M} · {title}"
        self.set_runs([run, *self.runs])

    def set_runs(self, runs: list[Run], shown: int = 0) -> None:
        """The newest comes first."""
        self.runs = runs
        fill(self.box, [run.title for run in runs])
        with QSignalBlocker(self.box):
            self.box.setCurrentIndex(min(max(shown, 0), len(runs) - 1))
        self.chosen.emit()
        self.changed.emit()

    def _copy(self) -> None:
        if self.current:
            QApplication.clipboard().setText(self.current.result.analysis.command())

    def _remove(self) -> None:
        self.set_runs([run for run in self.runs if run is not self.current], self.box.currentIndex())
