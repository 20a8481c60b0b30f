"""The contract of a kind of outcome. A new kind is one folder in `workbench.outcomes` that fulfils it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice
from workbench.data.schema import Column, Kind, Schema
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import View
from workbench.evaluation.metric import Metric
from workbench.evaluation.model import Model
from workbench.evaluation.patient_test import Differences
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut, ModelResult, Trial
from workbench.evaluation.scores import Prediction
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.registry import Configured, Plugin, Supervised


class Interval(NamedTuple):
    """The 95% interval of a score."""

    low: float = np.nan
    high: float = np.nan


class Outcome(ABC):
    """What is predicted, and all that follows from its kind.

    An instance also holds the part of the question that needs no new fit, such as the positive class. Wherever a
    method takes `scores`, they are of the kind that `scores_of` returns.
    """

    name: ClassVar[str]
    """Its value for the key `outcome` in the JSON."""
    noun: ClassVar[str]
    """What it is, as in "it predicts a number"."""
    target_kind: ClassVar[Kind]
    """The kind of column that its target is."""
    has_positive_class: ClassVar[bool] = False
    task: ClassVar[str]
    """What predicting it is called in a heading, as in "Classification of heart"."""
    model_noun: ClassVar[str]
    """What its models are called for the user, as in "Tick a classifier"."""
    model_kind: ClassVar[type[Supervised]]
    """The kind of plugin that predicts it."""
    baseline_title: ClassVar[str]
    baseline_phrase: ClassVar[str]
    """The baseline inside a sentence, as in "a baseline that always predicts the mean"."""
    metrics: ClassVar[Mapping[str, Metric]]
    default_metric: ClassVar[str]
    """The score that models are compared on, unless the user picks another."""
    main_metrics: ClassVar[tuple[str, ...]]
    """The scores that are shown where there is no room for all."""
    importance_metric: ClassVar[str]
    """An input's importance is the drop in this score."""
    subgroup_metrics: ClassVar[Mapping[str, bool]]
    """The scores of a subgroup, each with whether its interval is shown."""

    # The table

    @classmethod
    @abstractmethod
    def of(cls, schema: Schema) -> Self | None:
        """Return the outcome that a table with a target asks about, if it is of this kind."""

    @abstractmethod
    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        """Return the table as a matrix, with this outcome as its `y`."""

    @abstractmethod
    def check(self, data: Dataset, usable: Matrix) -> list[Notice]:
        """Refuse a table that nothing can be learned from, or return notices. `usable` has the rows that count."""

    @abstractmethod
    def as_classes(self, table: Matrix) -> Matrix:
        """Return the table with classes as its `y`. They stratify the folds, and guide steps that need classes."""

    def as_classes_note(self) -> str:
        """Return the sentence that says what `as_classes` does, or nothing if it changes nothing."""
        return ""

    def fold_notices(self, table: Matrix, folds: int) -> list[Notice]:
        """Return notices about dividing the table into so many folds."""
        return []

    def tested_notices(self, tested: TestedRows) -> list[Notice]:
        """Return notices about the scores that these rows allow."""
        return []

    # Describing the table

    @abstractmethod
    def distribution_table(self, data: Dataset) -> Table:
        """Return how the outcome is distributed over the rows, or refuse if no row has one."""

    @abstractmethod
    def distribution_chart(self, data: Dataset) -> Chart: ...

    @abstractmethod
    def class_colours(self, classes: Sequence[str]) -> list[str]:
        """Return a colour for each of the classes that `as_classes` gave."""

    @property
    def measurements(self) -> tuple[str, ...]:
        """The names of its numeric columns, which can be correlated with the inputs."""
        return ()

    # Learning

    def check_step(self, step: Configured) -> None:
        """Refuse a step that cannot serve this outcome."""
        return

    @abstractmethod
    def suited(self, model: Configured) -> Configured:
        """Return the model with the defaults of this outcome, or refuse one that cannot serve it."""

    def as_made(self, fold: Preparer, model: Configured) -> Configured:
        """Return the model with the options that suit what its estimator turns out to give."""
        return model

    @abstractmethod
    def fit(self, fold: Preparer, model: Configured) -> tuple[Model, np.ndarray]:
        """Return the model fitted on the fold's training rows, and the fold's test rows prepared for it."""

    @abstractmethod
    def predict_held_out(self, model: Configured, held_out: HeldOut, table: Matrix) -> Prediction:
        """Return the predictions that tuning judges, from a model's answers on the inner folds of `table`."""

    @abstractmethod
    def finish(
        self,
        fitted: Any,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_alone: bool,
    ) -> Model:
        """Return the fitted model with whatever it must learn from inner folds. Only `held_out()` fits those.

        The model `is_alone` if the run has no other fits, whose errors `conclude` could take for its own.
        """

    @abstractmethod
    def conclude(
        self, result: ModelResult, trials: Sequence[Trial], tested: TestedRows, table: Matrix
    ) -> ModelResult:
        """Return the result with the scores of its trials, and with notices."""

    # Scores

    @abstractmethod
    def scores_of(self, tested: TestedRows, prediction: Prediction, model: Any = None) -> Any:
        """Return the predictions as `Scores`. `model` is the `Configured` or the `Predictor` that made them."""

    @abstractmethod
    def metric(self, scores: Any, name: str) -> float:
        """Return one of the `metrics`, which is NaN if it is undefined."""

    def overall(self, scores: Any) -> dict[str, float]:
        return {name: self.metric(scores, name) for name in self.metrics}

    @abstractmethod
    def by_fold(self, scores: Any) -> dict[str, np.ndarray]:
        """Return each metric in each fold that has scored rows."""

    @abstractmethod
    def intervals(self, scores: Any) -> dict[str, Interval]: ...

    @abstractmethod
    def interval_methods(self, scores: Any) -> tuple[dict[str, str], str]:
        """Return the name of the method behind each metric's interval, and an explanation of those names."""

    @abstractmethod
    def differences(self, models: Sequence[Any], validation: Validation, metric: str) -> Differences:
        """Return the test of each pair of these scores, in the order of `itertools.combinations`."""

    @abstractmethod
    def importance_scorer(self, fitted: Any, test: Matrix) -> Callable[[Prediction], float] | None:
        """Return a function that gives the `importance_metric` of predictions for these rows, if it is defined."""

    @abstractmethod
    def importance_weights(self, scores: Any) -> np.ndarray:
        """Return how much each fold counts in the `importance_metric`, or refuse a model that has none."""

    @abstractmethod
    def check_scores(self, scores: Any) -> None:
        """Raise `ValueError` if predictions do not fit their rows, as those of a damaged file may not."""

    # Saved files

    @abstractmethod
    def check_prediction(self, prediction: Prediction, rows: int) -> None:
        """Raise `ValueError` unless this is a prediction of this outcome for so many rows."""

    def earlier_model_fault(self, model: Any, plugins: Sequence[Plugin], *, is_weighted: bool) -> str | None:
        """Return what an earlier release got wrong in a fitted model, if anything, as a clause."""
        return None

    def earlier_result_fault(self, result: ModelResult, data: Dataset) -> str | None:
        """Return what an earlier release got wrong in a model's result on this table, if anything, as a clause."""
        return None

    # What is shown

    @property
    @abstractmethod
    def views(self) -> Sequence[View[Any]]:
        """Its own views of an `Evaluation`. The first shows how one model's predictions agree with the truth."""

    @abstractmethod
    def agreement_table(self, scores: Any) -> Table:
        """Return the table that sets the predictions against the truth."""

    def agreement_chart(self, scores: Any) -> Chart | None:
        """Return the figure that is shown in place of that table, if there is one."""
        return None

    @abstractmethod
    def prediction_columns(self, scores: Any, entries: np.ndarray) -> pd.DataFrame:
        """Return the true outcome of these entries, and then what was predicted for them."""

    @abstractmethod
    def answer(self, scores: Any) -> tuple[str, Table]:
        """Return the prediction for one patient, in a few words and in full."""

    def gaps_note(self) -> str:
        """Return the caution that goes with that answer if some of the patient's inputs are unknown."""
        return ""

    def subgroup_counts(self, scores: Any) -> dict[str, int]:
        """Return what a subgroup's line counts besides its rows."""
        return {}

    @abstractmethod
    def scores_note(self) -> str:
        """Return the sentence that goes below a table of scores."""

    # The JSON

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Return the keys that say what was predicted."""

    def scores_record(self, scores: Any | None) -> dict[str, Any]:
        """Return the keys that stand beside `metrics`. `scores` is `None` if there are none."""
        return {}

    @abstractmethod
    def prediction_record(self, scores: Any) -> dict[str, Any]:
        """Return the keys that give each row's prediction."""

    # The methods text

    @abstractmethod
    def question_sentence(self) -> str: ...

    @abstractmethod
    def model_sentences(self, models: Sequence[Configured], *, is_weighted: bool) -> Iterator[str]:
        """Yield what was done to the models' answers to make them predictions."""

    def strata_sentences(self) -> Iterator[str]:
        """Yield what the parts were stratified by, unless that goes without saying."""
        yield from ()

    @abstractmethod
    def design_sentences(self, tested: Sequence[TestedRows]) -> Iterator[str]:
        """Yield how the scores came from several folds. `tested` has the tested rows of each table."""

    @abstractmethod
    def score_sentences(self, models: Sequence[Any], *, is_brief: bool) -> Iterator[str]:
        """Yield how the intervals, and any further statistics, of these scores were found."""
