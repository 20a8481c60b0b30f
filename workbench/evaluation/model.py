"""A classifier fitted behind its steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from workbench.data.matrix import Matrix
from workbench.errors import exit_refused
from workbench.evaluation.outputs import (
    check_classes,
    checked_finite,
    checked_labels,
    checked_numbers,
    checked_probabilities,
)
from workbench.evaluation.preparation import Preparer, dense
from workbench.outcomes.classes.correction import row_shares
from workbench.outcomes.classes.policy import Policy, Prediction
from workbench.registry import Configured, Context
from workbench.registry.plugin import ANSWERS, LABELS, PROBABILITIES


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

    @property
    def answers_by(self) -> str:
        return answering_method(self.estimator)

    @property
    def ranks(self) -> bool:
        """Whether it orders the patients, and gives more than their classes."""
        return self.answers_by != LABELS

    def predict(self, X: np.ndarray) -> Prediction:
        return self.policy.apply(self.scores(self.prepare(X)))

    @exit_refused()
    def prepare(self, X: np.ndarray) -> np.ndarray:
        prepared = X
        for stage in self.stages:
            prepared = dense(stage.transform(prepared))
        return checked_numbers(prepared, (len(X), len(self.context.features)), "transform")

    @exit_refused()
    def scores(self, prepared: np.ndarray) -> np.ndarray:
        """The estimator's own probabilities, with a column for each declared class."""
        scores = np.tile(self.shares, (len(prepared), 1))
        if self.estimator is not None and len(prepared):
            scores[:] = 0
            scores[:, np.asarray(self.estimator.classes_, np.intp)] = class_scores(self.estimator, prepared)
        return scores


def as_made(fold: Preparer, model: Configured) -> Configured:
    """The model with the options that suit the methods that its estimator turns out to have."""
    train = fold.suited(fold.after(model.steps), model.plugin.takes).train
    method = answering_method(model.make(fold.context(train)))
    return model if method == model.answers_by else model.answering_by(method)


def fit_model(fold: Preparer, model: Configured) -> tuple[Model, np.ndarray]:
    """The model fitted on the fold's training rows, with its scores as they come; and the prepared test rows."""
    prepared = fold.suited(fold.after(model.steps), model.plugin.takes)
    train = prepared.train
    context = fold.context(train)
    shares = _learned_shares(model, train)
    estimator = None
    if np.count_nonzero(shares) > 1:
        estimator = model.make(context)
        with exit_refused():
            estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
        check_classes(estimator, len(shares))
    policy = Policy(np.zeros(len(shares)))
    return Model(prepared.stages, estimator, context, shares, policy, model.learns_correction), prepared.test


def _learned_shares(model: Configured, train: Matrix) -> np.ndarray:
    if model.evens_classes:
        present = train.class_shares() > 0
        return present / present.sum()
    if model.plugin.takes.weights and not model.balances:
        return train.class_shares()
    return row_shares(train)


def answering_method(estimator: Any) -> str:
    """The best of `ANSWERS` that the estimator has. Without an estimator, the class shares are the answer."""
    return next((method for method in ANSWERS if hasattr(estimator, method)), PROBABILITIES)


def class_scores(estimator: Any, X: np.ndarray) -> np.ndarray:
    """A column for each of the estimator's classes, in rows that add up to 1."""
    classes = np.asarray(estimator.classes_)
    method = answering_method(estimator)
    answer = getattr(estimator, method)(X)
    if method == PROBABILITIES:
        return checked_probabilities(answer, (len(X), len(classes)))
    if method == LABELS:
        return checked_labels(answer, len(X), classes, method)[:, None] == classes
    if len(classes) == 2 and np.ndim(answer) == 1:  # it speaks for the second class
        margins = checked_finite(answer, (len(X),), method)
        return softmax(np.column_stack([-margins, margins]), axis=1)
    return softmax(checked_finite(answer, (len(X), len(classes)), method), axis=1)
