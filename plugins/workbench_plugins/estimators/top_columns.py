"""Keeping the columns that rank best."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.evaluation.outputs import checked_numbers


class TopColumns(SelectorMixin, MetaEstimatorMixin, BaseEstimator):
    """Keeps the columns that rank best. Of two that tie, the earlier ranks better.

    Unlike `SelectFromModel`, it keeps only the scores and not the fitted ranker, which may be a large forest.

    Args:
        ranker: An unfitted estimator that sets `feature_importances_`.
        k: The number of columns to keep.
    """

    def __init__(self, ranker: Any, k: int = 10) -> None:
        self.ranker = ranker
        self.k = k

    def fit(self, X: Any, y: Any) -> Self:
        importances = clone(self.ranker).fit(X, y).feature_importances_
        validate_data(self, X, skip_check_array=True)
        self.scores_ = checked_numbers(importances, (self.n_features_in_,), "feature_importances_")
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        best_first = np.argsort(-self.scores_, kind="stable")
        ranks = np.argsort(best_first)
        return ranks < self.k

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags
