"""A fitted model with all that it takes to read new patients."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.new_patients import outcome_notices
from workbench.analyses.outside import outside_cohort, outside_notices
from workbench.analyses.predict.result import Predictions
from workbench.data.anonymous import anonymous
from workbench.data.guessing.template import units_of
from workbench.data.matrix import to_matrix
from workbench.data.new_rows import NewRows, Recipe, middle_years, options_for_new_file
from workbench.data.notices import gravest_first
from workbench.data.options import ReadOptions
from workbench.data.schema import Role, Schema
from workbench.errors import Refusal
from workbench.evaluation.model import Model
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.warm_up import with_parts
from workbench.outcomes.kinds import cohort_of, outcome_in
from workbench.registry import Plugin, Supervised
from workbench.registry.plugin import LABELS
from workbench.wording import count

_NOTHING_SAID = ReadOptions()


@dataclass(frozen=True, eq=False)
class Predictor:
    """Its fields are the content of a model file."""

    title: str
    table: str
    rows: int
    options: ReadOptions
    as_read: Schema
    edits: tuple[str, ...]
    trained: Schema
    ranges: np.ndarray
    """The lowest and the highest training value of each input."""
    model: Model
    gives_risks: bool
    plugins: tuple[Plugin, ...]
    """All that had a part in it, with the model's own first."""
    units: dict[str, str] = field(default_factory=dict)
    """The unit of each column whose cells had one, under the name that it was read with."""
    years: dict[str, int] = field(default_factory=dict)
    """The year in the middle of each column of dates. It gives a new year of two digits its century."""

    @classmethod
    def of(cls, result: ClassifyResult, model: ModelResult) -> "Predictor":
        if model.model is None:
            raise Refusal(f"{model.name} has no fitted model. {model.error or ''}".strip())
        data = result.data
        cohort = cohort_of(data)
        for empty in set(data.schema.inputs) - set(cohort.inputs):
            data = data.with_column(empty.name, replace(empty, role=Role.IGNORED))
        as_read, edits, trained = anonymous(data)
        X = cohort.matrix.X
        configured = model.configured
        parts = [configured, *with_parts([configured, *configured.combinations])]
        plugins = {(part.plugin.kind, part.plugin.id): part.plugin for part in parts}
        return cls(
            title=configured.title,
            table=data.name,
            rows=len(X),
            options=options_for_new_file(data),
            as_read=as_read,
            edits=edits,
            trained=replace(trained, positive=data.positive),
            ranges=np.column_stack([np.nanmin(X, axis=0), np.nanmax(X, axis=0)]),
            model=model.model,
            gives_risks=configured.gives_risks,
            plugins=tuple(plugins.values()),
            units=units_of(result.data),
            years=middle_years(result.data),
        )

    @cached_property
    def outcome(self) -> Outcome:
        outcome = outcome_in(self.trained)
        if outcome is None:
            raise ValueError("it has no target")
        return outcome

    @property
    def classes(self) -> list[str]:
        return list(self.model.context.classes)

    @property
    def ranks(self) -> bool:
        """Whether it gives more than a label, as `Configured.ranks` tells of a model in a run."""
        return self.model.answers_by != LABELS

    def __str__(self) -> str:
        target = self.trained.target.name if self.trained.target else ""
        return f"{self.title} predicts {target}, as learned from {count(self.rows, 'row')} of {self.table}"

    def predict_file(self, path: str | Path, options: ReadOptions = _NOTHING_SAID) -> Predictions:
        rows = self._recipe().read_file(path, options)
        result = self._predict(rows)
        notices = outcome_notices(rows.data, result.tested)
        notices += outside_notices(rows, self.trained.inputs, self.ranges)
        return replace(result, notices=gravest_first(notices))

    def predict_one(self, texts: Mapping[str, str]) -> Predictions:
        """Predict one patient. `texts` are the inputs as typed. One that is absent or blank is a gap."""
        result = self._predict(self._recipe().read_form(texts))
        plugin = self.plugins[0]
        if isinstance(plugin, Supervised) and plugin.explain and self.model.estimator is not None:
            row = self.model.prepare(to_matrix(result.tested_data, self.trained.inputs).X)[0]
            result = replace(
                result, explanation=plugin.explain(self.model.estimator, self.model.context, row)
            )
        return result

    def _recipe(self) -> Recipe:
        return Recipe(self.options, self.as_read, self.edits, self.trained, self.units, self.years)

    def _predict(self, rows: NewRows) -> Predictions:
        data = rows.data
        table = self.outcome.encode(data, self.trained.inputs)
        scores = self.outcome.scores_of(TestedRows.all_of(table), self.model.predict(table.X), self)
        outside = outside_cohort(rows, self.trained.inputs, self.ranges)
        return Predictions(self.outcome, data, scores, outside, data.notices)
