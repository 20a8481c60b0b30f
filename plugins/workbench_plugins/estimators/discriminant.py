"""Linear discriminant analysis that any table can be put to."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

RIDGE = 1e-6


class LinearDiscriminant(ClassifierMixin, BaseEstimator):
    """Linear discriminant analysis: class k scores x'Σ⁻¹μₖ − μₖ'Σ⁻¹μₖ/2 + log πₖ.

    μₖ is the class's mean, πₖ its share of the rows, and Σ the covariance within classes. Σ gets a slight ridge,
    which suits standardised columns. Without one, as in scikit-learn, a column that is constant within each
    class, the best predictor there can be, is ignored or ends the fit.

    Args:
        shrinkage: How far Σ is moved towards its mean variance times the identity, from 0 to 1.
    """

    def __init__(self, shrinkage: float = 0.0) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y, sizes = np.unique(y, return_inverse=True, return_counts=True)
        is_in_class = y == np.arange(len(sizes))[:, None]
        means = is_in_class @ X / sizes[:, None]

        # Σ is deviations'·deviations + ridge × I, once both are scaled for the shrinkage.
        deviations = X - means[y]
        row_share = 1 / max(len(X) - len(sizes), 1)
        ridge = RIDGE + self.shrinkage * row_share * np.vdot(deviations, deviations) / X.shape[1]
        deviations *= np.sqrt((1 - self.shrinkage) * row_share)

        centre = sizes @ means / len(X)
        self.coef_ = _solve(deviations, ridge, (means - centre).T).T
        self.intercept_ = np.log(sizes) - ((means + centre) * self.coef_).sum(axis=1) / 2
        if len(sizes) == 2:  # by convention, one row speaks for the second class
            self.coef_ = np.diff(self.coef_, axis=0)
            self.intercept_ = np.diff(self.intercept_)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        scores = validate_data(self, X, reset=False) @ self.coef_.T + self.intercept_
        if len(self.classes_) == 2:
            scores = np.column_stack([np.zeros_like(scores), scores])
        return softmax(scores, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _solve(A: np.ndarray, ridge: float, B: np.ndarray) -> np.ndarray:
    """Return (A'A + ridge × I)⁻¹B. With more columns than rows, Woodbury's identity keeps the system small."""
    rows, columns = A.shape
    if columns <= rows:
        return np.linalg.solve(A.T @ A + ridge * np.eye(columns), B)
    return (B - A.T @ np.linalg.solve(A @ A.T + ridge * np.eye(rows), A @ B)) / ridge
