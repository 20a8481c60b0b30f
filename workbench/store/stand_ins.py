"""Plain numpy in place of the fitted models whose state scikit-learn keeps private and its compiled code trusts."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields

from workbench.errors import Refusal

ROWS_AT_ONCE = 1000
BOOSTED_NODE_FIELDS = [
    "is_leaf",
    "feature_idx",
    "num_threshold",
    "missing_go_to_left",
    "left",
    "right",
    "value",
]


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """It answers as scikit-learn's HistGradientBoostingClassifier does."""

    classes_: np.ndarray
    baseline: np.ndarray
    """The log-odds that the trees add to: one for two classes, and otherwise one for each class."""
    trees: list[np.ndarray]
    """The nodes of each tree. Every round has a tree for each entry of `baseline`."""

    def __post_init__(self) -> None:
        _check_boosted(self.trees)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        from scipy.special import expit, softmax

        sums = _boosted_sums(self.baseline, self.trees, X)
        if len(self.baseline) > 1:
            return softmax(sums, axis=1)
        risks = expit(sums)
        return np.hstack([1 - risks, risks])


@dataclass(frozen=True, eq=False)
class BoostedNumberTrees:
    """It answers as scikit-learn's HistGradientBoostingRegressor does."""

    baseline: np.ndarray
    """The one number that the trees add to."""
    trees: list[np.ndarray]

    def __post_init__(self) -> None:
        _check_boosted(self.trees)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return _boosted_sums(self.baseline, self.trees, X)[:, 0]


def boosted_trees_of(classifier: Any) -> BoostedTrees:
    return BoostedTrees(classifier.classes_, *_baseline_and_trees(classifier))


def boosted_number_trees_of(regressor: Any) -> BoostedNumberTrees:
    if regressor.loss not in ("squared_error", "absolute_error", "quantile"):
        raise Refusal("Gradient boosting that predicts through a logarithm cannot be saved.")
    return BoostedNumberTrees(*_baseline_and_trees(regressor))


def _baseline_and_trees(fitted: Any) -> tuple[np.ndarray, list[np.ndarray]]:
    if fitted.is_categorical_ is not None:
        raise Refusal("Gradient boosting with categorical features cannot be saved.")
    # scikit-learn has no public way to read these.
    trees = [tree for trees_of_round in fitted._predictors for tree in trees_of_round]
    nodes = [repack_fields(tree.nodes[BOOSTED_NODE_FIELDS]) for tree in trees]
    return fitted._baseline_prediction.ravel(), nodes


def _check_boosted(trees: list[np.ndarray]) -> None:
    for nodes in trees:
        splits = np.flatnonzero(nodes["is_leaf"] == 0)
        check_children(splits, nodes["left"][splits], nodes["right"][splits], len(nodes))


def _boosted_sums(baseline: np.ndarray, trees: list[np.ndarray], X: np.ndarray) -> np.ndarray:
    sums = np.tile(baseline, (len(X), 1))
    for number, nodes in enumerate(trees):
        sums[:, number % len(baseline)] += nodes["value"][_boosted_leaves(nodes, X)]
    return sums


def _boosted_leaves(nodes: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the leaf that each row reaches."""
    check_columns(nodes["feature_idx"], X.shape[1])
    reached = np.zeros(len(X), np.intp)
    while len(rows := np.flatnonzero(nodes["is_leaf"][reached] == 0)):
        split = nodes[reached[rows]]
        values = X[rows, split["feature_idx"]]
        goes_left = np.where(np.isnan(values), split["missing_go_to_left"], values <= split["num_threshold"])
        reached[rows] = np.where(goes_left, split["left"], split["right"])
    return reached


def check_children(parents: np.ndarray, left: np.ndarray, right: np.ndarray, nodes: int) -> None:
    """Raise `ValueError` unless all children come after their parents in the tree, which rules out a loop."""
    are_inside = all(((parents < side) & (side < nodes)).all() for side in (left, right))
    if nodes == 0 or not are_inside:
        raise ValueError("a tree's branches lead outside it")


def check_columns(tested: np.ndarray, columns: int) -> None:
    """Raise `ValueError` unless each column that a tree tests is one of so many."""
    if ((tested < 0) | (tested >= columns)).any():
        raise ValueError("a tree asks for a column that there is not")


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelMachine:
    """What support vector machines for classes and for a number share."""

    vectors: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray
    kernel: str
    gamma: float
    degree: int
    coef0: float

    def _answers(self, X: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import pairwise_kernels

        shape = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        answers = []
        for start in range(0, len(X), ROWS_AT_ONCE):
            rows = X[start : start + ROWS_AT_ONCE]
            likeness = np.zeros((len(rows), 0))
            if len(self.vectors):  # a regression that fits within its tolerance has none
                likeness = pairwise_kernels(rows, self.vectors, self.kernel, filter_params=True, **shape)
            answers.append(self._weigh(likeness))
        return np.concatenate(answers)

    def _weigh(self, likeness: np.ndarray) -> np.ndarray:
        """Return the answers for rows that are so alike to each of the vectors."""
        return likeness @ self.coefficients[0] + self.intercepts[0]


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberSupportVectors(KernelMachine):
    """It answers as scikit-learn's SVR does."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._answers(X)


@dataclass(frozen=True, eq=False, kw_only=True)
class SupportVectors(KernelMachine):
    """It answers as scikit-learn's SVC does, whose classes compete in pairs."""

    classes_: np.ndarray
    sizes: np.ndarray
    """How many vectors each class has."""

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self._answers(X)

    def _weigh(self, likeness: np.ndarray) -> np.ndarray:
        classes = len(self.sizes)
        if classes == 2:
            return super()._weigh(likeness)
        vectors_of = [slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes)])]
        votes = np.zeros((len(likeness), classes))
        sums = np.zeros((len(likeness), classes))
        for (first, second), intercept in zip(combinations(range(classes), 2), self.intercepts, strict=True):
            margin = (
                likeness[:, vectors_of[first]] @ self.coefficients[second - 1, vectors_of[first]] + intercept
            )
            margin += likeness[:, vectors_of[second]] @ self.coefficients[first, vectors_of[second]]
            votes[:, [first, second]] += np.column_stack([margin >= 0, margin < 0])
            sums[:, [first, second]] += np.column_stack([margin, -margin])
        tie_breaks = sums / (3 * (np.abs(sums) + 1))  # within ±1/3, so they never outweigh a vote
        return votes + tie_breaks


def support_vectors_of(svc: Any) -> SupportVectors:
    if hasattr(svc, "predict_proba") or svc.decision_function_shape != "ovr":
        raise Refusal(
            "An SVC with probabilities of its own, or with one-against-one scores, cannot be saved."
        )
    return SupportVectors(classes_=svc.classes_, sizes=svc.n_support_, **_machine_fields(svc))


def number_support_vectors_of(svr: Any) -> NumberSupportVectors:
    return NumberSupportVectors(**_machine_fields(svr))


def _machine_fields(fitted: Any) -> dict[str, Any]:
    return {
        "vectors": fitted.support_vectors_,
        "coefficients": fitted.dual_coef_,
        "intercepts": fitted.intercept_,
        "kernel": fitted.kernel,
        "gamma": fitted._gamma,  # scikit-learn has no public way to read what "scale" came to
        "degree": fitted.degree,
        "coef0": fitted.coef0,
    }
