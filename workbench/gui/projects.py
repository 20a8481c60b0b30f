"""The window's project: saving it, opening another, and never losing work unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QMessageBox, QWidget

from workbench.gui.jobs import Job
from workbench.gui.recovery import Autosave, Slot
from workbench.gui.restoring import Restored, restore_file
from workbench.gui.widgets.basics import action, ask_save_path, button, column, having, label, row
from workbench.gui.widgets.notices import Notices
from workbench.gui.workspace import Workspace
from workbench.store.container import PROJECT
from workbench.store.project import Project
from workbench.store.project_file import save_project

Answer = QMessageBox.StandardButton


class Projects(QWidget):
    """It shows the offer to recover, and what the user should know of a project."""

    changed = Signal()
    opened = Signal()
    used = Signal(str)
    """A file that was opened or saved."""
    refused = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.path: Path | None = None
        self._is_recovered = False
        self._saved = self._agreed = workspace.contents
        """The contents that are in the file, and those that the user agreed to lose."""
        self._when_saved: Callable[[], None] = lambda: None
        self._when_opened: Callable[[], None] = lambda: None
        self._next: Callable[[], object] | None = None
        """What waits for the saving to end."""
        self._actions: list[QAction] = []

        self._saving, self._opening = Job(self, writes=True), Job(self)
        self._saving.finished.connect(self._finish_saving)
        self._opening.finished.connect(self._finish_opening)
        for job in (self._saving, self._opening):
            job.failed.connect(self._fail)
            workspace.show_busy_during(job)
        self._autosave = Autosave(self, self._unsaved_project)
        self._autosave.failed.connect(self.refused)
        workspace.changed.connect(self._refresh)

        self.notices, self._story = Notices(button("Dismiss", self._dismiss, "quiet")), label(wrap=True)
        self.recover = button("Recover", self._recover, "primary")
        self.forget = button("Delete it", self._forget, "quiet")
        self.offer = having(QFrame(), objectName="notice")
        row((self._story, 1), self.recover, self.forget, on=self.offer).setContentsMargins(10, 5, 4, 5)
        column(self.offer, self.notices, on=self, gap=4)
        self._offer_recovery()

    @property
    def unsaved(self) -> bool:
        """A table that was merely opened is no work, unless it changes a project."""
        is_work = self.path or self._is_recovered or self._workspace.holds_work
        return bool(is_work) and self._workspace.contents != self._saved

    def add_actions(self, menu: QMenu, before: QAction) -> None:
        self._actions = [
            action(menu, "Save project", self.save),
            action(menu, "Save project as…", self.save_as),
        ]
        for entry, key in zip(self._actions, ("Ctrl+S", "Ctrl+Shift+S"), strict=True):
            entry.setShortcut(key)
        menu.insertActions(before, self._actions)
        self._refresh()

    def save(self) -> None:
        self._save_to(self.path or self._ask_path())

    def save_as(self) -> None:
        self._save_to(self._ask_path())

    def open(self, path: str) -> None:
        if self.may_discard(partial(self.open, path)):
            self._load(path, partial(self._belong_to, Path(path).absolute()))

    def may_discard(self, retry: Callable[[], object]) -> bool:
        """Whether the work may go now. If it is being saved first, `retry` is called once it is."""
        if not self._saving.running:
            answer = ask_to_save(self) if self.unsaved else Answer.Discard
            if answer != Answer.Save:
                return answer == Answer.Discard
            self.save()
        self._next = retry if self._saving.running else None
        return False

    def end(self) -> None:
        """A clean exit. A copy that was offered and not answered is offered again."""
        self._autosave.close()
        if self._abandoned:
            self._abandoned.release()

    def _unsaved_project(self) -> Project | None:
        return self._workspace.project() if self.unsaved else None

    def _ask_path(self) -> Path | None:
        session = self._workspace.session
        name = self.path.stem if self.path else session.state.data.name if session.has_table else "Comparison"
        return ask_save_path(self, name, {PROJECT.ending: "Workbench project"})

    def _save_to(self, path: Path | None) -> None:
        if path and self._saving.running:  # or the older of two could be the last to land
            self._next = partial(self._save_to, path)
        elif path:
            self._when_saved = partial(self._belong_to, path, self._workspace.contents)
            self._saving.call(save_project, self._workspace.project(), path)

    def _finish_saving(self, notices: list[str]) -> None:
        self.notices.set(notices)
        self._when_saved()
        waiting, self._next = self._next, None
        if waiting:
            waiting()

    def _load(self, path: str, then: Callable[[], None]) -> None:
        self._when_opened, self._agreed = then, self._workspace.contents
        self._opening.call(restore_file, path, self._workspace.session.registry)

    def _finish_opening(self, restored: Restored) -> None:
        worked_meanwhile = self._workspace.contents != self._agreed
        if worked_meanwhile and not self.may_discard(partial(self._finish_opening, restored)):
            return
        self._workspace.set_project(restored)
        self.notices.set(restored.project.notices)
        self._when_opened()
        self.opened.emit()

    def _belong_to(self, path: Path, contents: tuple[object, ...] | None = None) -> None:
        self.path, self._saved = path, contents or self._workspace.contents
        self.used.emit(str(path))
        self._refresh()

    def _dismiss(self) -> None:
        self.notices.set([])

    def _fail(self, message: str) -> None:
        self._next = None
        self.refused.emit(message)

    def _refresh(self) -> None:
        self._autosave.soon() if self.unsaved else self._autosave.discard()
        for entry in self._actions:
            entry.setEnabled(bool(self.path or self._workspace.contents))
        self.changed.emit()

    def _offer_recovery(self) -> None:
        self._abandoned = slot = Slot.abandoned()
        self.offer.setVisible(slot is not None)
        if slot:
            self._story.setText(
                f"The workbench ended before your work was saved. There is a copy from {slot.written:%d %B, %H:%M}."
            )

    def _recover(self) -> None:
        if self._abandoned and self.may_discard(self._recover):
            self._load(str(self._abandoned.file), partial(self._recovered, self._abandoned))

    def _recovered(self, slot: Slot) -> None:
        self.path, self._saved, self._is_recovered = None, (), True
        self._autosave.take_over(slot)
        self._offer_recovery()
        self._refresh()

    def _forget(self) -> None:
        if self._abandoned and not self._opening.running:
            self._abandoned.delete()
            self._offer_recovery()


def ask_to_save(parent: QWidget) -> Answer:
    question = "Save your work as a project first?\nOtherwise the unsaved edits, steps and runs are lost."
    return QMessageBox.warning(
        parent, "Unsaved work", question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
    )
