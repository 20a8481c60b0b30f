"""The random forest and extra trees for a number, as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.base import MixedEstimator, row_weights
from workbench_plugins.estimators.regression import StandardRegressor
from workbench_plugins.estimators.trees.flat import NumberTrees
from workbench_plugins.estimators.trees.forest_setup import draw_of, growth_of, importances_of, sorted_rows
from workbench_plugins.estimators.trees.variance_rule import grow_variance_forest


class NumberForest(MixedEstimator, StandardRegressor):
    """The mean of regression trees, each of whose nodes takes the cut that removes the most squared error.

    With `cuts="best"` it is Breiman's random forest (2001), and treats columns and gaps as `RandomForest` does.
    With `cuts="random"` and no `bootstrap` it is the extra trees of Geurts, Ernst and Wehenkel (2006): each column
    that a node tries offers one cut, drawn at random.
    """

    def __init__(
        self,
        trees: int = 100,
        cuts: str = "best",
        attributes: int | str = "half",
        depth: int | None = None,
        leaf: float = 1,
        bootstrap: bool = True,
        label_counts: Sequence[int] | None = None,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.cuts = cuts
        self.attributes = attributes
        self.depth = depth
        self.leaf = leaf
        self.bootstrap = bootstrap
        self.label_counts = label_counts
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, stop: StopFlag | None = None) -> Self:
        if self.cuts not in ("best", "random"):
            raise ValueError("cuts is best or random.")
        stop = stop or StopFlag()
        X, y = self._checked_rows(X, y)
        weights = row_weights(sample_weight, len(y))
        rows = sorted_rows(X, self._standardise(y, weights), weights, self.label_counts_)
        grown = grow_variance_forest(
            rows.columns,
            draw_of(self, rows),
            growth_of(self, rows),
            rows.y,
            cuts_at_random=self.cuts == "random",
            stop=stop_byte(stop),
        )
        stop.check()
        self.trees_ = NumberTrees(grown.nodes, grown.answers, grown.roots)
        self.feature_importances_ = importances_of(grown.removed)
        return self

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X)
