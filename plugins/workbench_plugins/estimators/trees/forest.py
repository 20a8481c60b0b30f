"""The random forest as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.base import MixedClassifier
from workbench_plugins.estimators.trees.class_rule import grow_class_forest
from workbench_plugins.estimators.trees.flat import Trees
from workbench_plugins.estimators.trees.forest_setup import draw_of, growth_of, importances_of, sorted_rows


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
        if self.criterion not in ("gini", "entropy"):
            raise ValueError("criterion is gini or entropy.")
        rows = sorted_rows(X, y, weights, self.label_counts_)
        grown = grow_class_forest(
            rows.columns,
            draw_of(self, rows, self._class_factors(rows.y, rows.weights)),
            growth_of(self, rows),
            rows.y,
            classes=len(self.classes_),
            by_entropy=self.criterion == "entropy",
            stop=stop_byte(stop),
        )
        stop.check()
        self.trees_ = Trees(grown.nodes, grown.answers, grown.roots)
        self.feature_importances_ = importances_of(grown.removed)

    def _class_factors(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray | float:
        """Return what each row's weight is multiplied by to balance the classes, if that is asked for."""
        if not self.balanced:
            return 1.0
        totals = np.bincount(y, weights)
        # The commonest class keeps a factor of 1, so that `leaf` never forbids a leaf of one row.
        return totals.max() / totals[y]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X)
