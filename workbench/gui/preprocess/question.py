"""The small panel that asks what the table is about. Each answer is an ordinary edit, made at once."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QListWidgetItem, QWidget

from workbench.analyses.question import event_is_doubtful
from workbench.data.dataset import Dataset
from workbench.data.edits import edit_spec
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role
from workbench.gui.session import Session
from workbench.gui.widgets.basics import button, column, combo, fill, label, tooltip
from workbench.gui.widgets.checklist import CHECKED, Checklist

NO_TARGET = "(none)"
NO_EVENT = "(mean of classes)"
NO_GROUP = "(one row each)"
NO_TIME = "(none)"


class QuestionPanel(QWidget):
    answered = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.target = _box("Target", "The outcome that the models predict.", self._choose_target)
        self.positive = _box("Positive class", "The class that counts as the event.", self._choose_positive)
        self.patient = _box("Patient", "One patient's rows stay in one fold.", self._choose_patient)
        self.time = _box(
            "Follow-up time", "It ends at the event, so it is never an input.", self._choose_time
        )
        self._doubts = {box: label(style="faint", wrap=True) for box in (self.target, self.positive)}
        self.afterwards = Checklist("Known only afterwards")
        self.afterwards.itemChanged.connect(self._tick)
        self.done = button("Continue", self.answered.emit, "primary")
        column(
            label("Is this your question?", "name"),
            self._field("What is the outcome?", self.target),
            self._field("Which class is the event?", self.positive),
            self._field("Which column names the patient?", self.patient),
            self._field("Which holds the follow-up time?", self.time),
            (column(label("Which are known only afterwards?", "heading"), self.afterwards, gap=3), 1),
            self.done,
            on=self,
            gap=9,
        )

    def refresh(self) -> None:
        """Show the answers in force."""
        data = self._data
        schema = data.schema
        columns = [each for each in schema.columns if each.name != ROW_WEIGHT]
        others = [each for each in columns if each.role is not Role.TARGET]
        numeric = [each for each in others if each.kind is Kind.NUMERIC]
        _offer(self.target, columns, schema.target, NO_TARGET)
        _offer(
            self.patient,
            others,
            next(iter(schema.groups or schema.columns_with_role(Role.ID)), None),
            NO_GROUP,
        )
        _offer(self.time, numeric, schema.time, NO_TIME)
        unset = [NO_EVENT] if data.positive is None else []
        fill(self.positive, [*data.class_counts, *unset], data.positive or NO_EVENT)
        self.positive.setEnabled(schema.target is not None)
        _say(self._doubts[self.target], _target_doubt(schema.target))
        _say(self._doubts[self.positive], "The labels do not settle it." if event_is_doubtful(data) else "")
        self._list_afterwards(others)

    @property
    def _data(self) -> Dataset:
        return self._session.state.data

    def _field(self, question: str, box: QComboBox) -> QLayout:
        doubts = [self._doubts[box]] if box in self._doubts else []
        return column(label(question, "heading"), box, *doubts, gap=3)

    def _list_afterwards(self, columns: list[Column]) -> None:
        """List the inputs and what was left out of them, with the suspects first."""
        listed = [
            each
            for each in columns
            if each.role is Role.INPUT
            or (each.role is Role.IGNORED and (each.reason or each.chosen) and each.kind is not Kind.STRING)
        ]
        listed.sort(key=lambda each: not each.reason)
        scrolled = self.afterwards.verticalScrollBar().value()
        current = self.afterwards.currentRow()
        ticked = {each.name for each in listed if each.role is Role.IGNORED}
        self.afterwards.set_items([each.name for each in listed], ticked)
        self.afterwards.blockSignals(True)
        for item, each in zip(self.afterwards.entries(), listed, strict=True):
            if each.reason:
                item.setToolTip(tooltip(f"It {each.reason}."))
        self.afterwards.setCurrentRow(current)
        self.afterwards.blockSignals(False)
        self.afterwards.verticalScrollBar().setValue(scrolled)

    def _choose_target(self) -> None:
        self._session.edit(*target_edits(self._data, chosen_name(self.target)))

    def _choose_positive(self) -> None:
        if self.positive.currentText() in self._data.class_counts:
            self._session.edit(edit_spec("positive", label=self.positive.currentText()))

    def _choose_patient(self) -> None:
        name = chosen_name(self.patient)
        edits = [_role(name, Role.GROUP)] if name else []
        for group in self._data.schema.groups:
            # A number that was only suspected goes back to being an input. A name never does.
            was_input = group.role_before is Role.INPUT and (group.chosen or group.reason)
            if group.name != name:
                edits.append(
                    _role(group.name, Role.INPUT if was_input and group.kind is Kind.NUMERIC else Role.ID)
                )
        self._session.edit(*edits)

    def _choose_time(self) -> None:
        if name := chosen_name(self.time):
            self._session.edit(_role(name, Role.TIME))
        elif time := self._data.schema.time:
            self._session.edit(_role(time.name, Role.INPUT))

    def _tick(self, item: QListWidgetItem) -> None:
        self._session.edit(_role(item.text(), Role.IGNORED if item.checkState() == CHECKED else Role.INPUT))


def target_edits(data: Dataset, name: str | None) -> list[str]:
    """Return the edits that make this column the target, or that leave the table without one."""
    old = data.schema.target
    if name is None:
        return [_role(old.name, old.role_before)] if old else []
    return [] if old and old.name == name else [_role(name, Role.TARGET)]


def chosen_name(box: QComboBox) -> str | None:
    """Return the column that is chosen in a box whose last entry stands for none."""
    return box.currentText() if box.currentIndex() < box.count() - 1 else None


def _role(name: str, role: Role) -> str:
    return edit_spec("role", column=name, role=role)


def _box(name: str, tip: str, chosen: Callable[[], None]) -> QComboBox:
    box = combo(name)
    box.setToolTip(tooltip(tip))
    box.activated.connect(lambda: chosen())
    return box


def _offer(box: QComboBox, columns: list[Column], current: Column | None, nothing: str) -> None:
    fill(box, [*(each.name for each in columns), nothing], current.name if current else nothing)


def _say(note: QLabel, text: str) -> None:
    note.setText(text)
    note.setVisible(bool(text))


def _target_doubt(target: Column | None) -> str:
    if target is None:
        return "No column looks like one."
    return f"A guess: it {target.reason}." if target.reason and not target.chosen else ""
