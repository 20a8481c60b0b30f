"""What does a fitted model say of new patients?"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.analyses.anonymous import anonymous
from workbench.analyses.classify_result import ClassifyResult, ModelResult
from workbench.analyses.outside import Flags, out_of_range, unseen_labels, unselected
from workbench.analyses.tested import tested_new
from workbench.data.dataset import Dataset
from workbench.data.edits import resolve
from workbench.data.edits.edit import typed
from workbench.data.formats import read_table
from workbench.data.matrix import to_matrix
from workbench.data.new_rows import conform, read_new_rows
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.errors import Refusal
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.model import Model
from workbench.evaluation.scores import Scores, Tested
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
        )

    @property
    def classes(self) -> list[str]:
        return list(self.model.context.classes)

    def __str__(self) -> str:
        target = self.trained.target.name if self.trained.target else ""
        return f"{self.title} predicts {target}, as learned from {count(self.rows, 'row')} of {self.table}"

    def predict_file(self, path: str | Path, options: ReadOptions = _NOTHING_SAID) -> Predictions:
        said = {name: value for name, value in asdict(options).items() if value is not None}
        data, outside = read_table(path, replace(self.options, **said), like=self.as_read), Flags()
        for text in self.edits:
            outside |= unselected(data, text)
            data = _replayed(data, text)
        conformed = conform(data, self.trained)
        result = self._predict(conformed, outside | unseen_labels(data, self.trained.inputs))
        notices = outcome_notices(result.tested_data, result.tested)
        if flagged := sum(map(bool, result.reasons)):
            notices.append(
                f"The training cohort does not cover {count(flagged, 'row')}. Each is predicted, but flagged: "
                "trust it less."
            )
        return replace(result, notices=tuple(notices))

    def predict_one(self, texts: Mapping[str, str]) -> Predictions:
        """`texts` are the inputs as typed. One that is absent or blank is a gap."""
        inputs = self.trained.inputs
        frame = pd.DataFrame({column.name: _cell(column, texts.get(column.name, "")) for column in inputs})
        data = Dataset("One patient", frame, Schema(tuple(inputs)))
        for text in self.edits:
            # The form has the trained names and labels already, but a typed 999 may still stand for a gap.
            data = _replayed(data, text) if resolve(text)[0].id == "missing" else data
        result, plugin = self._predict(conform(data, self.trained), {}), self.plugins[0]
        if isinstance(plugin, Classifier) and plugin.explain and self.model.estimator is not None:
            row = self.model.prepare(to_matrix(result.tested_data, inputs).X)[0]
            result = replace(
                result, explanation=plugin.explain(self.model.estimator, self.model.context, row)
            )
        return result

    def _predict(self, data: Dataset, outside: Flags) -> Predictions:
        X = to_matrix(data, self.trained.inputs).X
        flags = outside | dict(out_of_range(X, self.trained.inputs, self.ranges))
        scores = Scores(tested_new(data), self.model.predict(X), self.gives_risks)
        positive = None if self.trained.positive is None else self.classes.index(self.trained.positive)
        outside = {reason: rows for reason, rows in flags.items() if rows.any()}
        return Predictions(data, self.classes, positive, scores, outside, ())


def options_for_new_file(data: Dataset) -> ReadOptions:
    """What the user said of the training file holds for a new one too, but for where the table begins."""
    return replace(data.origin.asked if data.origin else _NOTHING_SAID, sheet=None, skip=None, separator=None)


def read_test_file(data: Dataset, path: str, sheet: str | None) -> Dataset:
    """The patients of a test file, read as the training table was."""
    as_read = data.origin.schema if data.origin else data.schema
    options = replace(options_for_new_file(data), sheet=sheet)
    return read_new_rows(path, as_read, data.edits, data.schema, options)


def outcome_notices(test: Dataset, tested: Tested) -> list[str]:
    notices = list(test.notices)
    if not len(tested.scored):
        notices.append(f"'{test.name}' has no outcomes, so there are predictions but no scores.")
    elif unknown := len(test) - len(tested.scored):
        notices.append(f"{count(unknown, 'test row')} with no known class could not be scored.")
    return notices


def _replayed(data: Dataset, text: str) -> Dataset:
    edit, settings = resolve(text)
    return edit.replay(data, **settings) if edit.replay else data


def _cell(column: Column, text: str) -> pd.Series:
    value = typed(column, text) if text.strip() else None
    if isinstance(value, float) and not np.isfinite(value):
        raise Refusal(f"'{column.name}' needs a number such as 1.5, not '{text}'.")
    kinds = {Kind.NUMERIC: float, Kind.DATE: "datetime64[us]"}
    return pd.Series([value], dtype=kinds.get(column.kind) or pd.CategoricalDtype(list(column.labels)))


def _plugins(configured: Configured) -> Iterator[Plugin]:
    yield configured.plugin
    values = [value if isinstance(value, tuple) else (value,) for value in configured.settings.values()]
    for part in (*configured.steps, *configured.cells, *(item for items in values for item in items)):
        if isinstance(part, Configured):
            yield from _plugins(part)
