"""A private copy of unsaved work, which is left behind unless the user closes the window."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from time import monotonic

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.store.container import PROJECT
from workbench.store.project import Project
from workbench.store.project_file import save_project
from workbench.system.folders import user_folder

DELAY_MILLISECONDS = 3000
REST = 20
"""After a copy is written, this many times as long passes before the next. So a huge table is copied seldom."""


class Slot:
    """One window's folder. Its lock tells the other windows that the owner lives."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.file = folder / f"unsaved.{PROJECT.ending}"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its process frees it

    @classmethod
    def new(cls) -> "Slot":
        slot = cls(_home() / token_hex(8))
        try:
            _home().mkdir(mode=0o700, parents=True, exist_ok=True)
            slot._lock.tryLock(0)
            slot._folder.mkdir(mode=0o700)
            slot.file.touch(mode=0o600)  # each copy takes over the mode of the one before
        except OSError as error:
            raise Refusal(f"The folder '{_home()}' could not be written to: {error.strerror}.") from error
        return slot

    @classmethod
    def abandoned(cls) -> "Slot | None":
        """Return the newest copy whose window is gone. No other window is offered it meanwhile."""
        slots = [cls(folder) for folder in _home().glob("*/") if folder.is_dir()]
        for slot in sorted(slots, key=lambda slot: slot.written or datetime.max, reverse=True):
            if slot._lock.tryLock(0):
                if slot.written:
                    return slot
                slot.delete()
        return None

    @property
    def written(self) -> datetime | None:
        """When the copy was made, or `None` if there is none yet."""
        with suppress(OSError):
            if (facts := self.file.stat()).st_size:
                return datetime.fromtimestamp(facts.st_mtime)
        return None

    def release(self) -> None:
        self._lock.unlock()

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()


class Autosave(QObject):
    """Keeps a copy of what `unsaved` returns, for as long as that is not `None`."""

    failed = Signal(str)

    def __init__(self, parent: QObject, unsaved: Callable[[], Project | None]) -> None:
        super().__init__(parent)
        self._unsaved = unsaved
        self._slot: Slot | None = None
        self._write_began = 0.0
        self._rest_ends = 0.0
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._job = Job(self, writes=True)
        self._job.finished.connect(self._begin_rest)
        self._job.failed.connect(self._warn_once)

    def soon(self) -> None:
        """Write a copy soon. Further changes do not put it off, or steady work would never be copied."""
        if not self._timer.isActive():
            rest_milliseconds = int(1000 * (self._rest_ends - monotonic()))
            self._timer.start(max(DELAY_MILLISECONDS, rest_milliseconds))

    def take_over(self, slot: Slot) -> None:
        """Go on in a recovered slot. Its copy stays until the work is saved, in case of another crash."""
        self.close()
        self._slot = slot

    def discard(self) -> None:
        if self._job.running:
            self.soon()
        elif self._slot:
            self._slot.delete()
            self._slot = None

    def close(self) -> None:
        self._timer.stop()
        self._job.close()
        self.discard()

    def write_now(self) -> None:
        """Return once the copy holds all the unsaved work, however lately it was done."""
        self._job.deliver()
        self._write()
        self._job.deliver()

    def _write(self) -> None:
        if self._job.running:
            self.soon()
        elif (project := self._unsaved()) is None:
            self.discard()
        else:
            self._write_began = monotonic()
            try:
                self._slot = self._slot or Slot.new()
                self._job.call(save_project, project, self._slot.file)
            except Refusal as refusal:
                self._warn_once(str(refusal))

    def _begin_rest(self) -> None:
        self._rest_ends = monotonic() + REST * (monotonic() - self._write_began)

    def _warn_once(self, message: str) -> None:
        self._begin_rest()
        if not self._has_warned:
            self._has_warned = True
            self.failed.emit(f"No copy for recovery after a crash could be kept. {message}")


def _home() -> Path:
    return user_folder() / "recovery"
