"""The random forest as a scikit-learn estimator."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.base import MixedClassifier
from workbench_plugins.estimators.trees.bins import binned
from workbench_plugins.estimators.trees.flat import Trees
from workbench_plugins.estimators.trees.forest_kernel import grow_forest


class RandomForest(MixedClassifier):
    """Breiman's random forest (2001): the mean class shares of trees grown on bootstrap samples.

    Each node tries `attributes` random columns: `sqrt` or `half` of them, `all`, or a number. It cuts a numeric
    one at the best of up to 255 thresholds, and sets one label of a nominal one against the rest. Gaps take the
    branch that suits them best; where training had none, they take both. `leaf` is a leaf's least weight.
    """

    def __init__(
        self,
        trees: int = 100,
        criterion: str = "gini",
        attributes: int | str = "sqrt",
        depth: int | None = None,
        leaf: float = 1,
        bootstrap: bool = True,
        balanced: bool = False,
        label_counts: Sequence[int] | None = None,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.criterion = criterion
        self.attributes = attributes
        self.depth = depth
        self.leaf = leaf
        self.bootstrap = bootstrap
        self.balanced = balanced
        self.label_counts = label_counts
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, stop: StopFlag) -> None:
        columns = X.shape[1]
        tries = {"sqrt": isqrt(columns), "half": (columns + 1) // 2, "all": columns}.get(
            str(self.attributes), self.attributes
        )
        if self.criterion not in ("gini", "entropy") or isinstance(tries, str) or min(tries, self.trees) < 1:
            raise ValueError(
                "criterion is gini or entropy; attributes is sqrt, half, all or a count; trees is a count."
            )
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        (bins, lowest, highest), nominal = binned(X, self.label_counts_), self.label_counts_ > 0
        order = np.lexsort((y, *bins))  # so that the order of the rows has no bearing on the forest
        bins, y, weights = np.ascontiguousarray(bins[:, order]), y[order], weights[order]

        totals = np.bincount(y, weights, len(self.classes_))
        # The commonest class keeps a weight of 1, so that `leaf` never forbids a leaf of one row.
        class_weights = totals.max() / np.where(self.balanced & (totals > 0), totals, totals.max())
        tickets = _tickets(weights) if self.bootstrap else y[:0]
        least = self.leaf - 1e-9 if self.leaf > 1 else min(1, weights.min()) / 2
        nodes, class_shares, roots, removed = grow_forest(
            *(bins, lowest, highest, nominal, y, weights, tickets, class_weights, self.trees, tries),
            *(
                self.depth or -1,
                least,
                self.criterion == "entropy",
                _seed(self.random_state),
                stop_byte(stop),
            ),
        )
        stop.check()
        self.trees_ = Trees(nodes, class_shares, roots)
        self.feature_importances_ = np.maximum(removed, 0) / (removed.sum() or 1)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X)


def _tickets(weights: np.ndarray) -> np.ndarray:
    """Each row's number, as often as its weight says, so that a row of weight 2 is drawn as two rows would be."""
    total = weights.sum()
    size = int(np.clip(round(total), len(weights), 10 * len(weights)))
    return np.searchsorted(np.cumsum(weights), (np.arange(size) + 0.5) * total / size)


def _seed(random_state: Any) -> int:
    is_number = isinstance(random_state, int | np.integer)
    return int(random_state) if is_number else int(check_random_state(random_state).randint(2**31))
