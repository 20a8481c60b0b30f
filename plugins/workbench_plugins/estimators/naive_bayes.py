"""Naive Bayes over numeric and nominal columns together."""

from collections.abc import Sequence

import numpy as np

from workbench.engine import StopFlag
from workbench_plugins.estimators.base import MixedClassifier


class NaiveBayes(MixedClassifier):
    """Naive Bayes: P(class | row) ∝ P(class) Π P(value | class), over the values that are known.

    A nominal value has its frequency in the class. A numeric value is normal within each class. Its variance
    includes h²/12, the noise of rounding to the mean distance h between the column's distinct values, so a class
    in which the column is constant rules nothing out.

    Args:
        smoothing: What is added to the count of every label in every class.
        label_counts: The number of labels of each column, with 0 for a numeric one.

    Attributes:
        prior_: Each class's share of the rows' weight.
        mean_, variance_: The normal distributions, as classes × numeric columns.
        varies_: Whether each numeric column has two values or more. The others are ignored.
        log_frequency_: log P(label | class), with a row for each label of each nominal column in turn, and a last
            row of zeros that stands for a gap.

    References:
        John and Langley (1995), Estimating continuous distributions in Bayesian classifiers, UAI.
    """

    def __init__(self, smoothing: float = 1.0, label_counts: Sequence[int] | None = None) -> None:
        self.smoothing = smoothing
        self.label_counts = label_counts

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, stop: StopFlag) -> None:
        is_in_class = y == np.arange(len(self.classes_))[:, None]
        class_weights = is_in_class * weights  # classes × rows: a row's weight, in its own class only
        self.prior_ = class_weights.sum(axis=1) / weights.sum()
        self._fit_numeric(X[:, self.label_counts_ == 0], y, class_weights)
        self._fit_nominal(X, y, weights)

    def _fit_numeric(self, X: np.ndarray, y: np.ndarray, class_weights: np.ndarray) -> None:
        known = ~np.isnan(X)
        values = np.where(known, X, 0.0)
        known_weight = class_weights @ known  # classes × columns
        sums = class_weights @ values

        # A class with no value in a column borrows the distribution of all classes together.
        pooled_weight = np.maximum(known_weight.sum(axis=0), 1e-300)
        pooled_mean = sums.sum(axis=0) / pooled_weight
        pooled_variance = (
            class_weights.sum(axis=0) @ np.square((values - pooled_mean) * known) / pooled_weight
        )

        has_values = known_weight > 0
        divisor = np.where(has_values, known_weight, 1.0)
        self.mean_ = np.where(has_values, sums / divisor, pooled_mean)
        variance = class_weights @ np.square((values - self.mean_[y]) * known) / divisor

        spacing = _mean_spacing(X[class_weights.any(axis=0)])
        self.varies_ = spacing**2 > 0
        self.variance_ = np.where(has_values, variance, pooled_variance) + spacing**2 / 12

    def _fit_nominal(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        classes = len(self.classes_)
        sizes = self.label_counts_[self.label_counts_ > 0]
        gap_slot = sizes.sum()
        slot_and_class = (self._slots(X) * classes + y[:, None]).ravel()
        counts = np.bincount(
            slot_and_class, weights=np.repeat(weights, len(sizes)), minlength=(gap_slot + 1) * classes
        )
        smoothed = counts.reshape(-1, classes)[:gap_slot] + self.smoothing
        column_totals = np.add.reduceat(smoothed, _first_slots(sizes))
        frequencies = smoothed / column_totals.repeat(sizes, axis=0)
        self.log_frequency_ = np.vstack([np.log(frequencies), np.zeros(classes)])

    def _slots(self, X: np.ndarray) -> np.ndarray:
        """Return each nominal value's row in `log_frequency_`."""
        is_nominal = self.label_counts_ > 0
        sizes = self.label_counts_[is_nominal]
        slots = X[:, is_nominal] + _first_slots(sizes)
        return np.where(np.isnan(slots), sizes.sum(), slots).astype(np.intp)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        slots = self._slots(X)
        numeric = X[:, self.label_counts_ == 0][:, self.varies_]
        known = ~np.isnan(numeric)
        means = self.mean_[:, self.varies_]
        variances = self.variance_[:, self.varies_]
        log_joint = np.full((len(X), len(self.classes_)), -np.inf)
        for label in np.flatnonzero(self.prior_):
            # This is −2 log of the normal density, but for a constant.
            surprise = np.square(numeric - means[label]) / variances[label] + np.log(variances[label])
            log_joint[:, label] = (
                np.log(self.prior_[label])
                + self.log_frequency_[:, label][slots].sum(axis=1)
                - surprise.sum(axis=1, where=known) / 2
            )
        joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)


def _first_slots(sizes: np.ndarray) -> np.ndarray:
    """Return where each column's labels begin, when those of all columns are numbered in one run."""
    return np.cumsum(sizes) - sizes


def _mean_spacing(X: np.ndarray) -> np.ndarray:
    """Return the mean distance between each column's neighbouring distinct values; 0 if it has only one."""
    steps = np.diff(np.sort(X.T), axis=1)
    step_count = (steps > 0).sum(axis=1)
    return np.nansum(steps, axis=1) / np.maximum(step_count, 1)
