"""The window's project: saving it, opening another, and never losing work unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os.path import realpath
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QMessageBox, QWidget

from workbench.data.notices import Notice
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
        self._saved = self._contents
        """The contents that are in the file."""
        self._agreed_to_lose = self._contents
        self._when_saved: Callable[[], None] = lambda: None
        self._when_opened: Callable[[], None] = lambda: None
        self._after_saving: Callable[[], object] | None = None
        """What waits for the saving to end."""
        self._told_of_saving: set[Notice] = set()
        """The notices from saving that the user has been shown."""
        self._actions: list[QAction] = []

        self._saving = Job(self, writes=True)
        self._saving.finished.connect(self._finish_saving)
        self._opening = Job(self)
        self._opening.finished.connect(self._finish_opening)
        for job in (self._saving, self._opening):
            job.failed.connect(self._fail)
            workspace.busy.show_during(job)
        self._autosave = Autosave(self, self._unsaved_project)
        self._autosave.failed.connect(self.refused)
        workspace.changed.connect(self._refresh)
        workspace.compare.advanced.connect(self._refresh)

        self.notices = Notices(button("Dismiss", self._dismiss, "quiet"))
        self._offer_text = label(wrap=True)
        self.recover = button("Recover", self._recover, "primary")
        self.forget = button("Delete it", self._forget, "quiet")
        self.offer = _banner("notice", self._offer_text, self.recover, self.forget)

        self._conflict_text = label(wrap=True)
        self.keep_both = button("Save as…", self.save_as, "primary", "Keep both, under two names.")
        self.overwrite = button(
            "Replace it", self._overwrite, "quiet", "Lose what was saved there meanwhile."
        )
        cancel = button("Cancel", lambda: self.conflict.hide(), "quiet")
        self.conflict: QFrame = _banner("error", self._conflict_text, self.keep_both, self.overwrite, cancel)
        column(self.conflict, self.offer, self.notices, on=self, gap=4)
        self._offer_recovery()

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work. A table that was merely opened is no work, unless it changes a project."""
        holds_work = self._workspace.holds_work or self._workspace.compare.unfinished_cells
        is_worth_keeping = bool(self.path or self._is_recovered or holds_work)
        return is_worth_keeping and self._contents != self._saved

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
        """Return whether the work may go now. If it is being saved first, `retry` is called once it is."""
        if not self._saving.running:
            answer = ask_to_save(self) if self.unsaved else Answer.Discard
            if answer != Answer.Save:
                return answer == Answer.Discard
            self.save()
        self._after_saving = retry if self._saving.running else None
        return False

    def end(self) -> None:
        """End cleanly. A copy that was offered and not answered is offered again."""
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
        if self.path:
            name = self.path.stem
        elif session.has_table:
            name = session.state.data.name
        else:
            name = "Comparison"
        return ask_save_path(self, name, {PROJECT.ending: "Workbench project"})

    def _overwrite(self) -> None:
        self._save_to(self.path, whatever_it_holds=True)

    def _save_to(self, path: Path | None, whatever_it_holds: bool = False) -> None:
        if path is None:
            return
        if self._saving.running:  # or the older of two could be the last to land
            self._after_saving = partial(self._save_to, path, whatever_it_holds)
            return
        # Before any other file is replaced, the dialog has asked.
        is_open_file = self.path is not None and realpath(path) == realpath(self.path)
        last_seen = self._last_seen if is_open_file and not whatever_it_holds else LastSeen()
        self.conflict.hide()
        self._when_saved = partial(self._finish_writing, path, last_seen, self._contents)
        self._saving.call(_save, self._project(), path, last_seen)

    def _finish_saving(self, answer: list[Notice] | ChangedElsewhere) -> None:
        """Act on what `_save` gave: the notices of a saved project, or the reason why it was not saved."""
        waiting = self._after_saving
        self._after_saving = None
        if isinstance(answer, ChangedElsewhere):
            self._conflict_text.setText(f"Not saved: {answer} Replacing it would lose those changes.")
            self.conflict.show()
            return
        is_news = not self._told_of_saving.issuperset(answer)
        self._told_of_saving.update(answer)
        self.notices.set(answer)
        self._when_saved()
        # The window does not close over a fitted model that the user has yet to hear was left out.
        if waiting and (self.unsaved or not is_news):
            waiting()

    def _finish_writing(self, path: Path, last_seen: LastSeen, contents: tuple[object, ...]) -> None:
        self._last_seen = last_seen
        self._belong_to(path, contents)

    def _load(self, path: str, then: Callable[[], None]) -> None:
        self._when_opened = then
        self._agreed_to_lose = self._contents
        self._opening.call(_open, path, self._workspace.session.registry)

    def _finish_opening(self, opened: tuple[LastSeen, Restored]) -> None:
        worked_meanwhile = self._contents != self._agreed_to_lose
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
        """Take this file as the project's. It holds these contents, or else the present ones."""
        self.path = path
        self._saved = contents or self._contents
        self.used.emit(str(path))
        self._refresh()

    def _dismiss(self) -> None:
        self.notices.set([])

    def _fail(self, message: str) -> None:
        self._after_saving = None
        self.refused.emit(message)

    def _refresh(self) -> None:
        if self.unsaved:
            self._autosave.soon()
        else:
            self._autosave.discard()
        for entry in self._actions:
            entry.setEnabled(bool(self.path or self._workspace.contents))
        self.changed.emit()

    def _offer_recovery(self) -> None:
        slot = Slot.abandoned()
        self._abandoned = slot
        self.offer.setVisible(slot is not None)
        if slot:
            self._offer_text.setText(
                f"The workbench ended before your work was saved. There is a copy from {slot.written:%d %B, %H:%M}."
            )

    def _recover(self) -> None:
        if self._abandoned and self.may_discard(self._recover):
            self._load(str(self._abandoned.file), partial(self._recovered, self._abandoned))

    def _recovered(self, slot: Slot) -> None:
        self.path = None
        self._saved = ()
        self._is_recovered = True
        self._autosave.take_over(slot)
        self._offer_recovery()
        self._refresh()

    def _forget(self) -> None:
        if self._abandoned and not self._opening.running:
            self._abandoned.delete()
            self._offer_recovery()


def _banner(style: str, text: QWidget, *buttons: QWidget) -> QFrame:
    """Return a hidden strip with a sentence and the buttons that answer it."""
    banner = with_properties(QFrame(), objectName=style, visible=False)
    row((text, 1), *buttons, on=banner).setContentsMargins(10, 5, 4, 5)
    return banner


def _open(path: str, registry: Registry) -> tuple[LastSeen, Restored]:
    last_seen = LastSeen.now(path)  # first, so that a change while it is read counts as a later one
    return last_seen, restore_file(path, registry)


def _save(project: Project, path: Path, last_seen: LastSeen) -> list[Notice] | ChangedElsewhere:
    try:
        return save_project(project, path, last_seen)
    except ChangedElsewhere as conflict:
        return conflict


def ask_to_save(parent: QWidget) -> Answer:
    question = "Save your work as a project first?\nOtherwise the unsaved edits, steps and runs are lost."
    return QMessageBox.warning(
        parent, "Unsaved work", question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
    )
