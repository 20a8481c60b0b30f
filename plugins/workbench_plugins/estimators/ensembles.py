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


class Ensemble(MixedClassifier):
    """Members get the table as it is, with its gaps and label positions."""

    members: Sequence[Any]
    label_counts = None

    def fit(self, X: Any, y: Any, groups: Any = None, stop: StopFlag | None = None) -> Self:
        X, y = self._training_data(X, y)
        if not self.members:
            raise ValueError("An ensemble needs at least one member.")
        table = Matrix(X, (), y, (), groups=None if groups is None else units(len(y), np.asarray(groups)))
        self._fit_table(table, stop or StopFlag())
        return self

    def _fit_table(self, table: Matrix, stop: StopFlag) -> None:
        self.members_ = [_fitted(member, table, stop) for member in self.members]

    def _opinion(self, fitted: Any, X: np.ndarray) -> np.ndarray:
        """A member's probabilities, with a column also for each class that its training rows lacked."""
        scores = np.zeros((len(X), len(self.classes_)))
        scores[:, fitted.classes_] = class_scores(fitted, X)
        return scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = all(get_tags(member).input_tags.allow_nan for member in self.members)
        return tags


class Vote(Ensemble):
    """`soft` averages the members' probabilities. `hard` counts their votes, and settles a tie as `soft` would."""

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
        return (votes + 1e-6 * opinions).mean(axis=0) / (1 + 1e-6)


class Stack(Ensemble):
    """Stacked generalisation (Wolpert, 1992).

    `final` learns from the members' out-of-fold probabilities; the members are then refitted on all rows.
    The inner folds keep each group, and the copies of one row, together.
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
        for test in stratified_folds(table.y, groups, self.folds, np.random.default_rng(self.random_state)):
            train = table.take(Split(test).train(len(table)))
            if len(train):  # a table of one group has nothing to hold out
                opinions[test] = self._opinions(
                    [_fitted(each, train, stop) for each in self.members], table.X[test]
                )
        self.final_ = _fitted(self.final, Matrix(opinions, (), table.y, (), groups=groups), stop)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self._opinion(self.final_, self._opinions(self.members_, X))

    def _opinions(self, fitted: Sequence[Any], X: np.ndarray) -> np.ndarray:
        return np.hstack([self._opinion(member, X) for member in fitted])


def _fitted(estimator: Any, table: Matrix, stop: StopFlag) -> Any:
    stop.check()
    offered = {"groups": table.groups, "stop": stop}
    taken = {name: value for name, value in offered.items() if has_fit_parameter(estimator, name)}
    return clone(estimator).fit(table.X, table.y, **taken)
