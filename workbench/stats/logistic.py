"""Logistic regression by maximum likelihood, with no penalty."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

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
    """`X` is scaled and holds the intercept's column. `None` if there is no maximum, as when the classes separate.

    With `groups`, numbered from 0 without gaps, the covariance is the cluster-robust sandwich.
    """
    weights = np.zeros(X.shape[1])
    for _ in range(MOST_STEPS):
        risks = expit(X @ weights)
        root = X * np.sqrt(row_weights * risks * (1 - risks))[:, None]
        try:
            covariance = np.linalg.inv(root.T @ root)
        except np.linalg.LinAlgError:
            return None
        residuals = row_weights * (is_event - risks)
        step = covariance @ (residuals @ X)
        weights += step
        if np.abs(step).max() < TOLERANCE:
            if groups is not None:
                covariance = covariance @ _spread(X, residuals, groups) @ covariance
            return LogisticFit(weights, covariance)
    return None


def _spread(X: np.ndarray, residuals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The covariance of the groups' scores, with the usual allowance for a small sample."""
    scores = np.array([np.bincount(groups, column * residuals) for column in X.T])
    (rows, columns), number = X.shape, scores.shape[1]
    return scores @ scores.T * number / (number - 1) * (rows - 1) / (rows - columns)
