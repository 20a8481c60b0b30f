"""The boxes that say what is predicted. The top bar has a set, and so has the question panel."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from workbench.data.dataset import Dataset
from workbench.data.edits import edit_spec
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role
from workbench.gui.session import Session
from workbench.gui.widgets.basics import combo, fill, tooltip
from workbench.outcomes.kinds import OUTCOMES, kind_of_outcome

NO_TARGET = "(none)"
NO_EVENT = "(mean of classes)"


class TargetBoxes:
    """Each choice is an ordinary edit, made at once. The owner lays the boxes out, and calls `refresh`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.target = answer_box("Target", "The outcome that the models predict.", self._choose_target)
        self.kind = answer_box(
            "Kind of outcome",
            "Whether the target's numbers measure something, or stand for classes.",
            self._choose_kind,
        )
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kind.setMinimumContentsLength(0)
        self.positive = answer_box(
            "Positive class",
            "The class that counts as the event. Sensitivity and PPV refer to it.",
            self._choose_positive,
        )

    @property
    def has_positive_class(self) -> bool:
        """Whether the owner should show the box for the positive class."""
        return kind_of_outcome(self._data).has_positive_class

    def refresh(self) -> None:
        """Show the answers in force."""
        data = self._data
        target = data.schema.target
        columns = [column for column in data.schema.columns if column.name != ROW_WEIGHT]
        offer_columns(self.target, columns, target, NO_TARGET)

        fill(self.kind, [f"as {kind.noun}" for kind in OUTCOMES], f"as {kind_of_outcome(data).noun}")
        self.kind.setVisible(target is not None and _holds_numbers(target))

        classes = list(data.class_counts)
        if data.positive is None:
            classes.append(NO_EVENT)
        fill(self.positive, classes, data.positive or NO_EVENT)
        self.positive.setEnabled(target is not None)

    @property
    def _data(self) -> Dataset:
        return self._session.state.data

    def _choose_target(self) -> None:
        old = self._data.schema.target
        name = chosen_name(self.target)
        if name is None and old:
            self._session.edit(role_edit(old.name, old.role_before))
        elif name is not None and not (old and old.name == name):
            self._session.edit(role_edit(name, Role.TARGET))

    def _choose_kind(self) -> None:
        target = self._data.schema.target
        kind = OUTCOMES[self.kind.currentIndex()].target_kind
        if target and target.kind is not kind:
            self._session.edit(edit_spec("retype", column=target.name, kind=kind))

    def _choose_positive(self) -> None:
        if self.positive.currentText() in self._data.class_counts:
            self._session.edit(edit_spec("positive", label=self.positive.currentText()))


def answer_box(name: str, tip: str, on_choice: Callable[[], None]) -> QComboBox:
    box = combo(name)
    box.setToolTip(tooltip(tip))
    box.activated.connect(lambda: on_choice())
    return box


def offer_columns(box: QComboBox, columns: list[Column], current: Column | None, nothing: str) -> None:
    """List the columns in a box, and after them the entry that stands for none."""
    fill(box, [*(column.name for column in columns), nothing], current.name if current else nothing)


def chosen_name(box: QComboBox) -> str | None:
    """Return the column that is chosen in a box that `offer_columns` filled."""
    return box.currentText() if box.currentIndex() < box.count() - 1 else None


def role_edit(name: str, role: Role) -> str:
    return edit_spec("role", column=name, role=role)


def _holds_numbers(column: Column) -> bool:
    """Return whether the column is numeric, or has labels that are all numbers."""
    if column.kind is Kind.NUMERIC:
        return True
    try:
        for label in column.labels:
            float(label)
    except ValueError:
        return False
    return bool(column.labels)
