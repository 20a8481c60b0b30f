"""A form made from declared parameters."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from workbench.data.schema import Schema
from workbench.errors import Refusal
from workbench.gui.widgets.basics import STRETCH, button, column, combo, label, row, tooltip, with_properties
from workbench.gui.widgets.checklist import Checklist
from workbench.notation.parameters import (
    REQUIRED,
    Choice,
    ColumnName,
    Flag,
    Label,
    Number,
    Parameter,
    PluginSpec,
    settle,
    write_spec,
)
from workbench.notation.spec import Spec, Value
from workbench.registry import Registry


@dataclass(frozen=True)
class Field:
    widget: QWidget
    read: Callable[[], Value]


class Form(QWidget):
    """`schema` supplies the choices for columns and labels, and `registry` those for plugins."""

    changed = Signal()

    def __init__(
        self,
        parameters: Sequence[Parameter],
        spec: Spec,
        schema: Schema | None = None,
        registry: Registry | None = None,
    ) -> None:
        super().__init__()
        self._parameters = parameters
        self._id = spec.id
        self._schema = schema
        self._registry = registry
        self._layout = QFormLayout(self, verticalSpacing=5, horizontalSpacing=10)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.fields: dict[str, Field] = {}
        given = {key.lower(): value for key, value in spec.values.items()}
        for position, parameter in enumerate(parameters):
            self._add(position, parameter, given.get(parameter.name.lower()))
        self._show_what_applies()

    def values(self) -> dict[str, Value]:
        """Return what is typed in the fields that apply, unchecked."""
        shown = (name for name, field in self.fields.items() if not field.widget.isHidden())
        return {name: self.fields[name].read() for name in shown}

    def spec(self) -> Spec:
        """Return the shortest SPEC for the form's values, or refuse if one of them is wrong."""
        given = {name: value for name, value in self.values().items() if value not in ("", ())}
        return write_spec(self._id, self._parameters, settle(self._parameters, Spec(self._id, given)))

    def _add(self, position: int, parameter: Parameter, value: "Value | None") -> None:
        if value is None:
            value = "" if parameter.default is REQUIRED else parameter.write(parameter.default)
        field = self._field(parameter, value, partial(self._edited, parameter))
        self.fields[parameter.name] = field
        caption = label(parameter.label)
        caption.setBuddy(field.widget)
        field.widget.setAccessibleName(parameter.label)
        for part in (caption, field.widget):
            part.setToolTip(tooltip(parameter.help))
        self._layout.insertRow(position, caption, field.widget)

    def _field(self, parameter: Parameter, value: Value, edited: Callable[[], None]) -> Field:
        if isinstance(parameter, Flag):
            return _flag_field(parameter, value, edited)
        items = [value] if isinstance(value, str) else value
        texts = [str(item) for item in items if item]
        choices = self._choices(parameter)
        if choices is None:
            return _typed_field(parameter, texts, edited)
        # A value that was given stays on offer, even if it is none of the choices.
        choices = {**choices, **{text: text for text in texts if text not in choices}}
        if parameter.many:
            return _ticked_field(parameter, choices, texts, edited)
        return _chosen_field(parameter, choices, texts, edited)

    def _choices(self, parameter: Parameter) -> Mapping[str, str] | None:
        """Return each allowed value with its title, or `None` if the value is typed."""
        if isinstance(parameter, PluginSpec) and self._registry:
            return {plugin.id: plugin.title for plugin in self._registry.of_kind(parameter.kind)}
        texts: Sequence[str] = ()
        if isinstance(parameter, Choice):
            texts = parameter.choices
        elif isinstance(parameter, ColumnName) and self._schema:
            texts = self._schema.names
        elif isinstance(parameter, Label) and self._schema:
            owner = self._schema.target
            if "column" in self.fields:
                owner = self._schema[str(self.fields["column"].read())]
            texts = owner.labels if owner else ()
        return {str(text): str(text) for text in texts} or None

    def _edited(self, parameter: Parameter) -> None:
        if isinstance(parameter, ColumnName):  # another column has other labels
            for position, other in enumerate(self._parameters):
                if isinstance(other, Label):
                    self._layout.removeRow(position)
                    self._add(position, other, None)
        self._show_what_applies()
        self.changed.emit()

    def _show_what_applies(self) -> None:
        settings = {parameter.name: parameter.default for parameter in self._parameters}
        for parameter in self._parameters:
            with suppress(Refusal):  # a half-typed value is reported when the form is used
                settings[parameter.name] = parameter.parse(self.fields[parameter.name].read())
        for position, parameter in enumerate(self._parameters):
            self._layout.setRowVisible(position, parameter.applies(settings))


def _flag_field(parameter: Flag, value: Value, edited: Callable[[], None]) -> Field:
    box = with_properties(QCheckBox(), checked=parameter.parse(value))
    box.toggled.connect(lambda: edited())
    return Field(box, lambda: parameter.write(box.isChecked()))


def _typed_field(parameter: Parameter, texts: list[str], edited: Callable[[], None]) -> Field:
    line = QLineEdit(", ".join(texts))
    line.textChanged.connect(lambda: edited())
    return Field(line, lambda: _typed_value(parameter, line.text().strip()))


def _typed_value(parameter: Parameter, text: str) -> Value:
    if parameter.many:
        return tuple(part.strip() for part in text.split(",") if part.strip())
    has_decimal_comma = type(parameter) is Number and text.startswith("0,")
    return text.replace(",", ".") if has_decimal_comma else text


def _ticked_field(
    parameter: Parameter, choices: Mapping[str, str], texts: list[str], edited: Callable[[], None]
) -> Field:
    ticks = Checklist(parameter.label)
    ticks.set_items(list(choices.values()), [choices[text] for text in texts])
    ticks.setMaximumHeight(190)
    ticks.changed.connect(edited)
    by_title = {title: text for text, title in choices.items()}
    return Field(ticks, lambda: tuple(by_title[title] for title in ticks.ticked()))


def _chosen_field(
    parameter: Parameter, choices: Mapping[str, str], texts: list[str], edited: Callable[[], None]
) -> Field:
    values = list(choices)
    box = combo(parameter.label)
    box.addItems(list(choices.values()))
    box.setCurrentIndex(values.index(texts[0]) if texts else 0)
    box.currentIndexChanged.connect(lambda: edited())
    return Field(box, lambda: values[box.currentIndex()] if box.currentIndex() >= 0 else "")


class FormDialog(QDialog):
    """Asks for a form's values, and stays open until they are acceptable."""

    submitted = Signal(str)

    def __init__(self, parent: QWidget, title: str, help: str, form: Form, verb: str = "Apply") -> None:
        super().__init__(parent)
        with_properties(self, minimumWidth=420)
        self.setWindowTitle(title)
        self.form = form
        self.problem = label(style="error", wrap=True)
        self.problem.hide()
        self.submit_button = button(verb, self.submit, "primary")
        self.submit_button.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), self.submit_button)
        column(
            label(help, "faint", wrap=True), form, self.problem, STRETCH, buttons, on=self, margin=16, gap=12
        )
        self.finished.connect(self.deleteLater)

    def submit(self) -> None:
        try:
            spec = self.form.spec()
        except Refusal as refusal:
            self.refuse(str(refusal))
        else:
            self.submit_button.setEnabled(False)
            self.submitted.emit(str(spec))

    def refuse(self, message: str) -> None:
        self.submit_button.setEnabled(True)
        self.problem.setText(message)
        self.problem.show()
