"""k-nearest neighbours for a number."""

from typing import Any, Self

import numpy as np
from sklearn.neighbors import KNeighborsRegressor

from workbench_plugins.estimators.regression import StandardRegressor


class NeighbourMean(StandardRegressor):
    """The mean outcome of the `k` nearest training rows, or of all if there are fewer.

    It keeps only those rows. scikit-learn searches them, and `votes` and `distance` are its weights and metric.
    """

    def __init__(self, k: int = 10, votes: str = "uniform", distance: str = "euclidean") -> None:
        self.k = k
        self.votes = votes
        self.distance = distance

    def fit(self, X: Any, y: Any) -> Self:
        self.rows_, self.outcomes_, _ = self._training_rows(X, y, None)
        return self

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        search = KNeighborsRegressor(min(self.k, len(self.rows_)), weights=self.votes, metric=self.distance)
        return search.fit(self.rows_, self.outcomes_).predict(X)
