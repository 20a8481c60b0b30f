"""Ordinary least squares, with the covariance of its weights."""

from dataclasses import dataclass

import numpy as np

from workbench.stats.sandwich import cluster_robust


@dataclass(frozen=True, eq=False)
class LeastSquaresFit:
    weights: np.ndarray
    residuals: np.ndarray
    covariance: np.ndarray
    degrees_of_freedom: int
    """Of Student's t, for a weight over its standard error."""


def fit_least_squares(X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None) -> LeastSquaresFit:
    """Fit y = X·w. `X` must be scaled, be of full rank, and hold the intercept's column.

    For n rows and k weights, the covariance of w is (XᵀX)⁻¹ × Σ residual² / (n − k), on n − k degrees of freedom.
    With G `groups`, it is the cluster-robust sandwich instead, on G − 1.
    """
    inverse_information = np.linalg.inv(X.T @ X)
    weights = np.linalg.lstsq(X, y)[0]
    residuals = y - X @ weights
    if groups is None:
        degrees_of_freedom = len(y) - len(weights)
        covariance = inverse_information * (residuals @ residuals) / degrees_of_freedom
    else:
        degrees_of_freedom = len(np.unique(groups)) - 1
        covariance = cluster_robust(inverse_information, X, residuals, groups)
    return LeastSquaresFit(weights, residuals, covariance, degrees_of_freedom)
