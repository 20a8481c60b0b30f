"""A classifier fitted behind its steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from workbench.data.matrix import Matrix
from workbench.errors import exit_refused
from workbench.evaluation.model import Model
from workbench.evaluation.outputs import check_classes, checked_finite, checked_labels, checked_probabilities
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.classes.correction import row_shares
from workbench.outcomes.classes.policy import ClassPrediction, Policy
from workbench.registry import Configured
from workbench.registry.plugin import ANSWERS, LABELS, PROBABILITIES


@dataclass(frozen=True, eq=False)
class ClassModel(Model):
    """Its answers have a column for each declared class.

    Its `prior` holds the class shares that the estimator was meant to learn, after any resampling or class weights.
    """

    policy: Policy
    learns_correction: bool = False
    """Whether risks are corrected on inner folds after balancing or row weights. In version 1 they were not."""

    @property
    def answers_by(self) -> str:
        return answering_method(self.estimator)

    @property
    def ranks(self) -> bool:
        """Whether it orders the patients, and gives more than their classes."""
        return self.answers_by != LABELS

    @property
    def can_give_risks(self) -> bool:
        return self.answers_by == PROBABILITIES or self.policy.is_recalibrated

    def conclude(self, answers: np.ndarray) -> ClassPrediction:
        return self.policy.apply(answers)

    def _ask_estimator(self, prepared: np.ndarray) -> np.ndarray:
        answers = np.zeros((len(prepared), len(self.prior)))
        answers[:, np.asarray(self.estimator.classes_, np.intp)] = class_scores(self.estimator, prepared)
        return answers


def fit_classifier(fold: Preparer, model: Configured) -> tuple[ClassModel, np.ndarray]:
    """Return the model fitted on the fold's training rows, with its scores as they come, and the test rows."""
    prepared = fold.for_model(model)
    train = prepared.train
    context = fold.context(train)
    shares = _learned_shares(model, train)
    estimator = None
    if np.count_nonzero(shares) > 1:
        estimator = model.make(context)
        with exit_refused():
            estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
        check_classes(estimator, len(shares))
    fitted = ClassModel(
        stages=prepared.stages,
        estimator=estimator,
        context=context,
        prior=shares,
        policy=Policy(np.zeros(len(shares))),
        learns_correction=model.learns_correction,
    )
    return fitted, prepared.test


def _learned_shares(model: Configured, train: Matrix) -> np.ndarray:
    if model.evens_classes:
        present = train.class_shares() > 0
        return present / present.sum()
    if model.plugin.takes.weights and not model.balances:
        return train.class_shares()
    return row_shares(train)


def answering_method(estimator: Any) -> str:
    """Return the best of `ANSWERS` that the estimator has. Without an estimator, the class shares are the answer."""
    return next((method for method in ANSWERS if hasattr(estimator, method)), PROBABILITIES)


def class_scores(estimator: Any, X: np.ndarray) -> np.ndarray:
    """Return a column for each of the estimator's classes, in rows that add up to 1."""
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
