"""Linear regression, with a penalty that can be chosen on the training rows."""

from collections.abc import Callable
from typing import Any, Self, TypeAlias

import numpy as np
from sklearn.utils import check_consistent_length, check_random_state

from workbench.engine import StopFlag
from workbench_plugins.estimators.regression import StandardRegressor

RIDGE_PENALTIES = np.geomspace(1e3, 1e-6, 37)
LASSO_PENALTIES = np.geomspace(1, 1e-4, 33)
"""The candidates, strongest first. On standardised data, a lasso penalty of 1 leaves no coefficient."""
INNER_FOLDS = 5
MOST_LASSO_PASSES = 10_000

Path: TypeAlias = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Takes inputs and outcome as `_centred` gives them, and penalties. Returns a column of coefficients for each."""


class LinearRegression(StandardRegressor):
    """Least squares with a ridge or lasso penalty on the coefficients b, and none on the intercept.

    With the outcome standardised, `ridge` minimises the mean squared error + penalty × Σb², and `lasso` half the
    mean squared error + penalty × Σ|b|. A penalty of 0 gives ordinary least squares.

    Without a `penalty`, it takes the candidate that best predicts training rows which are left out: one at a time
    for ridge, and in five folds for the lasso or when rows come in groups.
    """

    def __init__(self, method: str = "ridge", penalty: float | None = None, random_state: Any = None) -> None:
        self.method = method
        self.penalty = penalty
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, stop: StopFlag | None = None
    ) -> Self:
        """Fit the model. Rows with the same value in `groups` are left out together."""
        if self.method not in ("ridge", "lasso") or (self.penalty or 0) < 0:
            raise ValueError("method is ridge or lasso, and penalty is None or a number from 0 up.")
        X, y, weights = self._training_rows(X, y, sample_weight)
        check_consistent_length(y, groups)
        is_lasso = self.method == "lasso" and self.penalty != 0
        path = _lasso_path if is_lasso else _ridge_path

        if self.penalty is not None:
            penalties = np.array([self.penalty], dtype=np.float64)
        else:
            candidates = LASSO_PENALTIES if is_lasso else RIDGE_PENALTIES
            if is_lasso or groups is not None:
                folds = self._fold_of_each_row(groups, weights)
                errors = _errors_by_folds(
                    path, X, y, weights, candidates, folds=folds, stop=stop or StopFlag()
                )
            else:
                errors = _ridge_errors_by_rows(X, y, weights, candidates)
            penalties = candidates[: errors.argmin() + 1]  # the lasso is quicker by way of the stronger ones

        coefficients, intercepts = _solve(path, X, y, weights, penalties)
        self.penalty_ = float(penalties[-1])
        self.standard_coefficients_ = coefficients[:, -1].copy()
        self.standard_intercept_ = float(intercepts[-1])
        self.input_means_ = np.average(X, axis=0, weights=weights)
        return self

    @property
    def coef_(self) -> np.ndarray:
        return self.scale_ * self.standard_coefficients_

    @property
    def intercept_(self) -> float:
        return self.centre_ + self.scale_ * self.standard_intercept_

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        return X @ self.standard_coefficients_ + self.standard_intercept_

    def _fold_of_each_row(self, groups: Any, weights: np.ndarray) -> np.ndarray:
        """Deal the groups, or else the rows, into folds at random. A row without weight is in fold -1."""
        counts = weights > 0
        units = np.arange(len(weights)) if groups is None else np.asarray(groups)
        distinct, unit_of_row = np.unique(units[counts], return_inverse=True)
        fold_of_unit = check_random_state(self.random_state).permutation(len(distinct)) % INNER_FOLDS
        folds = np.full(len(weights), -1)
        folds[counts] = fold_of_unit[unit_of_row]
        return folds


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return deviations from the weighted mean, scaled so that their sum of squares is the weighted variance."""
    deviations = values - np.average(values, axis=0, weights=weights)
    return (deviations.T * np.sqrt(weights / weights.sum())).T


def _solve(
    path: Path, X: np.ndarray, y: np.ndarray, weights: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a column of coefficients and an intercept for each penalty."""
    coefficients = path(_centred(X, weights), _centred(y, weights), penalties)
    intercepts = np.average(y, weights=weights) - np.average(X, axis=0, weights=weights) @ coefficients
    return coefficients, intercepts


def _decomposed(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the singular value decomposition U, d, V of X, without directions in which it does not vary."""
    U, sizes, V_transposed = np.linalg.svd(X, full_matrices=False)
    varies = sizes > sizes[0] * max(X.shape) * np.finfo(float).eps
    return U[:, varies], sizes[varies], V_transposed[varies].T


def _ridge_path(X: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Return b = V diag(d / (d² + penalty)) Uᵀy for each penalty."""
    U, sizes, V = _decomposed(X)
    return V @ ((sizes * (y @ U))[:, None] / np.add.outer(np.square(sizes), penalties))


def _lasso_path(X: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import lasso_path

    root = np.sqrt(len(y))  # scikit-learn divides the squared error by the number of rows
    return lasso_path(X * root, y * root, alphas=penalties, max_iter=MOST_LASSO_PASSES)[1]


def _ridge_errors_by_rows(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """Return each penalty's mean squared error when rows are left out one at a time.

    That needs no new fit: a row's error is its residual divided by one less its leverage.
    """
    U, sizes, _ = _decomposed(_centred(X, weights))
    outcome = _centred(y, weights)
    variances = np.square(sizes)
    kept_shares = variances[:, None] / np.add.outer(variances, penalties)
    residuals = outcome[:, None] - U @ (kept_shares * (outcome @ U)[:, None])
    leverages = (weights / weights.sum())[:, None] + np.square(U) @ kept_shares
    return np.square(residuals / np.maximum(1 - leverages, np.finfo(float).eps)).sum(axis=0)


def _errors_by_folds(
    path: Path,
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    *,
    folds: np.ndarray,
    stop: StopFlag,
) -> np.ndarray:
    """Return each penalty's weighted sum of squared errors when the folds are left out in turn."""
    if folds.max() == 0:  # all rows are of one group, so nothing can be left out but single rows
        folds = np.where(folds == 0, np.cumsum(folds == 0) % INNER_FOLDS, -1)
    errors = np.zeros(len(penalties))
    for fold in range(folds.max() + 1):
        stop.check()
        test = folds == fold
        train = ~test & (folds >= 0)
        if train.any():
            coefficients, intercepts = _solve(path, X[train], y[train], weights[train], penalties)
            residuals = y[test, None] - X[test] @ coefficients - intercepts
            errors += weights[test] @ np.square(residuals)
    return errors
