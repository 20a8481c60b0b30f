"""The covariance of a regression's weights when rows come in groups."""

import numpy as np


def cluster_robust(
    inverse_information: np.ndarray, X: np.ndarray, residuals: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Return the sandwich A⁻¹ B A⁻¹. `groups` are numbered from 0, with none left out.

    B sums the outer products of the groups' scores Xᵀ·residuals. For G groups, n rows and k weights, it has the
    usual allowance for a small sample, G / (G − 1) × (n − 1) / (n − k).
    """
    rows, columns = X.shape
    scores = np.array([np.bincount(groups, weights=column * residuals) for column in X.T])
    group_count = scores.shape[1]
    score_covariance = scores @ scores.T * group_count / (group_count - 1) * (rows - 1) / (rows - columns)
    return inverse_information @ score_covariance @ inverse_information
