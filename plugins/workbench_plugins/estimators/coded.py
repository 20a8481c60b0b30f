"""The whole-number coding that STAC and its baselines start from."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from sklearn.base import ClassifierMixin

from workbench.errors import Refusal
from workbench_plugins.estimators.base import MixedEstimator

EXACT_BELOW = 2**53
"""From here on, a float cannot hold every whole number."""


class CodedClassifier(ClassifierMixin, MixedEstimator):
    """Sees a value as its number of steps of 10^-decimals above the column's lowest training value.

    That number stands for a Johnson-Möbius code: as many ones, padded with zeros to the column's entry in
    `lengths_`. The bits themselves are never made, so a wide range costs nothing.
    """

    def __init__(self, decimals: int | str = "auto", label_counts: Sequence[int] | None = None) -> None:
        self.decimals = decimals
        self.label_counts = label_counts

    @property
    def bits_(self) -> int:
        """The length of a whole row's code."""
        return sum(self.lengths_.tolist())

    def _learn_coding(self, X: np.ndarray) -> np.ndarray:
        """The codes of the training rows."""
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused below
            self.decimals_ = _decimals(self.decimals, X)
            self.fill_ = _typical_values(X, self.label_counts_)
            steps = self._steps(X)
            self.lowest_ = steps.min(axis=0)
            lengths = steps.max(axis=0) - self.lowest_
            if not (np.abs(steps).max() < EXACT_BELOW and lengths.sum() < EXACT_BELOW):
                raise Refusal(
                    f"The values are too large to code exactly with decimals={self.decimals_}. "
                    "Scale the attributes, or keep fewer decimals."
                )
        self.lengths_ = lengths.astype(np.int64)
        self.flattened_ = (lengths == 0) & (np.fmax.reduce(X) > np.fmin.reduce(X))
        return self._codes(X)

    def _steps(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # a new row may lie any distance outside the range
            return np.rint(np.where(np.isnan(X), self.fill_, X) * np.float64(10) ** self.decimals_)

    def _codes(self, X: np.ndarray) -> np.ndarray:
        return np.clip(self._steps(X) - self.lowest_, 0, self.lengths_).astype(np.int64, order="C")


def _decimals(asked: int | str, X: np.ndarray) -> int:
    if isinstance(asked, Integral) and int(asked) >= 0:
        return int(asked)
    if asked != "auto":
        raise ValueError(f"decimals must be 'auto' or a whole number from 0 up, not {asked!r}.")
    for decimals in (0, 1):
        scaled = X * 10**decimals
        if not (np.abs(scaled - np.rint(scaled)) > 1e-7).any():
            return decimals
    return 2


def _typical_values(X: np.ndarray, label_counts: np.ndarray) -> np.ndarray:
    """Each column's mean or commonest label; 0 if it is empty."""
    known = ~np.isnan(X)
    typical = np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1)
    for column in np.flatnonzero(label_counts):
        typical[column] = np.bincount(X[known[:, column], column].astype(np.intp), minlength=1).argmax()
    return typical
