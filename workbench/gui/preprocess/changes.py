"""The lists of the table's edits and steps, with the ways to add, change and remove them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QMenu, QWidget

from workbench.data.edits import EDITS, describe_edit
from workbench.data.edits.edit import Edit
from workbench.gui.preprocess.dialog import ChangeDialog
from workbench.gui.session import Session
from workbench.gui.widgets.basics import STRETCH, action, button, column, label, row
from workbench.gui.widgets.entries import Entries
from workbench.gui.widgets.form import Form
from workbench.notation.spec import Spec
from workbench.registry import Plugin, Step

EDITS_HINT = "Edits change the table once: drop, rename, recode, select rows."
STEPS_HINT = (
    "Steps learn from the data, so each fold learns its own. Models fill gaps and scale by themselves."
)


class EditList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.entries = Entries("Edits", EDITS_HINT, self._remove)
        self.menu = QMenu(self)
        for edit in EDITS.values():
            action(self.menu, _menu_text(edit), partial(self.ask, edit.id), edit.help)
        column(_heading("Edits", self.menu, self.entries.remove), (self.entries, 1), on=self)

    def refresh(self) -> None:
        self.entries.set_texts([describe_edit(spec) for spec in self._session.state.data.edits])

    def ask(self, id: str, columns: Sequence[str] = ()) -> None:
        """Make an edit, after asking for its settings if it has any. Its form starts with these columns."""
        edit = EDITS[id]
        session = self._session
        if not edit.parameters:
            session.edit(id)
            return
        given = Spec(id, {"column": columns[0], "columns": tuple(columns)} if columns else {})
        form = Form(edit.parameters, given, session.state.data.schema)
        ChangeDialog(self, session, title=edit.title, help=edit.help, form=form, change=session.edit).open()

    def _remove(self, position: int) -> None:
        edits = list(self._session.state.data.edits)
        del edits[position]
        self._session.set_edits(edits)


class StepList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.entries = Entries("Steps", STEPS_HINT, self._remove)
        self.entries.itemActivated.connect(self._change)
        self.menu = QMenu(self)
        for step in session.registry.all(Step):
            action(self.menu, _menu_text(step), partial(self._add, step), step.unavailable or step.help)
        self._up = button("Move up", self._move_up, "quiet")
        self.entries.currentRowChanged.connect(lambda position: self._up.setVisible(position > 0))
        column(_heading("Steps", self.menu, self._up, self.entries.remove), (self.entries, 1), on=self)
        self._up.hide()

    def refresh(self) -> None:
        registry = self._session.registry
        self.entries.set_texts([registry.configure(Step.kind, spec).title for spec in self._steps()])

    def _steps(self) -> list[str]:
        return list(self._session.state.steps)

    def _add(self, step: Plugin) -> None:
        self._ask(step, Spec(step.id), position=len(self._steps()))

    def _change(self) -> None:
        position = self.entries.currentRow()
        spec = self._steps()[position]
        self._ask(self._session.registry.configure(Step.kind, spec).plugin, Spec.parse(spec), position)

    def _ask(self, step: Plugin, given: Spec, position: int) -> None:
        """Put a step in this position, after asking for its settings if it has any."""
        session = self._session
        put = partial(session.put_step, position)
        if step.parameters:
            form = Form(step.parameters, given, registry=session.registry)
            ChangeDialog(self, session, title=step.title, help=step.help, form=form, change=put).open()
        else:
            put(step.id)

    def _move_up(self) -> None:
        steps = self._steps()
        position = self.entries.currentRow()
        steps.insert(position - 1, steps.pop(position))
        self._session.set_steps(steps)

    def _remove(self, position: int) -> None:
        steps = self._steps()
        del steps[position]
        self._session.set_steps(steps)


def _heading(title: str, additions: QMenu, *buttons: QWidget) -> QLayout:
    return row(label(title, "heading"), STRETCH, *buttons, button("Add", additions, "quiet"), gap=0)


def _menu_text(declared: Edit | Plugin) -> str:
    """Return the title, which ends in … if a dialog follows."""
    return f"{declared.title}…" if declared.parameters else declared.title
