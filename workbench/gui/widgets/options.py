"""Tuning and the decision rule, which hold for all the ticked models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui.widgets.basics import OneLine, button, having, row, tooltip
from workbench.gui.widgets.form import Form, FormDialog
from workbench.parameters import Choice
from workbench.registry import ModelSpec
from workbench.registry.model_spec import DECIDING, INNER_FOLDS, TUNE, TUNING
from workbench.spec import Spec, Value

SEARCH = Choice("search", "grid", "Try every combination, or a random few.", ("grid", "random"))
PARAMETERS = (*DECIDING, SEARCH, replace(TUNING[1], when=(SEARCH.name, ("random",))), TUNING[0], INNER_FOLDS)
FOR_TUNING = {SEARCH.name, *(parameter.name for parameter in TUNING)}


class OptionsBox(QWidget):
    def __init__(self) -> None:
        super().__init__()
        tip = "Chooses each model's settings inside every fold, so that the scores stay honest."
        self.tune = having(QCheckBox("Tune"), toolTip=tooltip(tip))
        self._values: Mapping[str, Value] = {}
        self._summary = OneLine(style="faint")
        self.more = button(
            "Options…", self._ask, "quiet", "The decision rule, recalibration and the kind of tuning."
        )
        row(self.tune, (self._summary, 1), self.more, on=self)

    def applied(self, models: Sequence[ModelSpec]) -> tuple[ModelSpec, ...]:
        """The models with these options. A model's own `tune` supplies just the values to try."""
        tuned, applied = self.tune.isChecked(), []
        shared = {name: value for name, value in self._values.items() if tuned or name not in FOR_TUNING}
        kind = str(shared.pop(SEARCH.name, SEARCH.default))
        for model in models:
            own = model.options.search
            search = {TUNE.name: Spec(kind, own.values if own else {}).nested} if tuned else {}
            applied.append(replace(model, option_values={**search, **shared}))
        return tuple(applied)

    def set_from(self, model: ModelSpec) -> None:
        search, values = model.options.search, dict(model.option_values)
        values.pop(TUNE.name, None)
        self.tune.setChecked(search is not None)
        self._set({**values, **({SEARCH.name: search.id} if search and search.id != SEARCH.default else {})})

    def _ask(self) -> None:
        help = "All of these are fixed on each fold's training rows. The search applies when Tune is ticked."
        dialog = FormDialog(self, "Options", help, Form(PARAMETERS, Spec("options", self._values)))
        dialog.submitted.connect(self._submitted)
        dialog.submitted.connect(dialog.accept)
        dialog.open()

    def _submitted(self, spec: str) -> None:
        self._set(Spec.parse(spec).values)

    def _set(self, values: Mapping[str, Value]) -> None:
        self._values = values
        self._summary.setText(Spec("", values).arguments.replace(",", ", "))
