"""A sign that work is going on behind the window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from workbench.gui.jobs import Job
from workbench.gui.widgets.basics import with_properties

PATIENCE_MILLISECONDS = 200
"""Work that ends sooner shows nothing, so that the bar does not flicker."""


class BusyBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(maximum=0, textVisible=False)
        with_properties(self, maximumWidth=70, visible=False)
        self._jobs: list[Job] = []

    def show_during(self, job: Job) -> None:
        self._jobs.append(job)
        job.running_changed.connect(self._refresh_soon)

    def _refresh_soon(self, is_running: bool) -> None:
        QTimer.singleShot(PATIENCE_MILLISECONDS if is_running else 0, self, self._refresh)

    def _refresh(self) -> None:
        self.setVisible(any(job.running for job in self._jobs))
