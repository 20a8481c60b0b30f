"""What scikit-learn's fitted models are saved as: the few arrays that they predict from.

Each class answers as the library's does, to rounding error. Each function reads a fitted model of the library.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.store.stand_ins import check_children, check_columns

NO_CHILD = -1
NODE = np.dtype(
    [("left_child", np.int64), ("right_child", np.int64), ("feature", np.int64), ("threshold", np.float64)]
)


@dataclass(frozen=True, eq=False)
class ClassShares:
    """It gives every row the same probabilities."""

    classes_: np.ndarray
    shares: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.tile(self.shares, (len(X), 1))


def class_shares_of(dummy: Any) -> ClassShares:
    return ClassShares(dummy.classes_, dummy.class_prior_)


@dataclass(frozen=True, eq=False)
class LogOdds:
    """A logistic regression. With two classes it has one row of coefficients, which speaks for the second."""

    classes_: np.ndarray
    coef_: np.ndarray
    intercept_: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        from scipy.special import expit, softmax

        log_odds = X @ self.coef_.T + self.intercept_
        if len(self.coef_) > 1:
            return softmax(log_odds, axis=1)
        risks = expit(log_odds)
        return np.hstack([1 - risks, risks])


def log_odds_of(logistic: Any) -> LogOdds:
    return LogOdds(logistic.classes_, logistic.coef_, logistic.intercept_)


@dataclass(frozen=True, eq=False)
class Components:
    """It projects centred rows on principal components."""

    mean: np.ndarray
    components: np.ndarray

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X @ self.components.T - self.mean[None] @ self.components.T


def components_of(pca: Any) -> Components:
    return Components(pca.mean_, pca.components_)


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """The rows that k-nearest neighbours searches, and how it does. The search is built anew from them."""

    X: np.ndarray
    y: np.ndarray
    k: int
    votes: str
    distance: str

    @property
    def _settings(self) -> dict[str, Any]:
        return {"n_neighbors": self.k, "weights": self.votes, "metric": self.distance}


@dataclass(frozen=True, eq=False)
class Neighbours(TrainingRows):
    """It lets the nearest rows vote on the class."""

    @property
    def classes_(self) -> np.ndarray:
        return self._search.classes_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._search.predict_proba(X)

    @cached_property
    def _search(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(**self._settings).fit(self.X, self.y)


@dataclass(frozen=True, eq=False)
class NumberNeighbours(TrainingRows):
    """It averages the outcomes of the nearest rows."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._search.predict(X)

    @cached_property
    def _search(self) -> Any:
        from sklearn.neighbors import KNeighborsRegressor

        return KNeighborsRegressor(**self._settings).fit(self.X, self.y)


# scikit-learn has no public way to read the rows that it keeps.


def neighbours_of(knn: Any) -> Neighbours:
    return Neighbours(knn._fit_X, knn.classes_[knn._y], knn.n_neighbors, knn.weights, knn.metric)


def number_neighbours_of(knn: Any) -> NumberNeighbours:
    return NumberNeighbours(knn._fit_X, knn._y, knn.n_neighbors, knn.weights, knn.metric)


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """A row goes left at a node if its value is at most the threshold."""

    nodes: np.ndarray
    class_shares: np.ndarray
    """A row for each node."""

    def __post_init__(self) -> None:
        splits = np.flatnonzero(self.nodes["left_child"] != NO_CHILD)
        children = self.nodes[splits]
        check_children(splits, children["left_child"], children["right_child"], len(self.nodes))

    def shares_for(self, X: np.ndarray) -> np.ndarray:
        """Return the class shares of the leaf that each row reaches."""
        left = self.nodes["left_child"].copy()
        right = self.nodes["right_child"].copy()
        tested = self.nodes["feature"].copy()
        thresholds = self.nodes["threshold"].copy()
        check_columns(tested[left != NO_CHILD], X.shape[1])
        reached = np.zeros(len(X), np.intp)
        rows = np.arange(len(X))
        while len(rows := rows[left[reached[rows]] != NO_CHILD]):
            splits = reached[rows]
            # scikit-learn's trees compare in single precision.
            goes_left = X[rows, tested[splits]].astype(np.float32) <= thresholds[splits]
            reached[rows] = np.where(goes_left, left[splits], right[splits])
        return self.class_shares[reached]


def decision_tree_of(fitted: Any) -> DecisionTree:
    tree = fitted.tree_
    nodes = np.zeros(tree.node_count, NODE)
    nodes["left_child"] = tree.children_left
    nodes["right_child"] = tree.children_right
    nodes["feature"] = tree.feature
    nodes["threshold"] = tree.threshold
    return DecisionTree(nodes, tree.value[:, 0].copy())


@dataclass(frozen=True, eq=False)
class AveragedTrees:
    """It gives the mean of its trees' class shares."""

    classes_: np.ndarray
    trees: list[DecisionTree]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(X), len(self.classes_)))
        for tree in self.trees:
            totals += tree.shares_for(X)
        return totals / len(self.trees)


def averaged_trees_of(forest: Any) -> AveragedTrees:
    return AveragedTrees(forest.classes_, [decision_tree_of(tree) for tree in forest.estimators_])


@dataclass(frozen=True, eq=False)
class VotingTrees:
    """AdaBoost's SAMME (Zhu et al., 2009), with K classes.

    Each tree adds its weight to the class that it chooses, and takes 1/(K - 1) of it from each other class. The
    probabilities are the softmax of these sums, over the total weight and over K - 1.
    """

    classes_: np.ndarray
    trees: list[DecisionTree]
    weights: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        from scipy.special import softmax

        classes = len(self.classes_)
        sums = np.zeros((len(X), classes))
        for tree, weight in zip(self.trees, self.weights, strict=True):
            is_chosen = tree.shares_for(X).argmax(axis=1)[:, None] == np.arange(classes)
            sums += np.where(is_chosen, weight, -1 / (classes - 1) * weight)
        return softmax(sums / self.weights.sum() / (classes - 1), axis=1)


def voting_trees_of(adaboost: Any) -> VotingTrees:
    trees = [decision_tree_of(tree) for tree in adaboost.estimators_]
    return VotingTrees(adaboost.classes_, trees, adaboost.estimator_weights_[: len(trees)])
