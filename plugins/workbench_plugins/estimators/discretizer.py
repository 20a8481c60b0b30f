"""Numeric columns as ranges."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from workbench_plugins.estimators.base import MixedEstimator
from workbench_plugins.estimators.entropy import counts_by_value, mdl_cuts


class Discretizer(TransformerMixin, MixedEstimator):
    """Replaces each number with the position of its range; a range includes its upper end. Gaps stay gaps.

    `frequency` gives `bins` ranges of about as many rows each, `width` gives ranges of one width, and `mdl`
    gives as many as the classes justify.
    """

    def __init__(
        self, method: str = "frequency", bins: int = 5, label_counts: Sequence[int] | None = None
    ) -> None:
        self.method = method
        self.bins = bins
        self.label_counts = label_counts

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.cuts_ = {
            column: self._cuts(X[:, column], y) for column in np.flatnonzero(self.label_counts_ == 0).tolist()
        }
        return self

    def transform(self, X: Any) -> np.ndarray:
        X = self._new_data(X).copy()
        for column, cuts in self.cuts_.items():
            X[:, column] = np.where(np.isnan(X[:, column]), np.nan, np.searchsorted(cuts, X[:, column]))
        return X

    def _cuts(self, values: np.ndarray, y: np.ndarray) -> np.ndarray:
        known = ~np.isnan(values)
        values, shares = values[known], np.arange(1, self.bins) / self.bins
        if not len(values):
            return values
        if self.method == "mdl":
            levels, (counts,) = np.unique(values), counts_by_value(values[None], y[known])
            positions = np.array(mdl_cuts(counts), dtype=np.intp)
            return (levels[positions - 1] + levels[positions]) / 2
        cuts = (
            np.quantile(values, shares)
            if self.method == "frequency"
            else values.min() + np.ptp(values) * shares
        )
        return np.unique(cuts[cuts < values.max()])
