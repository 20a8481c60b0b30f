"""Gradient boosting for a number."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.utils import Tags

from workbench_plugins.estimators.regression import StandardRegressor
from workbench_plugins.estimators.trees.flat import AT_MOST, NODE, NumberTrees


class NumberBoosting(StandardRegressor):
    """scikit-learn's histogram boosting of squared error (Friedman, 2001), with its trees kept in our format.

    Each of `trees` rounds adds `rate` times a tree of up to `leaves` leaves, each of at least `leaf` rows.
    """

    def __init__(
        self, trees: int = 100, rate: float = 0.1, leaves: int = 8, leaf: int = 20, random_state: Any = None
    ) -> None:
        self.trees = trees
        self.rate = rate
        self.leaves = leaves
        self.leaf = leaf
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y, weights = self._training_rows(X, y, sample_weight)
        booster = HistGradientBoostingRegressor(
            max_iter=self.trees,
            learning_rate=self.rate,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=self.leaf,
            early_stopping=False,  # its own hold-out would ignore groups
            random_state=self.random_state,
        )
        is_empty = np.isnan(X[weights > 0]).all(axis=0)
        booster.fit(np.where(is_empty, 0.0, X), y, None if sample_weight is None else weights)
        # Boosting starts from the mean, which is 0 in the standardised outcome, so the trees are all of it.
        self.trees_ = _in_our_format([tree.nodes for (tree,) in booster._predictors])
        return self

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X) * len(self.trees_.roots)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _in_our_format(trees: list[np.ndarray]) -> NumberTrees:
    """Return scikit-learn's trees with the roots first, and then the two children of each parent in turn."""
    sizes = np.array([len(tree) for tree in trees])
    starts = np.cumsum(sizes) - sizes
    theirs = np.concatenate(trees)
    parents = np.flatnonzero(theirs["is_leaf"] == 0)
    tree_start = np.repeat(starts, sizes)[parents]
    first_children = len(trees) + 2 * np.arange(len(parents))

    place = np.empty(len(theirs), np.intp)
    place[starts] = np.arange(len(trees))
    place[tree_start + theirs["left"][parents]] = first_children
    place[tree_start + theirs["right"][parents]] = first_children + 1

    nodes = np.zeros(len(theirs), NODE)
    nodes["weight"][place] = theirs["count"]
    nodes["test"][place[parents]] = AT_MOST
    nodes["column"][place[parents]] = theirs["feature_idx"][parents]
    nodes["value"][place[parents]] = theirs["num_threshold"][parents]
    nodes["child"][place[parents]] = first_children
    nodes["branches"][place[parents]] = 2
    nodes["share"][first_children] = theirs["missing_go_to_left"][parents]
    nodes["share"][first_children + 1] = 1 - nodes["share"][first_children]
    answers = np.empty((len(theirs), 1), np.float32)
    answers[place, 0] = theirs["value"]
    return NumberTrees(nodes, answers, np.arange(len(trees), dtype=np.int64))
