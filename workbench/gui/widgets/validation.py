"""Choosing how models are validated."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.data.endings import WORKBOOK_SUFFIXES
from workbench.evaluation.validation import FOLDS, PERCENT, REPEATS, SEED, Method, Validation
from workbench.gui.widgets.basics import (
    ask_open_path,
    button,
    caption,
    column,
    combo,
    label,
    row,
    tooltip,
    with_properties,
)
from workbench.gui.widgets.grid import TIP
from workbench.notation.parameters import Parameter


class Offer(NamedTuple):
    """How the box offers one method."""

    title: str
    help: str
    parameters: tuple[Parameter, ...]


CHOOSE = "Choose the file…"
METHODS = {
    Method.K_FOLD: Offer(
        "Cross-validation",
        "Every row is tested once, by a model that has not seen it.",
        (FOLDS, REPEATS),
    ),
    Method.FIVE_BY_TWO: Offer("5×2 cross-validation", "Two halves test each other, five times over.", ()),
    Method.LEAVE_ONE_OUT: Offer("Leave one out", "Each row, or group, is tested alone. There is no AUC.", ()),
    Method.SPLIT: Offer("Percentage split", "One part trains and the rest tests.", (PERCENT, REPEATS)),
    Method.TEST_FILE: Offer("Test file", "All rows train, and another file tests.", ()),
    Method.TRAINING: Offer("Training set (optimistic)", "Tests on the rows that the model learned from.", ()),
}


class ValidationBox(QWidget):
    def __init__(self, without: Method | None = None) -> None:
        super().__init__()
        self._methods = [method for method in METHODS if method is not without]
        self.method = combo("Validation")
        for position, method in enumerate(self._methods):
            self.method.addItem(METHODS[method].title)
            self.method.setItemData(position, tooltip(METHODS[method].help), TIP)
        self.method.currentIndexChanged.connect(self._show_what_applies)
        self.test_path: str | None = None
        self._test = button(CHOOSE, self._choose_test)
        self._sheet = QLineEdit(placeholderText="Sheet: auto")
        self.lines: dict[Parameter, QLineEdit] = {}
        self._fields: dict[Parameter, QWidget] = {}
        """Each holds a line under its label."""
        for parameter in (FOLDS, PERCENT, REPEATS, SEED):
            line = QLineEdit(str(parameter.default))
            with_properties(line, accessibleName=parameter.label, minimumWidth=36)
            field = with_properties(QWidget(), toolTip=tooltip(parameter.help))
            column(label(parameter.label, "faint"), line, on=field, gap=1)
            self.lines[parameter] = line
            self._fields[parameter] = field
        heading = row(label("Validation", "heading"), (self.method, 1))
        column(heading, row((self._test, 2), (self._sheet, 1)), row(*self._fields.values()), on=self, gap=5)
        self._show_what_applies()

    @property
    def _chosen(self) -> Method:
        return self._methods[self.method.currentIndex()]

    @property
    def seed(self) -> int:
        return SEED.parse(self.lines[SEED].text())

    def validation(self) -> Validation:
        method = self._chosen
        numbers = {
            parameter.name: parameter.parse(self.lines[parameter].text())
            for parameter in METHODS[method].parameters
        }
        if method is Method.TEST_FILE:
            return Validation(method, test=self.test_path, test_sheet=self._sheet.text().strip() or None)
        return Validation(method, **numbers)

    def set(self, validation: Validation, seed: int) -> None:
        self.method.setCurrentIndex(self._methods.index(validation.method))
        for parameter, line in self.lines.items():
            value = seed if parameter is SEED else getattr(validation, parameter.name)
            line.setText(str(parameter.write(value)))
        self.set_test(validation.test or self.test_path)
        self._sheet.setText(validation.test_sheet or "")

    def saved(self) -> dict[str, Any]:
        typed = {parameter.name: line.text() for parameter, line in self.lines.items()}
        method = self._chosen.value
        return typed | {"method": method, "test": self.test_path, "sheet": self._sheet.text()}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.test_path = None
        self._test.setText(CHOOSE)
        self._test.setToolTip("")
        self.set_test(saved.get("test"))
        self._sheet.setText(saved.get("sheet", ""))
        self.method.setCurrentIndex(self._methods.index(saved.get("method", Method.K_FOLD)))
        for parameter, line in self.lines.items():
            line.setText(saved.get(parameter.name, str(parameter.default)))

    def set_test(self, path: str | None) -> None:
        if path:
            self.test_path = path
            self._test.setText(caption(Path(path).name[:32]))
            self._test.setToolTip(tooltip(path))
            self._sheet.clear()
            self._show_what_applies()

    def _choose_test(self) -> None:
        self.set_test(ask_open_path(self, "Choose the test file"))

    def _show_what_applies(self) -> None:
        method = self._chosen
        self.method.setToolTip(tooltip(METHODS[method].help))
        self._test.setVisible(method is Method.TEST_FILE)
        is_workbook = Path(self.test_path or "").suffix.lower() in WORKBOOK_SUFFIXES
        self._sheet.setVisible(method is Method.TEST_FILE and is_workbook)
        for parameter, field in self._fields.items():
            field.setVisible(parameter is SEED or parameter in METHODS[method].parameters)
