"""Voting and stacking over any classifiers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import has_fit_parameter

from workbench.data.copies import copied_rows
from workbench.data.groups import joined
from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.evaluation.folds import Split, stratified_folds, units
from workbench.outcomes.classes.model import class_scores
from workbench_plugins.estimators.base import MixedClassifier

TIE_BREAK = 1e-6
"""The weight of the probabilities in a hard vote. It is too small to outweigh a single vote."""


class Ensemble(MixedClassifier):
    """A classifier made of others, which get the table as it is, with its gaps and label positions."""

    members: Sequence[Any]
    label_counts = None

    def fit(self, X: Any, y: Any, groups: Any = None, stop: StopFlag | None = None) -> Self:
        X, y = self._training_data(X, y)
        if not self.members:
            raise ValueError("An ensemble needs at least one member.")
        if groups is not None:
            groups = units(len(y), np.asarray(groups))
        self._fit_table(_unnamed_table(X, y, groups), stop or StopFlag())
        return self

    def _fit_table(self, table: Matrix, stop: StopFlag) -> None:
        self.members_ = [_fitted(member, table, stop) for member in self.members]

    def _opinion(self, fitted: Any, X: np.ndarray) -> np.ndarray:
        """Return a member's probabilities, with zeros for any class that its training rows lacked."""
        scores = np.zeros((len(X), len(self.classes_)))
        scores[:, fitted.classes_] = class_scores(fitted, X)
        return scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = all(get_tags(member).input_tags.allow_nan for member in self.members)
        return tags


class Vote(Ensemble):
    """Lets classifiers vote, each with the same weight.

    Args:
        members: The unfitted classifiers.
        voting: With "soft", a class scores the mean of the members' probabilities. With "hard", it scores its
            share of their votes, and a tie is settled as "soft" would.
    """

    def __init__(self, members: Sequence[Any], voting: str = "soft") -> None:
        self.members = members
        self.voting = voting

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        opinions = np.array([self._opinion(member, X) for member in self.members_])
        if self.voting == "soft":
            return opinions.mean(axis=0)
        if self.voting != "hard":
            raise ValueError("voting must be soft or hard.")
        votes = np.eye(len(self.classes_))[opinions.argmax(axis=2)]
        return (votes + TIE_BREAK * opinions).mean(axis=0) / (1 + TIE_BREAK)


class Stack(Ensemble):
    """Stacked generalisation: a final classifier learns from the members' out-of-fold probabilities.

    For new rows, it gets the probabilities of members that were fitted on all the training rows. The inner folds
    keep each group, and the copies of one row, together.

    Args:
        members: The unfitted classifiers.
        final: The unfitted classifier that combines them. It gets a column for each member and class.
        folds: The number of inner folds.
        random_state: The seed of the inner folds.

    References:
        Wolpert (1992), Stacked generalization, Neural Networks 5(2).
    """

    def __init__(self, members: Sequence[Any], final: Any, folds: int = 5, random_state: Any = None) -> None:
        self.members = members
        self.final = final
        self.folds = folds
        self.random_state = random_state

    def _fit_table(self, table: Matrix, stop: StopFlag) -> None:
        super()._fit_table(table, stop)
        groups = joined(table.groups, copied_rows(table))
        opinions = np.zeros((len(table), len(self.members) * len(self.classes_)))
        rng = np.random.default_rng(self.random_state)
        for test in stratified_folds(table.y, groups, self.folds, rng):
            train = table.take(Split(test).train(len(table)))
            if len(train):  # a table of one group has nothing to hold out
                fold_members = [_fitted(member, train, stop) for member in self.members]
                opinions[test] = self._opinions(fold_members, table.X[test])
        self.final_ = _fitted(self.final, _unnamed_table(opinions, table.y, groups), stop)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self._opinion(self.final_, self._opinions(self.members_, X))

    def _opinions(self, fitted: Sequence[Any], X: np.ndarray) -> np.ndarray:
        return np.hstack([self._opinion(member, X) for member in fitted])


def _unnamed_table(X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> Matrix:
    return Matrix(X, features=(), y=y, classes=(), groups=groups)


def _fitted(estimator: Any, table: Matrix, stop: StopFlag) -> Any:
    """Return a fitted copy of the estimator, which gets the groups and the flag if it takes them."""
    stop.check()
    offered = {"groups": table.groups, "stop": stop}
    taken = {name: value for name, value in offered.items() if has_fit_parameter(estimator, name)}
    return clone(estimator).fit(table.X, table.y, **taken)
