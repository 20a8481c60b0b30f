"""A tab's finished runs, and going back to earlier ones."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench.display.choices import Choices
from workbench.gui.session import State
from workbench.gui.widgets.basics import button, combo, fill, row


@dataclass(eq=False)
class Run:
    result: Any
    state: State | None
    """The table and steps that it ran on."""
    title: str = ""
    choices: Choices = field(default_factory=Choices)
    """The further views that the user has opened, which a report then has too."""


class History(QWidget):
    """The runs of one tab. Those that were removed can be put back, the last first."""

    chosen = Signal()
    reapplied = Signal()
    changed = Signal()
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.count = 0
        """The number of all the runs so far, including those that were removed."""
        self._removed: list[tuple[Run, int]] = []
        """Each removed run, with the number of runs that were older than it."""
        self.box = combo("Runs", 20)
        self.box.currentIndexChanged.connect(self.chosen)
        self.chosen.connect(self._show_what_applies)
        self.reapply = button(
            "Use its settings",
            self.reapplied.emit,
            "quiet",
            "Bring back this run's table, steps and settings.",
        )
        self.copy = button("Copy command", self._copy, "quiet", "Copy the command that repeats this run.")
        self.remove = button("Remove", self._remove, "quiet")
        self.undo = button("Undo remove", self.put_back, "quiet", "Put back the run that was removed last.")
        row((self.box, 1), self.undo, self.reapply, self.copy, self.remove, on=self, gap=2)
        self._show_what_applies()

    @property
    def current(self) -> Run | None:
        position = self.box.currentIndex()
        return self.runs[position] if 0 <= position < len(self.runs) else None

    @property
    def can_put_back(self) -> bool:
        return bool(self._removed)

    def add(self, run: Run, title: str) -> None:
        self.count += 1
        run.title = f"Run {self.count} · {datetime.now():%H:%M} · {title}"
        self.set_runs([run, *self.runs])

    def set_runs(self, runs: list[Run], shown: int = 0) -> None:
        """List these runs, the newest first, and choose the one in position `shown`."""
        self.runs = runs
        fill(self.box, [run.title for run in runs])
        with QSignalBlocker(self.box):
            self.box.setCurrentIndex(min(max(shown, 0), len(runs) - 1))
        self.chosen.emit()
        self.changed.emit()

    def clear(self) -> None:
        self._removed.clear()
        self.set_runs([])

    def step_aside(self, caption: str) -> None:
        """Choose no run, while something else is in view. The box says what that is."""
        with QSignalBlocker(self.box):
            self.box.setCurrentIndex(-1)
        self._show_what_applies(caption)

    def put_back(self) -> None:
        if self._removed:
            run, older = self._removed.pop()
            position = len(self.runs) - older
            self.set_runs([*self.runs[:position], run, *self.runs[position:]], position)

    def _show_what_applies(self, caption: str = "No runs") -> None:
        self.box.setPlaceholderText(caption)
        self.undo.setVisible(self.can_put_back)
        for needs_a_run in (self.reapply, self.copy, self.remove):
            needs_a_run.setEnabled(self.current is not None)

    def _copy(self) -> None:
        if self.current:
            QApplication.clipboard().setText(self.current.result.analysis.command())

    def _remove(self) -> None:
        if removed := self.current:
            position = self.box.currentIndex()
            self._removed.append((removed, len(self.runs) - position - 1))
            self.removed.emit()
            self.set_runs([run for run in self.runs if run is not removed], position)
