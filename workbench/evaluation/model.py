"""An estimator fitted behind its steps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.errors import exit_refused
from workbench.evaluation.outputs import checked_numbers
from workbench.evaluation.preparation import dense
from workbench.evaluation.scores import Prediction
from workbench.registry import Context
from workbench.registry.plugin import LABELS


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """It predicts in three moves: it prepares the rows, asks the estimator, and concludes from the answers."""

    stages: tuple[Any, ...]
    """The fitted transformers that lead from the table's inputs to the estimator's."""
    estimator: Any
    """It is `None` if all training rows had the same outcome."""
    context: Context
    prior: np.ndarray
    """What it would answer for any row if the inputs told nothing."""

    @property
    def answers_by(self) -> str:
        """The estimator's method that its answers come from."""
        return LABELS

    @property
    def can_give_risks(self) -> bool:
        """Whether its predictions hold probabilities that could be meant as risks."""
        return False

    def predict(self, X: np.ndarray) -> Prediction:
        return self.conclude(self.answers(self.prepare(X)))

    @exit_refused()
    def prepare(self, X: np.ndarray) -> np.ndarray:
        prepared = X
        for stage in self.stages:
            prepared = dense(stage.transform(prepared))
        return checked_numbers(prepared, (len(X), len(self.context.features)), "transform")

    @exit_refused()
    def answers(self, prepared: np.ndarray) -> np.ndarray:
        """Return the estimator's own answers, with a row like `prior` for each prepared row."""
        if self.estimator is None or not len(prepared):
            return np.tile(self.prior, (len(prepared), 1))
        return self._ask_estimator(prepared)

    @abstractmethod
    def conclude(self, answers: np.ndarray) -> Prediction:
        """Return the prediction that follows from the estimator's answers."""

    @abstractmethod
    def _ask_estimator(self, prepared: np.ndarray) -> np.ndarray: ...
