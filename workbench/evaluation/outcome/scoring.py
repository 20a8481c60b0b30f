"""The third part of an outcome's contract: how good predictions of it are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from workbench.data.matrix import Matrix
from workbench.evaluation.metric import Metric
from workbench.evaluation.model import Model
from workbench.evaluation.patient_test import Differences
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.scores import Prediction, Scores
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.registry import Configured

M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=Scores)


class Interval(NamedTuple):
    """The 95% interval of a score."""

    low: float = np.nan
    high: float = np.nan


class Scoring(ABC, Generic[M, S]):
    """Derives every figure from the predictions, so that no view needs another fit."""

    metrics: ClassVar[Mapping[str, Metric]]
    default_metric: ClassVar[str]
    """The score that models are compared on, unless the user picks another."""
    importance_metric: ClassVar[str]
    """An input's importance is the drop in this score."""

    @abstractmethod
    def score_trials(
        self, result: ModelResult, trials: Sequence[Trial], tested: TestedRows, table: Matrix
    ) -> ModelResult:
        """Return the result with the scores of its trials, and with notices."""

    @abstractmethod
    def scores_of(self, tested: TestedRows, prediction: Prediction, model: Any = None) -> S:
        """Return the predictions as `Scores`. `model` is the `Configured` or the `Predictor` that made them."""

    @abstractmethod
    def metric(self, scores: S, name: str) -> float:
        """Return one of the `metrics`, which is NaN if it is undefined."""

    def overall(self, scores: S) -> dict[str, float]:
        return {name: self.metric(scores, name) for name in self.metrics}

    @abstractmethod
    def by_fold(self, scores: S) -> dict[str, np.ndarray]:
        """Return each metric in each fold that has scored rows."""

    @abstractmethod
    def intervals(self, scores: S) -> dict[str, Interval]: ...

    @abstractmethod
    def differences(self, models: Sequence[S], validation: Validation, metric: str) -> Differences:
        """Return the test of each pair of these scores, in the order of `itertools.combinations`."""

    def has_importance(self, model: Configured) -> bool:
        """Return whether the model's predictions have the `importance_metric`."""
        return True

    @abstractmethod
    def importance_scorer(self, fitted: M, test: Matrix) -> Callable[[Prediction], float] | None:
        """Return a function that gives the `importance_metric` of predictions for these rows, if it is defined."""

    @abstractmethod
    def importance_weights(self, scores: S) -> np.ndarray:
        """Return how much each fold counts in the `importance_metric`, or refuse a model that has none."""

    @abstractmethod
    def check_scores(self, scores: S) -> None:
        """Raise `ValueError` if predictions do not fit their rows, as those of a damaged file may not."""

    @abstractmethod
    def check_prediction(self, prediction: Prediction, rows: int) -> None:
        """Raise `ValueError` unless this is a prediction of this outcome for so many rows."""
