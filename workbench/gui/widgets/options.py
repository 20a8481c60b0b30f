"""Tuning and the decision rule, which hold for all the ticked models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.gui.widgets.basics import OneLine, button, row, tooltip, with_properties
from workbench.gui.widgets.form import Form, FormDialog
from workbench.notation.parameters import Choice, Parameter
from workbench.notation.spec import Spec, Value
from workbench.outcomes.kinds import OUTCOMES
from workbench.registry import ModelSpec
from workbench.registry.model_spec import DECIDING, INNER_FOLDS, TUNE, TUNING

SEARCH = Choice("search", "grid", "Try every combination, or a random few.", ("grid", "random"))
FOR_TUNING = {SEARCH.name, *(parameter.name for parameter in TUNING)}


class OptionsBox(QWidget):
    def __init__(self) -> None:
        super().__init__()
        tip = "Chooses each model's settings inside every fold, so that the scores stay honest."
        self.tune = with_properties(QCheckBox("Tune"), toolTip=tooltip(tip))
        self._outcome = OUTCOMES[0]
        self._values: Mapping[str, Value] = {}
        self._summary = OneLine(style="faint")
        self.more = button(
            "Options…", self._ask, "quiet", "The decision rule, recalibration and the kind of tuning."
        )
        row(self.tune, (self._summary, 1), self.more, on=self)

    def set_outcome(self, outcome: type[Outcome]) -> None:
        """Offer the options that suit this kind of outcome. The others keep their values for later."""
        self._outcome = outcome
        self._set(self._values)

    def applied(self, models: Sequence[ModelSpec]) -> tuple[ModelSpec, ...]:
        """Return the models with these options, where they have none of their own. Their own grids stay."""
        return tuple(map(self._applied_to, models))

    def _applied_to(self, model: ModelSpec) -> ModelSpec:
        is_tuned = self.tune.isChecked() or bool(model.option_values.get(TUNE.name))
        shared = {
            name: value for name, value in self._in_force().items() if is_tuned or name not in FOR_TUNING
        }
        search_kind = str(shared.pop(SEARCH.name, SEARCH.default))
        values = {**shared, **model.option_values}
        if is_tuned:
            model_search = model.options.search
            values[TUNE.name] = Spec(search_kind, model_search.values if model_search else {}).nested
        return replace(model, option_values=values)

    def _parameters(self) -> list[Parameter]:
        tune_by, draws = TUNING
        deciding = [option for option in DECIDING if option in self._outcome.model_kind.options]
        scores = Choice(
            tune_by.name, tune_by.default, tune_by.help, ("auto", *self._outcome.metrics), title=tune_by.title
        )
        return [*deciding, SEARCH, replace(draws, when=(SEARCH.name, ("random",))), scores, INNER_FOLDS]

    def _in_force(self) -> dict[str, Value]:
        """Return the values that the outcome takes."""
        in_force = {}
        for parameter in self._parameters():
            if parameter.name in self._values:
                with suppress(Refusal):  # a score of another outcome
                    parameter.parse(self._values[parameter.name])
                    in_force[parameter.name] = self._values[parameter.name]
        return {name: value for name, value in self._values.items() if name in in_force}

    def set_from(self, models: Sequence[ModelSpec]) -> list[ModelSpec]:
        """Take over the options that all these models have, and return the models with what is left."""
        searches = [model.options.search for model in models]
        shared = dict(set.intersection(*(set(model.option_values.items()) for model in models)))
        shared.pop(TUNE.name, None)
        taken_over = set(shared.items())
        if all(searches):  # a search with a grid of its own stays with its model
            taken_over |= {(TUNE.name, kind) for kind in SEARCH.choices}
        if any(search and search.id == "random" for search in searches):
            shared[SEARCH.name] = "random"
        self.tune.setChecked(all(searches))
        self._set(shared)
        return [_without_options(model, taken_over) for model in models]

    def saved(self) -> dict[str, Any]:
        return {"tune": self.tune.isChecked(), "values": str(Spec("options", self._values))}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.tune.setChecked(saved.get("tune", False))
        self._submitted(saved.get("values", "options"))

    def clear(self) -> None:
        self.restore({})

    def _ask(self) -> None:
        help = "All of these are fixed on each fold's training rows. The search applies when Tune is ticked."
        dialog = FormDialog(
            self, "Options", help, Form(self._parameters(), Spec("options", self._in_force()))
        )
        dialog.submitted.connect(self._submitted)
        dialog.submitted.connect(dialog.accept)
        dialog.open()

    def _submitted(self, spec: str) -> None:
        self._set(Spec.parse(spec).values)

    def _set(self, values: Mapping[str, Value]) -> None:
        self._values = values
        self._summary.setText(Spec("", self._in_force()).arguments.replace(",", ", "))


def _without_options(model: ModelSpec, options: set[tuple[str, Value]]) -> ModelSpec:
    kept = {name: value for name, value in model.option_values.items() if (name, value) not in options}
    return replace(model, option_values=kept)
