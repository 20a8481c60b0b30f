"""Linear discriminant analysis that any table can be put to."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

RIDGE = 1e-6


class LinearDiscriminant(ClassifierMixin, BaseEstimator):
    """Class k scores x'Σ⁻¹μₖ − μₖ'Σ⁻¹μₖ/2 + log πₖ, where Σ is the covariance within classes.

    `shrinkage` moves Σ towards its mean variance times the identity. Σ also gets a slight ridge, which suits
    standardised columns. Without one, as in scikit-learn, a column that is constant within each class, the best
    predictor there can be, is ignored or ends the fit.
    """

    def __init__(self, shrinkage: float = 0.0) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y, sizes = np.unique(y, return_inverse=True, return_counts=True)
        means = (y == np.arange(len(sizes))[:, None]) @ X / sizes[:, None]
        within = X - means[y]
        share = 1 / max(len(X) - len(sizes), 1)
        ridge = RIDGE + self.shrinkage * share * np.vdot(within, within) / X.shape[1]
        within *= np.sqrt((1 - self.shrinkage) * share)

        centre = sizes @ means / len(X)
        coef = _solve(within, ridge, (means - centre).T).T
        intercept = np.log(sizes) - ((means + centre) * coef).sum(axis=1) / 2
        if len(sizes) == 2:  # by convention, one row that speaks for the second class
            coef, intercept = np.diff(coef, axis=0), np.diff(intercept)
        self.coef_, self.intercept_ = coef, intercept
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        scores = validate_data(self, X, reset=False) @ self.coef_.T + self.intercept_
        return softmax(np.column_stack([0 * scores, scores]) if len(self.classes_) == 2 else scores, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _solve(A: np.ndarray, ridge: float, B: np.ndarray) -> np.ndarray:
    """(A'A + ridge × I)⁻¹B. With more columns than rows, Woodbury's identity keeps the system small."""
    rows, columns = A.shape
    if columns <= rows:
        return np.linalg.solve(A.T @ A + ridge * np.eye(columns), B)
    return (B - A.T @ np.linalg.solve(A @ A.T + ridge * np.eye(rows), A @ B)) / ridge
