"""The left side of Preprocess: how the file was read, the question, the edits, and the steps."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QWidget

from workbench.analyses.profile.tables import reading
from workbench.analyses.question import answers_in_words
from workbench.data.edits import EDITS, describe_edit
from workbench.data.edits.edit import Edit
from workbench.display.chart import short
from workbench.gui.preprocess.dialog import ChangeDialog
from workbench.gui.preprocess.question import QuestionPanel
from workbench.gui.preprocess.reading import ReadingDialog
from workbench.gui.session import Session
from workbench.gui.widgets.basics import STRETCH, action, button, column, label, row, with_properties
from workbench.gui.widgets.entries import Entries
from workbench.gui.widgets.form import Form
from workbench.notation.spec import Spec
from workbench.registry import Plugin, Step


class Recipe(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        with_properties(self, objectName="card")
        self._session = session
        self._reading = label(style="faint", wrap=True)
        self._answers = label(style="faint", wrap=True)
        self.change_question = button("Change…", self.ask_question, "quiet")
        self.edits = Entries(
            "Edits", "Edits change the table once: drop, rename, recode, select rows.", self._remove_edit
        )
        self.steps = Entries(
            "Steps",
            "Steps learn from the data, so each fold learns its own. Models fill gaps and scale by themselves.",
            self._remove_step,
        )
        self.steps.itemActivated.connect(self._change_step)

        self.edit_menu, self.step_menu = QMenu(self), QMenu(self)
        for edit in EDITS.values():
            action(self.edit_menu, _entry(edit), partial(self.ask_edit, edit.id), edit.help)
        for step in session.registry.all(Step):
            action(self.step_menu, _entry(step), partial(self._ask_step, step), step.unavailable or step.help)

        self.undo, self.redo = button("Undo", session.undo), button("Redo", session.redo)
        self._raise = button("Move up", self._raise_step, "quiet")
        self.steps.currentRowChanged.connect(lambda position: self._raise.setVisible(position > 0))
        column(
            row(label("Question", "heading"), STRETCH, self.change_question),
            self._answers,
            row(
                label("Edits", "heading"),
                STRETCH,
                self.edits.remove,
                button("Add", self.edit_menu, "quiet"),
                gap=0,
            ),
            (self.edits, 1),
            row(
                label("Steps", "heading"),
                STRETCH,
                self._raise,
                self.steps.remove,
                button("Add", self.step_menu, "quiet"),
                gap=0,
            ),
            (self.steps, 1),
            row(self.undo, self.redo),
            on=(changes := QWidget()),
        )
        self._raise.hide()

        self.question = QuestionPanel(session)
        self.question.answered.connect(self.close_question)
        self._pages = QStackedWidget()
        self._pages.addWidget(changes)
        self._pages.addWidget(self.question)
        column(
            row(label("File", "heading"), STRETCH, button("Reading options…", self.ask_reading, "quiet")),
            self._reading,
            (self._pages, 1),
            on=self,
            margin=12,
        )

    def ask_question(self) -> None:
        """Show the question in place of the edits and steps."""
        self.question.refresh()
        self._pages.setCurrentWidget(self.question)
        self.question.done.setFocus()

    def close_question(self) -> None:
        self._pages.setCurrentIndex(0)

    def refresh(self) -> None:
        session, state = self._session, self._session.state
        name = Path(state.data.origin.path).name if state.data.origin else state.data.name
        self._reading.setText(f"{short(name, 36)}: {reading(state.data)}")
        self._answers.setText("\n".join(short(line, 40) for line in answers_in_words(state.data)))
        if self._pages.currentWidget() is self.question:
            self.question.refresh()
        self.edits.set_texts([describe_edit(spec) for spec in state.data.edits])
        self.steps.set_texts([session.registry.configure(Step.kind, spec).title for spec in state.steps])
        self.undo.setEnabled(session.can_undo)
        self.redo.setEnabled(session.can_redo)

    def ask_edit(self, id: str, columns: Sequence[str] = ()) -> None:
        edit, session = EDITS[id], self._session
        if not edit.parameters:
            session.edit(id)
            return
        given = Spec(id, {"column": columns[0], "columns": tuple(columns)} if columns else {})
        form = Form(edit.parameters, given, session.state.data.schema)
        ChangeDialog(self, session, edit.title, edit.help, form, session.edit).open()

    def _ask_step(self, step: Plugin, position: int | None = None) -> None:
        steps = self._session.state.steps
        put = partial(_put_step, self._session, len(steps) if position is None else position)
        if not step.parameters:
            put(step.id)
            return
        given = Spec(step.id) if position is None else Spec.parse(steps[position])
        form = Form(step.parameters, given, registry=self._session.registry)
        ChangeDialog(self, self._session, step.title, step.help, form, put).open()

    def _change_step(self) -> None:
        position = self.steps.currentRow()
        self._ask_step(
            self._session.registry.configure(Step.kind, self._session.state.steps[position]).plugin, position
        )

    def _raise_step(self) -> None:
        steps, position = list(self._session.state.steps), self.steps.currentRow()
        steps.insert(position - 1, steps.pop(position))
        self._session.set_steps(steps)

    def _remove_edit(self, position: int) -> None:
        edits = self._session.state.data.edits
        self._session.set_edits([*edits[:position], *edits[position + 1 :]])

    def _remove_step(self, position: int) -> None:
        steps = self._session.state.steps
        self._session.set_steps([*steps[:position], *steps[position + 1 :]])

    def ask_reading(self) -> None:
        if origin := self._session.state.data.origin:
            ReadingDialog(self, self._session, origin.path, origin.asked, origin.sheets).open()


def _entry(declared: Edit | Plugin) -> str:
    return declared.title + "…" * bool(declared.parameters)


def _put_step(session: Session, position: int, spec: str) -> None:
    steps = session.state.steps
    session.set_steps([*steps[:position], spec, *steps[position + 1 :]])
