"""Support vector regression."""

from typing import Any, Self

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVR
from sklearn.utils import gen_batches

from workbench_plugins.estimators.regression import StandardRegressor

ROWS_AT_ONCE = 1000


class SupportVectorRegression(StandardRegressor):
    """LIBSVM's ε-regression on the standardised outcome. It predicts Σ coefficient × kernel(vector, row) + b.

    Errors of up to `epsilon` standard deviations cost nothing. Without a `gamma`, it takes the inverse of the
    number of columns × their variance, as scikit-learn does.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        epsilon: float = 0.1,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.epsilon = epsilon

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y, weights = self._training_rows(X, y, sample_weight)
        has_weight = weights > 0
        X = X[has_weight]
        self.gamma_ = float(self.gamma or 1 / (X.shape[1] * X.var() or 1))
        machine = SVR(kernel=self.kernel, C=self.C, epsilon=self.epsilon, **self._kernel_shape())
        machine.fit(X, y[has_weight], weights[has_weight])
        self.support_vectors_ = machine.support_vectors_
        self.vector_coefficients_ = machine.dual_coef_[0]
        self.standard_intercept_ = float(machine.intercept_[0])
        return self

    def _kernel_shape(self) -> dict[str, float]:
        return {"gamma": self.gamma_, "degree": self.degree, "coef0": self.coef0}

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        answers = np.full(len(X), self.standard_intercept_)
        if len(self.support_vectors_):
            for rows in gen_batches(len(X), ROWS_AT_ONCE):
                likeness = pairwise_kernels(
                    X[rows], self.support_vectors_, self.kernel, filter_params=True, **self._kernel_shape()
                )
                answers[rows] += likeness @ self.vector_coefficients_
        return answers
