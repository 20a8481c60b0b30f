"""A classifier fitted behind its steps."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from workbench.evaluation.preparation import Preparer, dense
from workbench.registry import Configured, Context


class Prediction(NamedTuple):
    classes: np.ndarray
    probabilities: np.ndarray
    """A column for each declared class."""


@dataclass(frozen=True, eq=False)
class Model:
    stages: tuple[Any, ...]
    estimator: Any
    """`None` if the training rows had only one class."""
    context: Context
    shares: np.ndarray
    """The class shares of the training rows as they were."""
    fitted_shares: np.ndarray
    """Those that the estimator saw, after any resampling."""

    def predict(self, X: np.ndarray) -> Prediction:
        for stage in self.stages:
            X = dense(stage.transform(X))
        return self.predict_prepared(X)

    def predict_prepared(self, X: np.ndarray) -> Prediction:
        scores = np.tile(self.shares, (len(X), 1))
        if self.estimator is not None and len(X):
            scores[:] = 0
            scores[:, self.estimator.classes_] = class_scores(self.estimator, X)
            if not np.isfinite(scores).all():
                raise ValueError("the model gave probabilities that are not numbers")
        classes = scores.argmax(axis=1)
        if not np.array_equal(self.shares, self.fitted_shares):
            # Resampling is meant to shift decisions. It must not shift risks, so Bayes' rule undoes that.
            scores *= self.shares / np.where(self.fitted_shares > 0, self.fitted_shares, 1)
            scores /= scores.sum(axis=1, keepdims=True)
        return Prediction(classes, scores)


def fit_model(fold: Preparer, model: Configured) -> tuple[Model, np.ndarray]:
    """The model fitted on the fold's training rows, and the fold's test rows prepared for it."""
    prepared = fold.suited(fold.after(model.steps), model.plugin.takes)
    train, estimator = prepared.train, None
    context, shares = fold.context(train), train.class_shares()
    if np.count_nonzero(shares) > 1:
        estimator = model.make(context)
        estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
    return Model(
        prepared.stages, estimator, context, fold.original.train.class_shares(), shares
    ), prepared.test


def class_scores(estimator: Any, X: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    if hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
    return estimator.predict(X)[:, None] == estimator.classes_
