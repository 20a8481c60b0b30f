"""What our regressors share, and the simplest of them."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench_plugins.estimators.base import row_weights

DECIMALS = 9
"""Of the standardised outcome. Its last digits depend on its units, and must not settle a tie in a fit."""


class StandardRegressor(RegressorMixin, BaseEstimator):
    """Learns the outcome as standard deviations from its mean, so that no setting depends on its units.

    A subclass fits what `_training_rows` returns, and answers on that scale in `_predict_standard`.
    """

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.centre_ + self.scale_ * self._predict_standard(self._new_data(X))

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _training_rows(self, X: Any, y: Any, sample_weight: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the checked inputs, the standardised outcome, and the weight of each row."""
        X, y = validate_data(self, X, y, y_numeric=True, **self._input_checks())
        weights = row_weights(sample_weight, len(y))
        return X, self._standardise(y, weights), weights

    def _new_data(self, X: Any) -> np.ndarray:
        return validate_data(self, X, reset=False, **self._input_checks())

    def _input_checks(self) -> dict[str, Any]:
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        return {"dtype": np.float64, "order": "C", "ensure_all_finite": finite}

    def _standardise(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Learn the outcome's mean and standard deviation, and return it in those terms."""
        y = y.astype(np.float64)
        self.centre_ = float(np.average(y, weights=weights))
        deviations = y - self.centre_
        variance = np.average(np.square(deviations), weights=weights)
        self.scale_ = float(np.sqrt(variance)) or 1.0
        return np.round(deviations / self.scale_, DECIMALS)


class Mean(StandardRegressor):
    """Predicts the weighted mean of the training rows' outcome, whatever the inputs."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._training_rows(X, y, sample_weight)
        return self

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        return np.zeros(len(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.regressor_tags.poor_score = True
        return tags
