"""Plain numpy in place of the fitted models whose library state is private and is trusted by compiled code."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, Self

import numpy as np
from numpy.lib.recfunctions import repack_fields
from scipy.special import expit, softmax

from workbench.errors import Refusal

ROWS_AT_ONCE = 1000
BOOSTED_FIELDS = ["is_leaf", "feature_idx", "num_threshold", "missing_go_to_left", "left", "right", "value"]


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """Answers as scikit-learn's HistGradientBoostingClassifier does."""

    classes_: np.ndarray
    baseline: np.ndarray
    trees: list[np.ndarray]
    """Round by round, one for each entry of `baseline`."""

    def __post_init__(self) -> None:
        for nodes in self.trees:
            inner = np.flatnonzero(nodes["is_leaf"] == 0)
            check_children(inner, nodes["left"][inner], nodes["right"][inner], len(nodes))

    @classmethod
    def of(cls, fitted: Any) -> Self:
        if fitted.is_categorical_ is not None:
            raise Refusal("Gradient boosting with categorical features cannot be saved.")
        trees = [repack_fields(tree.nodes[BOOSTED_FIELDS]) for trees in fitted._predictors for tree in trees]
        return cls(fitted.classes_, fitted._baseline_prediction.ravel(), trees)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        sums = np.tile(self.baseline, (len(X), 1))
        for number, nodes in enumerate(self.trees):
            if not 0 <= nodes["feature_idx"].min() <= nodes["feature_idx"].max() < X.shape[1]:
                raise ValueError("a tree tests an input that the model lacks")
            at = np.zeros(len(X), np.intp)
            while len(rows := np.flatnonzero(nodes["is_leaf"][at] == 0)):
                node = nodes[at[rows]]
                values = X[rows, node["feature_idx"]]
                left = np.where(np.isnan(values), node["missing_go_to_left"], values <= node["num_threshold"])
                at[rows] = np.where(left, node["left"], node["right"])
            sums[:, number % len(self.baseline)] += nodes["value"][at]
        return np.hstack([1 - expit(sums), expit(sums)]) if sums.shape[1] == 1 else softmax(sums, axis=1)


@dataclass(frozen=True, eq=False)
class SupportVectors:
    """Answers as scikit-learn's SVC does, from the attributes that it documents."""

    classes_: np.ndarray
    vectors: np.ndarray
    sizes: np.ndarray
    """The vectors of each class."""
    coefficients: np.ndarray
    intercepts: np.ndarray
    kernel: str
    gamma: float
    degree: int
    coef0: float

    @classmethod
    def of(cls, fitted: Any) -> Self:
        if hasattr(fitted, "predict_proba") or fitted.decision_function_shape != "ovr":
            raise Refusal(
                "An SVC with probabilities of its own, or with one-against-one scores, cannot be saved."
            )
        return cls(
            fitted.classes_,
            fitted.support_vectors_,
            fitted.n_support_,
            fitted.dual_coef_,
            fitted.intercept_,
            fitted.kernel,
            fitted._gamma,
            fitted.degree,
            fitted.coef0,
        )

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        starts = range(0, len(X), ROWS_AT_ONCE)
        return np.concatenate([self._margins(X[start : start + ROWS_AT_ONCE]) for start in starts])

    def _margins(self, X: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import pairwise_kernels

        shape = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        likeness = pairwise_kernels(X, self.vectors, self.kernel, filter_params=True, **shape)
        if len(self.sizes) == 2:
            return likeness @ self.coefficients[0] + self.intercepts[0]
        spans = [slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes)])]
        votes, sums = np.zeros((2, len(X), len(spans)))
        for (i, j), intercept in zip(combinations(range(len(spans)), 2), self.intercepts, strict=True):
            margin = likeness[:, spans[i]] @ self.coefficients[j - 1, spans[i]] + intercept
            margin += likeness[:, spans[j]] @ self.coefficients[i, spans[j]]
            votes[:, [i, j]] += np.column_stack([margin >= 0, margin < 0])
            sums[:, [i, j]] += np.column_stack([margin, -margin])
        return votes + sums / (3 * (np.abs(sums) + 1))  # the margins only settle ties


def check_children(parents: np.ndarray, left: np.ndarray, right: np.ndarray, nodes: int) -> None:
    """Children that come after their parent cannot form a loop."""
    if not (nodes and all(((parents < side) & (side < nodes)).all() for side in (left, right))):
        raise ValueError("a tree's branches lead outside it")
