"""A fitted model with all that it takes to read new patients, and the request that it predict them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any, Self

import numpy as np

from workbench.analyses.analysis import Analysis
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.new_patients import outcome_notices
from workbench.analyses.outside import outside_cohort, outside_notices
from workbench.analyses.predict.methods import model_sentences, validation_sentences
from workbench.analyses.predict.result import Predictions
from workbench.analyses.predict.views import views_of
from workbench.data.anonymous import anonymous
from workbench.data.guessing.template import units_of
from workbench.data.matrix import to_matrix
from workbench.data.new_rows import NewRows, Recipe, middle_years, options_for_new_file
from workbench.data.notices import Notice, gravest_first, note
from workbench.data.options import ReadOptions
from workbench.data.privacy import file_name
from workbench.data.schema import Role, Schema
from workbench.data.source import Source
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.evaluation.model import Model
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.warm_up import with_parts
from workbench.outcomes.kinds import cohort_of, outcome_in
from workbench.registry import Plugin, Registry, Supervised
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
        return Predict(self, Source(str(path), options)).run()

    def predict_one(self, texts: Mapping[str, str]) -> Predictions:
        """Predict one patient. `texts` are the inputs as typed. One that is absent or blank is a gap."""
        result = Predict(self, Source("")).of_rows(self.recipe().read_form(texts))
        plugin = self.plugins[0]
        if isinstance(plugin, Supervised) and plugin.explain and self.model.estimator is not None:
            row = self.model.prepare(to_matrix(result.tested_data, self.trained.inputs).X)[0]
            result = replace(
                result, explanation=plugin.explain(self.model.estimator, self.model.context, row)
            )
        return result

    def recipe(self) -> Recipe:
        return Recipe(self.options, self.as_read, self.edits, self.trained, self.units, self.years)


@dataclass(frozen=True)
class Predict(Analysis[Predictions]):
    predictor: Predictor
    source: Source
    """The file of new patients. Its edits are the model's, so it has none of its own."""
    model_file: str = ""
    """Where the model is saved, if it is."""
    model_notices: tuple[Notice, ...] = ()
    """The warnings on opening that file."""

    kind = "predict"

    def run(self) -> Predictions:
        """Predict the file's patients, and score the model on those who have an outcome."""
        rows = self.predictor.recipe().read_file(self.source.path, self.source.options)
        return self._with_notices(self.of_rows(rows))

    def repeat(
        self, result: Predictions, registry: Registry, engine: Engine | None, control: Control | None
    ) -> Predictions:
        return self._with_notices(self.of_rows(result.rows))

    def of_rows(self, rows: NewRows) -> Predictions:
        """Return the predictions for rows that are already read, with only the notices of reading them."""
        start = perf_counter()
        predictor = self.predictor
        outcome = predictor.outcome
        table = outcome.encode(rows.data, predictor.trained.inputs)
        return Predictions(
            analysis=self,
            outcome=outcome,
            rows=rows,
            scores=outcome.scores_of(TestedRows.all_of(table), predictor.model.predict(table.X), predictor),
            outside=outside_cohort(rows, predictor.trained.inputs, predictor.ranges),
            notices=rows.data.notices,
            seconds=perf_counter() - start,
        )

    def views(self, result: Predictions) -> Sequence[View[Predictions]]:
        return views_of(result)

    def methods(self, subject: Subject[Predictions], references: References) -> Iterator[str]:
        model = self.predictor
        yield model.outcome.question_sentence()
        yield from model_sentences(model.title, model.plugins, references, table=model.table, rows=model.rows)
        yield from validation_sentences(subject)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "model": self.model_file, "source": self.source.to_json()}

    def arguments(self) -> list[str]:
        return [self.model_file or "MODEL", *self.source.arguments()]

    def shareable(self, result: Predictions, *, is_private: bool) -> Self:
        source = replace(self.source, path=file_name(self.source.path))
        return replace(self, source=source, model_file=file_name(self.model_file))

    def _with_notices(self, result: Predictions) -> Predictions:
        """Return the result with all that the user should know of the model and of a file's patients."""
        notices = outcome_notices(result.tested_data, result.tested)
        notices += outside_notices(result.rows, self.predictor.trained.inputs, self.predictor.ranges)
        notices += _gap_notices(result, self.predictor.trained)
        return replace(result, notices=(*self.model_notices, *gravest_first(notices)))


def _gap_notices(result: Predictions, trained: Schema) -> list[Notice]:
    """Return the outcome's caution about unknown inputs, if it has one and some patient has a gap."""
    inputs = result.tested_data.frame[[column.name for column in trained.inputs]]
    rows_with_gaps = int(inputs.isna().any(axis=1).sum())
    caution = result.outcome.gaps_note()
    if not rows_with_gaps or not caution:
        return []
    return [note(f"Some inputs are unknown in {count(rows_with_gaps, 'row')}. {caution}")]
