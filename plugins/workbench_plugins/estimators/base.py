"""The input checks that our estimators share."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine import StopFlag


class MixedEstimator(BaseEstimator):
    """Takes numeric and nominal columns together, with gaps."""

    label_counts: Sequence[int] | None

    def _training_data(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return `X` as floats, and `y` as positions in `classes_`."""
        X, y = self._checked_rows(X, y)
        if y.dtype.kind != "i":
            check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        return X, y

    def _checked_rows(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Learn the columns of the training rows, and return those as arrays."""
        if _is_plain(X) and _is_plain_outcome(y, len(X)):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            X, y = validate_data(self, X, y, dtype=np.float64, order="C", ensure_all_finite="allow-nan")
        counts = np.zeros(X.shape[1]) if self.label_counts is None else self.label_counts
        self.label_counts_ = np.array(counts, dtype=np.intp)
        if self.label_counts_.shape != X.shape[1:]:
            raise ValueError(f"label_counts must have an entry for each of the {X.shape[1]} columns.")
        return self._known_labels(X), y

    def _new_data(self, X: Any) -> np.ndarray:
        """Return rows to predict as floats, once they are known to have the training rows' columns."""
        check_is_fitted(self)
        is_like_training = _is_plain(X) and X.shape[1] == self.n_features_in_
        if not is_like_training or hasattr(self, "feature_names_in_"):
            X = validate_data(
                self, X, reset=False, dtype=np.float64, order="C", ensure_all_finite="allow-nan"
            )
        return self._known_labels(X)

    def _known_labels(self, X: np.ndarray) -> np.ndarray:
        """Return `X` with a gap wherever a position is no label's."""
        unknown = (self.label_counts_ > 0) & ((X < 0) | (self.label_counts_ <= X))
        return np.where(unknown, np.nan, X) if unknown.any() else X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


class MixedClassifier(ClassifierMixin, MixedEstimator):
    """Checks its input, and leaves the algorithm to `_fit` and `_probabilities`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, stop: StopFlag | None = None) -> Self:
        X, y = self._training_data(X, y)
        self._fit(X, y, row_weights(sample_weight, len(y)), stop or StopFlag())
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._probabilities(self._new_data(X))

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, stop: StopFlag) -> None:
        raise NotImplementedError

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def row_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """Return the checked weight of each row, which is 1 if none are given."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape != (rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must hold one non-negative weight for each row.")
    if not weights.any():
        raise ValueError("Every sample weight is zero.")
    return weights


def _is_plain(X: Any) -> bool:
    """Return whether scikit-learn's checks would pass `X` as it is. On a small table they cost more than the fit."""
    is_float_table = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2
    return is_float_table and X.flags.c_contiguous and X.size > 0 and not np.isinf(X).any()


def _is_plain_outcome(y: Any, rows: int) -> bool:
    is_number_column = type(y) is np.ndarray and y.dtype.kind in "if" and y.shape == (rows,)
    return is_number_column and bool(np.isfinite(y).all())
