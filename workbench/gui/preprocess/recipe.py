"""The left side of Preprocess: how the file was read, the question, the edits, and the steps."""

from pathlib import Path

from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from workbench.analyses.profile.tables import reading
from workbench.analyses.question import answers_in_words
from workbench.display.chart import short
from workbench.gui.preprocess.changes import EditList, StepList
from workbench.gui.preprocess.question import QuestionPanel
from workbench.gui.preprocess.reading import ReadingDialog
from workbench.gui.session import Session
from workbench.gui.widgets.basics import STRETCH, button, column, label, row, with_properties


class RecipeCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        with_properties(self, objectName="card")
        self._session = session
        self._reading = label(style="faint", wrap=True)
        self._answers = label(style="faint", wrap=True)
        self.change_question = button("Change…", self.ask_question, "quiet")
        self.edits = EditList(session)
        self.steps = StepList(session)
        self.undo = button("Undo", session.undo)
        self.redo = button("Redo", session.redo)
        self._changes = QWidget()
        column(
            row(label("Question", "heading"), STRETCH, self.change_question),
            self._answers,
            (self.edits, 1),
            (self.steps, 1),
            row(self.undo, self.redo),
            on=self._changes,
        )

        self.question = QuestionPanel(session)
        self.question.answered.connect(self.close_question)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._changes)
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
        self._pages.setCurrentWidget(self._changes)

    def ask_reading(self) -> None:
        if origin := self._session.state.data.origin:
            ReadingDialog(self, self._session, origin.path, origin.asked, origin.sheets).open()

    def refresh(self) -> None:
        data = self._session.state.data
        name = Path(data.origin.path).name if data.origin else data.name
        self._reading.setText(f"{short(name, 36)}: {reading(data)}")
        self._answers.setText("\n".join(short(line, 40) for line in answers_in_words(data)))
        if self._pages.currentWidget() is self.question:
            self.question.refresh()
        self.edits.refresh()
        self.steps.refresh()
        self.undo.setEnabled(self._session.can_undo)
        self.redo.setEnabled(self._session.can_redo)
