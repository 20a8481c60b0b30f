"""DBSCAN that can choose its own radius."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.validation import validate_data

CORE_SHARE = 0.9
"""The share of the rows that an automatic radius makes core rows."""
ROUNDING_ROOM = 1e-6


class Dbscan(ClusterMixin, BaseEstimator):
    """DBSCAN from scikit-learn, which joins core rows that are near each other and leaves far rows as noise.

    Args:
        eps: The radius within which rows are neighbours. With `None`, it is the radius at which nine rows in ten
            are core rows. `eps_` holds the one that was used.
        min_samples: The rows within the radius, itself included, that make a row a core row.

    References:
        Ester, Kriegel, Sander and Xu (1996), A density-based algorithm for discovering clusters, KDD.
    """

    def __init__(self, eps: float | None = None, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X)
        self.eps_ = self._automatic_radius(X) if self.eps is None else self.eps
        self.labels_ = DBSCAN(self.eps_, min_samples=self.min_samples).fit_predict(X)
        return self

    def _automatic_radius(self, X: np.ndarray) -> float:
        neighbours = NearestNeighbors(n_neighbors=min(self.min_samples, len(X))).fit(X)
        distances, _ = neighbours.kneighbors(X)
        radius_to_be_core = distances[:, -1]
        return float(np.quantile(radius_to_be_core, CORE_SHARE)) + ROUNDING_ROOM
