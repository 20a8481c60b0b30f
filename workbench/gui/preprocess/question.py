"""The small panel that asks what the table is about. Each answer is an ordinary edit, made at once."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLabel, QListWidgetItem, QWidget

from workbench.analyses.question import event_is_doubtful
from workbench.data.dataset import Dataset
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role
from workbench.gui.session import Session
from workbench.gui.target import TargetBoxes, answer_box, chosen_name, offer_columns, role_edit
from workbench.gui.widgets.basics import Item, button, column, label, row, tooltip
from workbench.gui.widgets.checklist import CHECKED, Checklist

NO_GROUP = "(one row each)"
NO_TIME = "(none)"


class QuestionPanel(QWidget):
    answered = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._boxes = TargetBoxes(session)
        self.target = self._boxes.target
        self.kind = self._boxes.kind
        self.positive = self._boxes.positive
        self.patient = answer_box("Patient", "One patient's rows stay in one fold.", self._choose_patient)
        self.time = answer_box(
            "Follow-up time", "It ends at the event, so it is never an input.", self._choose_time
        )
        self._target_doubt = label(style="faint", wrap=True)
        self._event_doubt = label(style="faint", wrap=True)
        self.afterwards = Checklist("Known only afterwards")
        self.afterwards.itemChanged.connect(self._tick)
        self.done = button("Continue", self.answered.emit, "primary")

        self._event_field = _field("Which class is the event?", self.positive, self._event_doubt)
        fields = column(
            _field("What is the outcome?", row((self.target, 1), self.kind, gap=4), self._target_doubt),
            self._event_field,
            _field("Which column names the patient?", self.patient),
            _field("Which holds the follow-up time?", self.time),
            (_field("Which are known only afterwards?", self.afterwards), 1),
            gap=9,
        )
        column(label("Is this your question?", "name"), (fields, 1), self.done, on=self, gap=9)

    def refresh(self) -> None:
        """Show the answers in force."""
        data = self._data
        schema = data.schema
        self._boxes.refresh()
        self._event_field.setVisible(self._boxes.has_positive_class)
        _say(self._target_doubt, _doubt_about(schema.target))
        _say(self._event_doubt, "The labels do not settle it." if event_is_doubtful(data) else "")

        others = [each for each in schema.columns if each.name != ROW_WEIGHT and each.role is not Role.TARGET]
        patient = next(iter(schema.groups or schema.columns_with_role(Role.ID)), None)
        offer_columns(self.patient, others, patient, NO_GROUP)
        offer_columns(self.time, [each for each in others if each.kind is Kind.NUMERIC], schema.time, NO_TIME)
        self._list_afterwards(others)

    @property
    def _data(self) -> Dataset:
        return self._session.state.data

    def _list_afterwards(self, columns: list[Column]) -> None:
        """List the inputs and what was left out of them, with the suspects first."""
        listed = sorted(filter(_is_or_was_input, columns), key=lambda each: not each.reason)
        ticks = self.afterwards
        scrolled = ticks.verticalScrollBar().value()
        current = ticks.currentRow()
        left_out = {each.name for each in listed if each.role is Role.IGNORED}
        ticks.set_items([each.name for each in listed], left_out)
        with QSignalBlocker(ticks):
            for item, each in zip(ticks.entries(), listed, strict=True):
                if each.reason:
                    item.setToolTip(tooltip(f"It {each.reason}."))
            ticks.setCurrentRow(current)
        ticks.verticalScrollBar().setValue(scrolled)

    def _choose_patient(self) -> None:
        name = chosen_name(self.patient)
        edits = [role_edit(name, Role.GROUP)] if name else []
        for group in self._data.schema.groups:
            if group.name != name:
                edits.append(role_edit(group.name, _role_after_group(group)))
        self._session.edit(*edits)

    def _choose_time(self) -> None:
        if name := chosen_name(self.time):
            self._session.edit(role_edit(name, Role.TIME))
        elif time := self._data.schema.time:
            self._session.edit(role_edit(time.name, Role.INPUT))

    def _tick(self, item: QListWidgetItem) -> None:
        role = Role.IGNORED if item.checkState() == CHECKED else Role.INPUT
        self._session.edit(role_edit(item.text(), role))


def _field(question: str, *answer: Item) -> QWidget:
    field = QWidget()
    column(label(question, "heading"), *answer, on=field, gap=3)
    return field


def _is_or_was_input(candidate: Column) -> bool:
    was_left_out = candidate.role is Role.IGNORED and bool(candidate.reason or candidate.chosen)
    return candidate.role is Role.INPUT or (was_left_out and candidate.kind is not Kind.STRING)


def _role_after_group(group: Column) -> Role:
    """Return the role of a column that no longer names the patient. A number may be an input again; a name never."""
    was_input = group.role_before is Role.INPUT and bool(group.chosen or group.reason)
    return Role.INPUT if was_input and group.kind is Kind.NUMERIC else Role.ID


def _say(note: QLabel, text: str) -> None:
    note.setText(text)
    note.setVisible(bool(text))


def _doubt_about(target: Column | None) -> str:
    if target is None:
        return "No column looks like one."
    return f"A guess: it {target.reason}." if target.reason and not target.chosen else ""
