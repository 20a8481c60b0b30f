"""A classifier fitted behind its steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from workbench.evaluation.policy import Policy, Prediction
from workbench.evaluation.preparation import Preparer, dense
from workbench.registry import Classifier, Configured, Context


@dataclass(frozen=True, eq=False)
class Model:
    stages: tuple[Any, ...]
    estimator: Any
    """`None` if the training rows had only one class."""
    context: Context
    shares: np.ndarray
    """The class shares that the estimator was fitted to, after any resampling or class weights."""
    policy: Policy

    def predict(self, X: np.ndarray) -> Prediction:
        return self.policy.apply(self.scores(self.prepare(X)))

    def prepare(self, X: np.ndarray) -> np.ndarray:
        for stage in self.stages:
            X = dense(stage.transform(X))
        return X

    def scores(self, prepared: np.ndarray) -> np.ndarray:
        """The estimator's own probabilities, with a column for each declared class."""
        scores = np.tile(self.shares, (len(prepared), 1))
        if self.estimator is not None and len(prepared):
            scores[:] = 0
            scores[:, self.estimator.classes_] = class_scores(self.estimator, prepared)
            if not np.isfinite(scores).all():
                raise ValueError("the model gave probabilities that are not numbers")
        return scores


def fit_model(fold: Preparer, model: Configured) -> tuple[Model, np.ndarray]:
    """The model as its settings stand, fitted on the fold's training rows; and the test rows prepared for it."""
    prepared = fold.suited(fold.after(model.steps), model.plugin.takes)
    train, estimator = prepared.train, None
    context, shares = fold.context(train), train.class_shares()
    if np.count_nonzero(shares) > 1:
        estimator = model.make(context)
        estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
    if isinstance(model.plugin, Classifier) and model.plugin.evens_classes(model.settings):
        shares = (shares > 0) / np.count_nonzero(shares)
    policy = Policy.undoing(shares, fold.original.train.class_shares())
    return Model(prepared.stages, estimator, context, shares, policy), prepared.test


def class_scores(estimator: Any, X: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    if hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
    return estimator.predict(X)[:, None] == estimator.classes_
