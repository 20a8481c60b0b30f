"""A classifier fitted behind its steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from workbench.data.matrix import Matrix
from workbench.evaluation.correction import row_shares
from workbench.evaluation.policy import Policy, Prediction
from workbench.evaluation.preparation import Preparer, dense
from workbench.registry import Configured, Context


@dataclass(frozen=True, eq=False)
class Model:
    stages: tuple[Any, ...]
    estimator: Any
    """`None` if the training rows had only one class."""
    context: Context
    shares: np.ndarray
    """The class shares that the estimator was meant to learn, after any resampling or class weights."""
    policy: Policy
    learns_correction: bool = False
    """As in `Configured`."""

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
    """The model fitted on the fold's training rows, with its scores as they come; and the prepared test rows."""
    prepared = fold.suited(fold.after(model.steps), model.plugin.takes)
    train = prepared.train
    context = fold.context(train)
    shares = _learned_shares(model, train)
    estimator = None
    if np.count_nonzero(shares) > 1:
        estimator = model.make(context)
        estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
    policy = Policy(np.zeros(len(shares)))
    return Model(prepared.stages, estimator, context, shares, policy, model.learns_correction), prepared.test


def _learned_shares(model: Configured, train: Matrix) -> np.ndarray:
    if model.evens_classes:
        present = train.class_shares() > 0
        return present / present.sum()
    if model.plugin.takes.weights and not model.balances:
        return train.class_shares()
    return row_shares(train)


def class_scores(estimator: Any, X: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    if hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
    return estimator.predict(X)[:, None] == estimator.classes_
