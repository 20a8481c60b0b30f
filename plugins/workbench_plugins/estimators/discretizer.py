"""Numeric columns as ranges."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from workbench_plugins.estimators.base import MixedEstimator
from workbench_plugins.estimators.entropy import counts_by_value, mdl_cuts


class Discretizer(TransformerMixin, MixedEstimator):
    """Replaces each number with the position of its range. A range includes its upper end, and gaps stay gaps.

    Args:
        method: "frequency" gives ranges with about as many rows each, "width" gives ranges of one width, and
            "mdl" gives as many as the classes justify (see `best_cuts`).
        bins: The number of ranges, unless the method is "mdl".
        label_counts: The number of labels of each column, with 0 for a numeric one.

    References:
        Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes, IJCAI.
    """

    def __init__(
        self, method: str = "frequency", bins: int = 5, label_counts: Sequence[int] | None = None
    ) -> None:
        self.method = method
        self.bins = bins
        self.label_counts = label_counts

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        numeric_columns = np.flatnonzero(self.label_counts_ == 0).tolist()
        self.cuts_ = {column: self._cuts(X[:, column], y) for column in numeric_columns}
        return self

    def transform(self, X: Any) -> np.ndarray:
        X = self._new_data(X).copy()
        for column, cuts in self.cuts_.items():
            X[:, column] = np.where(np.isnan(X[:, column]), np.nan, np.searchsorted(cuts, X[:, column]))
        return X

    def _cuts(self, column: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return the upper ends of all the column's ranges but the last."""
        known = ~np.isnan(column)
        values = column[known]
        if not len(values):
            return np.empty(0)
        if self.method == "mdl":
            distinct = np.unique(values)
            counts = counts_by_value(values[None], y[known])[0]
            positions = np.array(mdl_cuts(counts), dtype=np.intp)
            return (distinct[positions - 1] + distinct[positions]) / 2
        shares = np.arange(1, self.bins) / self.bins
        of_equal_width = values.min() + np.ptp(values) * shares
        cuts = np.quantile(values, shares) if self.method == "frequency" else of_equal_width
        return np.unique(cuts[cuts < values.max()])
