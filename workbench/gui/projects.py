"""The window's project: saving it, opening another, and never losing work unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os.path import realpath
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QMessageBox, QWidget

from workbench.gui.jobs import Job
from workbench.gui.recovery import Autosave, Slot
from workbench.gui.restoring import Restored, restore_file
from workbench.gui.widgets.basics import action, ask_save_path, button, column, label, row, with_properties
from workbench.gui.widgets.notices import Notices
from workbench.gui.workspace import Workspace
from workbench.registry import Registry
from workbench.store.container import PROJECT
from workbench.store.project import Project
from workbench.store.project_file import save_project
from workbench.system.files import ChangedElsewhere, LastSeen

Answer = QMessageBox.StandardButton


class Projects(QWidget):
    """It shows the offer to recover, the choice over a file changed elsewhere, and the project's notices."""

    changed = Signal()
    opened = Signal()
    used = Signal(str)
    """A file that was opened or saved."""
    refused = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.path: Path | None = None
        self._last_seen = LastSeen()
        """What the file at `path` held when it was opened or saved here."""
        self._is_recovered = False
        self._has_ended = False
        self._saved = self._agreed = self._contents
        """The contents that are in the file, and those that the user agreed to lose."""
        self._when_saved: Callable[[], None] = lambda: None
        self._when_opened: Callable[[], None] = lambda: None
        self._next: Callable[[], object] | None = None
        """What waits for the saving to end."""
        self._told_of_saving: set[str] = set()
        self._actions: list[QAction] = []

        self._saving, self._opening = Job(self, writes=True), Job(self)
        self._saving.finished.connect(self._finish_saving)
        self._opening.finished.connect(self._finish_opening)
        for job in (self._saving, self._opening):
            job.failed.connect(self._fail)
            workspace.busy.show_during(job)
        self._autosave = Autosave(self, self._unsaved_project)
        self._autosave.failed.connect(self.refused)
        workspace.changed.connect(self._refresh)
        workspace.compare.advanced.connect(self._refresh)

        self.notices, self._story = Notices(button("Dismiss", self._dismiss, "quiet")), label(wrap=True)
        self.recover = button("Recover", self._recover, "primary")
        self.forget = button("Delete it", self._forget, "quiet")
        self.offer = with_properties(QFrame(), objectName="notice")
        row((self._story, 1), self.recover, self.forget, on=self.offer).setContentsMargins(10, 5, 4, 5)
        self.conflict = with_properties(QFrame(), objectName="error", visible=False)
        self._conflict_story = label(wrap=True)
        self.keep_both = button("Save as…", self.save_as, "primary", "Keep both, under two names.")
        self.overwrite = button(
            "Replace it", self._overwrite, "quiet", "Lose what was saved there meanwhile."
        )
        choices = (self.keep_both, self.overwrite, button("Cancel", self.conflict.hide, "quiet"))
        row((self._conflict_story, 1), *choices, on=self.conflict).setContentsMargins(10, 5, 4, 5)
        column(self.conflict, self.offer, self.notices, on=self, gap=4)
        self._offer_recovery()

    @property
    def unsaved(self) -> bool:
        """A table that was merely opened is no work, unless it changes a project."""
        holds_work = self._workspace.holds_work or self._workspace.compare.unfinished_cells
        return bool(self.path or self._is_recovered or holds_work) and self._contents != self._saved

    @property
    def _contents(self) -> tuple[object, ...]:
        return (*self._workspace.contents, *self._workspace.compare.unfinished_cells)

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
        self._has_ended = True
        self._autosave.close()
        if self._abandoned:
            self._abandoned.release()

    def keep_for_recovery(self) -> None:
        self._autosave.write_now()

    def _project(self) -> Project:
        return replace(self._workspace.project(), cells=self._workspace.compare.unfinished_cells)

    def _unsaved_project(self) -> Project | None:
        return self._project() if self.unsaved and not self._has_ended else None

    def _ask_path(self) -> Path | None:
        session = self._workspace.session
        name = self.path.stem if self.path else session.state.data.name if session.has_table else "Comparison"
        return ask_save_path(self, name, {PROJECT.ending: "Workbench project"})

    def _overwrite(self) -> None:
        self._save_to(self.path, whatever_it_holds=True)

    def _save_to(self, path: Path | None, whatever_it_holds: bool = False) -> None:
        if path and self._saving.running:  # or the older of two could be the last to land
            self._next = partial(self._save_to, path, whatever_it_holds)
        elif path:
            # Before any other file is replaced, the dialog has asked.
            is_open_file = self.path is not None and realpath(path) == realpath(self.path)
            last_seen = self._last_seen if is_open_file and not whatever_it_holds else LastSeen()
            self.conflict.hide()
            self._when_saved = partial(self._finish_writing, path, last_seen, self._contents)
            self._saving.call(_save, self._project(), path, last_seen)

    def _finish_saving(self, outcome: list[str] | ChangedElsewhere) -> None:
        waiting, self._next = self._next, None
        if isinstance(outcome, ChangedElsewhere):
            self._conflict_story.setText(f"Not saved: {outcome} Replacing it would lose those changes.")
            self.conflict.show()
            return
        is_news = not set(outcome) <= self._told_of_saving
        self._told_of_saving.update(outcome)
        self.notices.set(outcome)
        self._when_saved()
        # The window does not close over a fitted model that the user has yet to hear was left out.
        if waiting and (self.unsaved or not is_news):
            waiting()

    def _finish_writing(self, path: Path, last_seen: LastSeen, contents: tuple[object, ...]) -> None:
        self._last_seen = last_seen
        self._belong_to(path, contents)

    def _load(self, path: str, then: Callable[[], None]) -> None:
        self._when_opened, self._agreed = then, self._contents
        self._opening.call(_open, path, self._workspace.session.registry)

    def _finish_opening(self, opened: tuple[LastSeen, Restored]) -> None:
        worked_meanwhile = self._contents != self._agreed
        if worked_meanwhile and not self.may_discard(partial(self._finish_opening, opened)):
            return
        self._last_seen, restored = opened
        self.conflict.hide()
        self._workspace.set_project(restored)
        self._workspace.compare.set_unfinished_cells(restored.project.cells)
        self.notices.set(restored.project.notices)
        self._when_opened()
        self.opened.emit()

    def _belong_to(self, path: Path, contents: tuple[object, ...] | None = None) -> None:
        self.path, self._saved = path, contents or self._contents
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


def _open(path: str, registry: Registry) -> tuple[LastSeen, Restored]:
    last_seen = LastSeen.now(path)  # first, so that a change while it is read counts as a later one
    return last_seen, restore_file(path, registry)


def _save(project: Project, path: Path, last_seen: LastSeen) -> list[str] | ChangedElsewhere:
    try:
        return save_project(project, path, last_seen)
    except ChangedElsewhere as conflict:
        return conflict


def ask_to_save(parent: QWidget) -> Answer:
    question = "Save your work as a project first?\nOtherwise the unsaved edits, steps and runs are lost."
    return QMessageBox.warning(
        parent, "Unsaved work", question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
    )
