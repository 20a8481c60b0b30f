"""What does a fitted model say of new patients?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from workbench.analyses.anonymous import anonymous
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.predict.outside import Flags, outside_cohort, outside_notices, training_ranges
from workbench.data.dataset import Dataset
from workbench.data.matrix import to_matrix
from workbench.data.new_rows import NewRows, Recipe, middle_years, options_for_new_file
from workbench.data.notices import Notice
from workbench.data.options import ReadOptions
from workbench.data.reading.like import units_of
from workbench.data.schema import Role, Schema
from workbench.errors import Refusal
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.model import Model
from workbench.evaluation.tested import tested_new
from workbench.outcomes.classes.scores import Scores, Tested
from workbench.registry import Classifier, Configured, Plugin, View
from workbench.wording import count

_NOTHING_SAID = ReadOptions()


@dataclass(frozen=True, eq=False)
class Predictions:
    tested_data: Dataset
    classes: list[str]
    positive: int | None
    scores: Scores
    outside: Flags
    notices: tuple[str, ...]
    explanation: View | None = None

    @property
    def tested(self) -> Tested:
        return self.scores.tested

    @property
    def labels(self) -> list[str]:
        return [self.classes[label] for label in self.scores.prediction.classes]

    @property
    def reasons(self) -> list[str]:
        """Why each row lies outside the training cohort; empty if it does not."""
        reasons: list[list[str]] = [[] for _ in range(len(self.tested_data))]
        for reason, rows in self.outside.items():
            for row in np.flatnonzero(rows):
                reasons[row].append(reason)
        return list(map("; ".join, reasons))


@dataclass(frozen=True, eq=False)
class Predictor:
    """A model with all that it takes to read new patients. Its fields are the content of a model file."""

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
    """All that had a part in it, with the classifier first."""
    units: dict[str, str] = field(default_factory=dict)
    """The unit of each column whose cells had one, under the name that it was read with."""
    years: dict[str, int] = field(default_factory=dict)
    """The year in the middle of each column of dates. It gives a new year of two digits its century."""

    @classmethod
    def of(cls, result: ClassifyResult, model: ModelResult) -> "Predictor":
        if model.model is None:
            raise Refusal(f"{model.name} has no fitted model. {model.error or ''}".strip())
        data, cohort = result.data, cohort_of(result.data)
        for empty in set(data.schema.inputs) - set(cohort.inputs):
            data = data.with_column(empty.name, replace(empty, role=Role.IGNORED))
        as_read, edits, trained = anonymous(data)
        X, configured = cohort.matrix.X, model.configured
        return cls(
            configured.title,
            data.name,
            len(X),
            options_for_new_file(data),
            as_read,
            edits,
            replace(trained, positive=data.positive),
            np.column_stack([np.nanmin(X, axis=0), np.nanmax(X, axis=0)]),
            model.model,
            configured.gives_risks,
            tuple({(plugin.kind, plugin.id): plugin for plugin in _plugins(configured)}.values()),
            units_of(result.data),
            middle_years(result.data),
        )

    @property
    def classes(self) -> list[str]:
        return list(self.model.context.classes)

    def __str__(self) -> str:
        target = self.trained.target.name if self.trained.target else ""
        return f"{self.title} predicts {target}, as learned from {count(self.rows, 'row')} of {self.table}"

    def predict_file(self, path: str | Path, options: ReadOptions = _NOTHING_SAID) -> Predictions:
        rows = self._recipe().read_file(path, options)
        result = self._predict(rows)
        notices = outcome_notices(rows.data, result.tested)
        notices += outside_notices(rows, self.trained.inputs, self.ranges)
        return replace(result, notices=tuple(notices))

    def predict_one(self, texts: Mapping[str, str]) -> Predictions:
        """`texts` are the inputs as typed. One that is absent or blank is a gap."""
        result = self._predict(self._recipe().read_form(texts))
        plugin = self.plugins[0]
        if isinstance(plugin, Classifier) and plugin.explain and self.model.estimator is not None:
            row = self.model.prepare(to_matrix(result.tested_data, self.trained.inputs).X)[0]
            result = replace(
                result, explanation=plugin.explain(self.model.estimator, self.model.context, row)
            )
        return result

    def _recipe(self) -> Recipe:
        return Recipe(self.options, self.as_read, self.edits, self.trained, self.units, self.years)

    def _predict(self, rows: NewRows) -> Predictions:
        data = rows.data
        X = to_matrix(data, self.trained.inputs).X
        scores = Scores(tested_new(data), self.model.predict(X), self.gives_risks, ranks=self.model.ranks)
        positive = None if self.trained.positive is None else self.classes.index(self.trained.positive)
        outside = outside_cohort(rows, self.trained.inputs, self.ranges)
        return Predictions(data, self.classes, positive, scores, outside, data.notices)


def read_test_file(data: Dataset, path: str, sheet: str | None) -> Dataset:
    """Return the patients of a test file, read as the training table was, with notices of how they differ."""
    as_read = data.origin.schema if data.origin else data.schema
    recipe = Recipe(
        options_for_new_file(data), as_read, data.edits, data.schema, units_of(data), middle_years(data)
    )
    rows = recipe.read_file(path, ReadOptions(sheet=sheet))
    inputs = data.schema.inputs
    return rows.data.with_notices(*outside_notices(rows, inputs, training_ranges(data, inputs)))


def outcome_notices(test: Dataset, tested: Tested) -> list[str]:
    notices = list(test.notices)
    if not len(tested.scored):
        notices.append(f"'{test.name}' has no outcomes, so there are predictions but no scores.")
    elif unknown := len(test) - len(tested.scored):
        text = f"{count(unknown, 'test row')} with no known class, or a weight of 0, could not be scored."
        notices.append(Notice(text, text))
    return notices


def _plugins(configured: Configured) -> Iterator[Plugin]:
    yield configured.plugin
    values = [value if isinstance(value, tuple) else (value,) for value in configured.settings.values()]
    for part in (*configured.steps, *configured.cells, *(item for items in values for item in items)):
        if isinstance(part, Configured):
            yield from _plugins(part)
