"""Logistic regression by maximum likelihood, with no penalty."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from workbench.stats.sandwich import cluster_robust

MOST_STEPS = 25
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class LogisticFit:
    weights: np.ndarray
    covariance: np.ndarray


def fit_logistic(
    X: np.ndarray,
    is_event: np.ndarray,
    groups: np.ndarray | None = None,
    row_weights: np.ndarray | float = 1.0,
) -> LogisticFit | None:
    """Fit P(event) = 1 / (1 + exp(−X·w)) by Newton's method. Return `None` if there is no maximum.

    There is none when the classes separate, for example. `X` must be scaled, and hold the intercept's column.
    The covariance of w is (Xᵀ·diag(p (1 − p))·X)⁻¹. With `groups`, numbered from 0 without gaps, it is the
    cluster-robust sandwich instead.
    """
    weights = np.zeros(X.shape[1])
    for _ in range(MOST_STEPS):
        risks = expit(X @ weights)
        weighted = X * np.sqrt(row_weights * risks * (1 - risks))[:, None]
        try:
            covariance = np.linalg.inv(weighted.T @ weighted)
        except np.linalg.LinAlgError:
            return None
        residuals = row_weights * (is_event - risks)
        step = covariance @ (residuals @ X)
        weights += step
        if np.abs(step).max() < TOLERANCE:
            if groups is not None:
                covariance = cluster_robust(covariance, X, residuals, groups)
            return LogisticFit(weights, covariance)
    return None
