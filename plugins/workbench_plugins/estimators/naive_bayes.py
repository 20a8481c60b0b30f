"""Naive Bayes over numeric and nominal columns together."""

from collections.abc import Sequence

import numpy as np

from workbench.engine import StopFlag
from workbench_plugins.estimators.base import MixedClassifier


class NaiveBayes(MixedClassifier):
    """P(class | row) ∝ P(class) Π P(value | class), over the values that are known (John and Langley, 1995).

    A nominal value has its frequency in the class, with `smoothing` added to every label's count. A numeric
    value is normal within each class. Its variance includes h²/12, the noise of rounding to the mean distance
    h between the column's distinct values, so a class in which the column is constant rules nothing out.
    """

    def __init__(self, smoothing: float = 1.0, label_counts: Sequence[int] | None = None) -> None:
        self.smoothing = smoothing
        self.label_counts = label_counts

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, stop: StopFlag) -> None:
        membership = (y == np.arange(len(self.classes_))[:, None]) * weights
        self.prior_ = membership.sum(axis=1) / weights.sum()
        self._fit_numeric(X[:, self.label_counts_ == 0], membership, y)

        classes, sizes = len(self.classes_), self.label_counts_[self.label_counts_ > 0]
        slots, gap = self._slots(X), sizes.sum()
        cells = (slots * classes + y[:, None]).ravel()
        counts = np.bincount(cells, np.repeat(weights, len(sizes)), (gap + 1) * classes).reshape(-1, classes)
        smoothed = counts[:gap] + self.smoothing
        totals = np.add.reduceat(smoothed, np.cumsum(sizes) - sizes).repeat(sizes, axis=0)
        self.log_frequency_ = np.vstack([np.log(smoothed / totals), np.zeros(classes)])

    def _fit_numeric(self, X: np.ndarray, membership: np.ndarray, y: np.ndarray) -> None:
        known = ~np.isnan(X)
        values, weight = np.where(known, X, 0.0), membership @ known
        # A class with no value in a column borrows the column's own distribution.
        total = np.maximum(weight.sum(axis=0), 1e-300)
        sums = membership @ values
        pooled_mean = sums.sum(axis=0) / total
        pooled_variance = membership.sum(axis=0) @ np.square((values - pooled_mean) * known) / total
        divisor = np.where(weight > 0, weight, 1.0)
        self.mean_ = np.where(weight > 0, sums / divisor, pooled_mean)
        variance = membership @ np.square((values - self.mean_[y]) * known) / divisor

        steps = np.diff(np.sort(X[membership.any(axis=0)].T), axis=1)
        distinct = (steps > 0).sum(axis=1)
        spacing = np.nansum(steps, axis=1) / np.maximum(distinct, 1)
        self.varies_ = spacing**2 > 0
        self.variance_ = np.where(weight > 0, variance, pooled_variance) + spacing**2 / 12

    def _slots(self, X: np.ndarray) -> np.ndarray:
        """Each nominal value's row in `log_frequency_`. The last row, all zeros, stands for a gap."""
        nominal = self.label_counts_ > 0
        sizes = self.label_counts_[nominal]
        slots = X[:, nominal] + (np.cumsum(sizes) - sizes)
        return np.where(np.isnan(slots), sizes.sum(), slots).astype(np.intp)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        numeric, slots = X[:, self.label_counts_ == 0][:, self.varies_], self._slots(X)
        means, variances, known = (
            self.mean_[:, self.varies_],
            self.variance_[:, self.varies_],
            ~np.isnan(numeric),
        )
        log_joint = np.full((len(X), len(self.classes_)), -np.inf)
        for label in np.flatnonzero(self.prior_):
            surprise = np.square(numeric - means[label]) / variances[label] + np.log(variances[label])
            log_joint[:, label] = (
                np.log(self.prior_[label])
                + self.log_frequency_[:, label][slots].sum(axis=1)
                - surprise.sum(axis=1, where=known) / 2
            )
        joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)
