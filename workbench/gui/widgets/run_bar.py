"""Starting and stopping a run."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import OneLine, button, column, row


class RunBar(QWidget):
    start_pressed = Signal()
    stopped = Signal()

    def __init__(self, tab: QWidget) -> None:
        super().__init__()
        self.job = Job(self)
        self.start = button("Start", self.start_pressed.emit, "primary", "Ctrl+Enter")
        self.stop = button("Stop", self._stop, tip="Esc")
        self.status = OneLine(style="faint")
        self._bar = QProgressBar(textVisible=False)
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
        self._bar.setRange(0, 0 if self.job.running else 1)  # a bar without a range moves to and fro
        self._bar.setValue(0)
        self.status.setText("Preparing…" if self.job.running else "")

    def _progress(self, done: int, total: int, stage: str) -> None:
        self._bar.setRange(0, total if done else 0)
        self._bar.setValue(done)
        self.status.setText(stage or f"{done:,} of {total:,} parts done")

    def _stop(self) -> None:
        self.job.stop()
        self.status.setText("Stopped.")
        self.stopped.emit()
