"""Work behind the window."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.engine import Control, StopFlag
from workbench.errors import Refusal, Stopped, unexpected

POLL_MILLISECONDS = 10


class Job(QObject):
    """Runs one piece of work at a time on a daemon thread. Starting another abandons the one before.

    The worker only fills in a mailbox, which a timer here reads. So it never touches Qt, and what an
    abandoned worker leaves is never shown. `work` must hold plain data only, and no widget.
    """

    finished = Signal(object)
    failed = Signal(str)
    progressed = Signal(int, int, str)
    running_changed = Signal(bool)

    def __init__(self, parent: QObject, writes: bool = False) -> None:
        """Work that `writes` files is finished before the window closes."""
        super().__init__(parent)
        self._writes = writes
        self._writers: list[threading.Thread] = []
        self._mailbox: _Mailbox | None = None
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return self._mailbox is not None

    def start(self, work: Callable[[Control], Any]) -> None:
        mailbox = _Mailbox()
        self._switch(mailbox)
        thread = threading.Thread(target=mailbox.fill, args=[work], name="workbench-job", daemon=True)
        thread.start()
        if self._writes:
            self._writers = [*filter(threading.Thread.is_alive, self._writers), thread]

    def call(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Start work that has no use for progress or Stop."""
        self.start(partial(without_control, function, arguments))

    def stop(self) -> None:
        self._switch(None)

    def close(self) -> None:
        """Stop, once any work that writes files has ended."""
        self._wait_for_writers()
        self.stop()

    def deliver(self) -> None:
        """Signal now what would be signalled in a moment. Work that writes files is waited for."""
        self._wait_for_writers()
        self._poll()

    def _wait_for_writers(self) -> None:
        for thread in self._writers:
            thread.join()

    def _switch(self, mailbox: "_Mailbox | None") -> None:
        """Abandon the running work, and read this mailbox from now on."""
        was_running = self.running
        if self._mailbox:
            self._mailbox.stop.set()
        self._mailbox = mailbox
        if mailbox:
            self._timer.start()
        else:
            self._timer.stop()
        if self.running != was_running:
            self.running_changed.emit(self.running)

    def _poll(self) -> None:
        mailbox = self._mailbox
        if mailbox is None:
            return
        if mailbox.is_done:
            self._switch(None)
            if mailbox.error is None:
                self.finished.emit(mailbox.value)
            else:
                self.failed.emit(mailbox.error)
        elif progress := mailbox.progress:
            mailbox.progress = None
            self.progressed.emit(*progress)


class _Mailbox:
    """What a worker leaves for the GUI thread to read."""

    def __init__(self) -> None:
        self.stop = StopFlag()
        self.progress: tuple[int, int, str] | None = None
        self.value: Any = None
        self.error: str | None = None
        self.is_done = False
        """It is set last, so that whoever sees it finds the value or the error."""

    def fill(self, work: Callable[[Control], Any]) -> None:
        try:
            self.value = work(Control(self.stop, self._report))
        except Stopped:
            self.error = "Stopped."
        except BaseException as error:
            self.error = message_for(error)
        self.is_done = True

    def _report(self, done: int, total: int, stage: str) -> None:
        self.progress = done, total, stage


def message_for(error: BaseException) -> str:
    """Return a refusal's own words. Any other error is a fault of ours, so its traceback goes to the log."""
    if isinstance(error, Refusal):
        return str(error)
    return f"{unexpected(error)} Your work is safe; Help › Log has the details."


def without_control(function: Callable[..., Any], arguments: tuple[Any, ...], control: Control) -> Any:
    return function(*arguments)
