"""Everything that follows from predicted numbers."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.evaluation.patient_test import Influence
from workbench.evaluation.scores import Scores


class NumberPrediction(NamedTuple):
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    """The ends of each 95% prediction interval. The model of a fold has none, and gives NaN."""


@dataclass(frozen=True, eq=False)
class Errors:
    """Some rows' predictions less their true values. The means in its scores go by the rows' weights."""

    truth: np.ndarray
    predicted: np.ndarray
    weights: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        return self.predicted - self.truth

    @property
    def deviations(self) -> np.ndarray:
        """The true values less their mean, which are all exactly 0 if the values are equal."""
        shifted = self.truth - self.truth[0]
        return shifted - self.mean(shifted)

    def mean(self, values: np.ndarray) -> float:
        return float(values @ self.weights / self.weights.sum())

    def metric(self, name: str) -> float:
        return self.influence(name).value

    def influence(self, name: str) -> Influence:
        """Return a score with each row's first-order part in it. The score is NaN if it is undefined.

        MAE is the mean of |error|, RMSE is √(mean of error²), and R² is 1 − (mean of error²) / (variance of the
        true values).
        """
        undefined = Influence(np.nan, np.zeros(len(self.truth)))
        if not len(self.truth):
            return undefined
        scale = float(np.abs(self.truth).max()) or 1.0
        if name == "mae":
            return replace(self._of_mean(np.abs(self.errors)), scale=scale)
        squared = self._of_mean(np.square(self.errors))
        if name == "rmse":
            root = float(np.sqrt(squared.value))
            return Influence(root, squared.parts / (2 * root or 1), scale=scale)
        variance = self._of_mean(np.square(self.deviations))
        if not variance.value:
            return undefined
        unexplained = squared.value / variance.value
        return Influence(1 - unexplained, (unexplained * variance.parts - squared.parts) / variance.value)

    def _of_mean(self, values: np.ndarray) -> Influence:
        mean = self.mean(values)
        return Influence(mean, self.weights * (values - mean) / self.weights.sum())


@dataclass(frozen=True, eq=False)
class NumberScores(Scores):
    prediction: NumberPrediction

    def errors(self, entries: np.ndarray | None = None) -> Errors:
        """Return the errors of these entries, or else of all that are scored."""
        entries = self.tested.scored if entries is None else entries
        return Errors(
            self.tested.truth[entries], self.prediction.values[entries], self.tested.weights_of(entries)
        )
