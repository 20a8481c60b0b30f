"""Editing the values that tuning tries for one model."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.errors import Refusal
from workbench.gui.widgets.form import Form, FormDialog
from workbench.notation.parameters import Parameter, PluginSpec
from workbench.notation.spec import Spec, parse_value, value_text
from workbench.registry import ModelSpec, Registry
from workbench.registry.model_spec import TUNE

HELP = (
    "The values to try, with commas between them. Write a list as [6,6]. A setting left blank is not tuned; "
    "blank them all to stop tuning."
)


class TuningDialog(FormDialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, registry: Registry, kind: str, model: ModelSpec) -> None:
        self._registry = registry
        self._kind = kind
        self._model = model
        configured = registry.configure(kind, model.with_options({TUNE.name: "grid"}))
        tunable = [
            parameter for parameter in configured.plugin.parameters if not isinstance(parameter, PluginSpec)
        ]
        lines = [
            Parameter(
                parameter.name, "", f"{parameter.help} Each is {parameter.expects}.", title=parameter.label
            )
            for parameter in tunable
        ]
        typed = {name: ", ".join(map(value_text, values)) for name, values in configured.grid.items()}
        super().__init__(parent, f"Tuning {configured.plugin.title}", HELP, Form(lines, Spec("grid", typed)))
        self.submitted.connect(self._check)

    def _check(self, spec: str) -> None:
        options = {name: value for name, value in self._model.option_values.items() if name != TUNE.name}
        try:
            typed = Spec.parse(spec).values
            grid = Spec("grid", {name: parse_value(f"[{text}]") for name, text in typed.items()})
            if grid.values:
                options[TUNE.name] = grid.nested
            model = replace(self._model, option_values=options)
            self._registry.configure(self._kind, model)
        except Refusal as refusal:
            self.refuse(str(refusal))
        else:
            self.chosen.emit(model)
            self.accept()
