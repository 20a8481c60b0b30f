"""Any registered classifier as a part of another."""

from dataclasses import replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from workbench.data.matrix import Feature, Matrix
from workbench.engine import StopFlag
from workbench.errors import Refusal
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.training import Trainer
from workbench.outcomes.classes.outcome import Classes
from workbench.registry import Configured, Context


class Member(ClassifierMixin, BaseEstimator):
    """A configured classifier with its own steps and encoding, as one scikit-learn estimator.

    It takes the columns that `context` describes; if that lists none, whatever numeric columns it is given.
    """

    def __init__(self, configured: Configured, context: Context) -> None:
        self.configured = configured
        self.context = context

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None, stop: StopFlag | None = None
    ) -> Self:
        if self.configured.options.rule == "sensitivity":
            raise Refusal("Set a target sensitivity on the whole ensemble, not on one of its members.")
        features = self.context.features or tuple(Feature(f"x{column}") for column in range(X.shape[1]))
        table = Matrix(X, features, y, self.context.classes, groups=groups)
        self.classes_ = np.unique(y)
        fold = Preparer(table, X[:0], self.context.seed, stop or StopFlag())
        outcome = Classes("", self.context.classes, corrects_risks=False)
        self.model_ = Trainer(fold, outcome).train(self.configured).model
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X).probabilities[:, self.classes_]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict(X).classes

    def __sklearn_clone__(self) -> "Member":
        return Member(self.configured, self.context)  # both are frozen

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        return replace(tags, input_tags=replace(tags.input_tags, allow_nan=True))
