"""DBSCAN that can choose its own radius."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.validation import validate_data


class Dbscan(ClusterMixin, BaseEstimator):
    """scikit-learn's DBSCAN. Without `eps`, it takes the radius at which nine rows in ten are core rows."""

    def __init__(self, eps: float | None = None, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: Any, y: Any = None) -> Self:
        X, self.eps_ = validate_data(self, X), self.eps
        if self.eps_ is None:
            reach = NearestNeighbors(n_neighbors=min(self.min_samples, len(X))).fit(X).kneighbors(X)[0][:, -1]
            self.eps_ = float(np.quantile(reach, 0.9)) + 1e-6
        self.labels_ = DBSCAN(self.eps_, min_samples=self.min_samples).fit_predict(X)
        return self
