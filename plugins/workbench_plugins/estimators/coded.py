"""The whole-number coding that STAC and its baselines start from."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from sklearn.base import ClassifierMixin

from workbench.errors import Refusal
from workbench_plugins.estimators.base import MixedEstimator

EXACT_BELOW = 2**53
"""From here on, a float cannot hold every whole number."""
FEWEST_STEPS = 3
"""An input is as good as erased if rounding leaves fewer steps than this between its low and high values."""
MOST_SHARED_DECIMALS = 2
NEARLY_WHOLE = 1e-7
FLOAT_NOISE = 1e-12
"""Values that differ by a smaller share of their size, as 0.1 + 0.2 does from 0.3, are one value."""
NOTICED_ROUNDING = 1e-6
"""Rounding changes a column if it moves a value by more than this share of the column's spread."""
FEWEST_RESTORED_STEPS = 10
STEPS_WITHOUT_OTHERS = 100
"""What a column is restored to when no other column shows what is usual."""
MOST_EXTRA_DECIMALS = 300
"""A float cannot hold a much higher power of ten."""


class CodedClassifier(ClassifierMixin, MixedEstimator):
    """Sees a value as its number of steps of 10^-decimals above the column's lowest training value.

    That number stands for a Johnson-Möbius code: as many ones, padded with zeros to the column's entry in
    `lengths_`. The bits themselves are never made, so a wide range costs nothing.

    Automatic rounding never erases a column: one whose values are too small for the shared decimals keeps more.
    """

    extra_decimals_: np.ndarray | int = 0
    """What each column keeps beyond the `decimals_` that all share."""

    def __init__(self, decimals: int | str = "auto", label_counts: Sequence[int] | None = None) -> None:
        self.decimals = decimals
        self.label_counts = label_counts

    @property
    def bits_(self) -> int:
        """The length of a whole row's code."""
        return sum(self.lengths_.tolist())

    @property
    def steps_per_unit_(self) -> np.ndarray:
        """How many steps a difference of 1 makes, in each column."""
        return np.float64(10) ** (self.decimals_ + np.asarray(self.extra_decimals_))

    def _learn_coding(self, X: np.ndarray) -> np.ndarray:
        """Learn each column's steps and range, and return the codes of the training rows."""
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused below
            self.decimals_ = _decimals(self.decimals, X)
            self.fill_ = _typical_values(X, self.label_counts_)
            self.extra_decimals_ = _extra_decimals(X, self.decimals_) if self.decimals == "auto" else 0
            steps = self._steps(X)
            self.lowest_ = steps.min(axis=0)
            lengths = steps.max(axis=0) - self.lowest_
            if not (np.abs(steps).max() < EXACT_BELOW and lengths.sum() < EXACT_BELOW):
                raise Refusal(
                    f"The values are too large to code exactly with decimals={self.decimals_}. "
                    "Scale the inputs, or keep fewer decimals."
                )
        self.lengths_ = lengths.astype(np.int64)
        self.flattened_ = (lengths == 0) & (np.fmax.reduce(X) > np.fmin.reduce(X))
        return self._codes(X)

    def _steps(self, X: np.ndarray) -> np.ndarray:
        """Return each value as a whole number of steps from 0, with gaps filled."""
        with np.errstate(over="ignore"):  # a new row may lie any distance outside the range
            return np.rint(np.where(np.isnan(X), self.fill_, X) * self.steps_per_unit_)

    def _codes(self, X: np.ndarray) -> np.ndarray:
        """Return each value's steps above the lowest. One outside the training range gets its nearer end."""
        return np.clip(self._steps(X) - self.lowest_, 0, self.lengths_).astype(np.int64, order="C")


def _decimals(asked: int | str, X: np.ndarray) -> int:
    """Return the decimals that were asked for, or for `auto` the fewest that lose nothing, up to a limit."""
    if isinstance(asked, Integral) and int(asked) >= 0:
        return int(asked)
    if asked != "auto":
        raise ValueError(f"decimals must be 'auto' or a whole number from 0 up, not {asked!r}.")
    for decimals in range(MOST_SHARED_DECIMALS):
        scaled = X * 10**decimals
        if not (np.abs(scaled - np.rint(scaled)) > NEARLY_WHOLE).any():
            return decimals
    return MOST_SHARED_DECIMALS


def _extra_decimals(X: np.ndarray, decimals: int) -> np.ndarray:
    """Return the further decimals of each column, which are 0 unless rounding would erase it.

    More decimals for all would leave such a column outweighed as before. So it alone gets them, as if it were
    given in a smaller unit: enough for about as many steps as the median other column has, and for 10 at least.
    """
    steps = X * 10.0**decimals
    spreads = _spreads(steps)
    largest = np.fmax.reduce(np.abs(steps))
    rounded_off = np.fmax.reduce(np.abs(steps - np.rint(steps)))
    varies = spreads > FLOAT_NOISE * largest
    is_erased = varies & (spreads < FEWEST_STEPS) & (rounded_off > NOTICED_ROUNDING * spreads)

    other_spreads = spreads[varies & ~is_erased]
    usual_spread = np.median(other_spreads) if len(other_spreads) else STEPS_WITHOUT_OTHERS
    to_be_usual = np.rint(np.log10(usual_spread / spreads[is_erased]))
    to_have_enough = np.ceil(np.log10(FEWEST_RESTORED_STEPS / spreads[is_erased]))
    # A range is up to twice the largest value, and all the ranges together stay below half of `EXACT_BELOW`.
    most_while_exact = np.floor(np.log10(EXACT_BELOW / (4 * X.shape[1]) / largest[is_erased]))
    wanted = np.maximum(to_be_usual, to_have_enough)
    extra = np.zeros(X.shape[1], np.int64)
    extra[is_erased] = np.minimum(wanted, most_while_exact).clip(0, MOST_EXTRA_DECIMALS)
    return extra


def _spreads(X: np.ndarray) -> np.ndarray:
    """Return each column's range without its outer 1% on either side, or with them if nothing else varies."""
    ordered = np.sort(X, axis=0)  # gaps go last
    columns = np.arange(X.shape[1])
    last = np.maximum(np.count_nonzero(~np.isnan(X), axis=0) - 1, 0)
    outer = np.ceil(last / 100).astype(np.intp)
    inner_range = ordered[last - outer, columns] - ordered[outer, columns]
    return np.where(inner_range > 0, inner_range, ordered[last, columns] - ordered[0])


def _typical_values(X: np.ndarray, label_counts: np.ndarray) -> np.ndarray:
    """Return each column's mean or commonest label, or 0 if it is empty."""
    known = ~np.isnan(X)
    typical = np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1)
    for column in np.flatnonzero(label_counts):
        typical[column] = np.bincount(X[known[:, column], column].astype(np.intp), minlength=1).argmax()
    return typical
