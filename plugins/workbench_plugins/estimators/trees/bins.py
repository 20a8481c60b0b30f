"""Columns as bytes, so that a forest finds its cuts by counting instead of sorting."""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import array, kernel

GAP = 255
"""The bin of an unknown value. The bins below it are in order."""


class Binned(NamedTuple):
    bins: np.ndarray
    """A row for each column of the table."""
    lowest: np.ndarray
    """The least value in each bin of each column; NaN for a bin that holds several labels."""
    highest: np.ndarray


def binned(X: np.ndarray, label_counts: np.ndarray) -> Binned:
    bins, (lowest, highest) = np.empty(X.shape[::-1], np.uint8), np.zeros((2, X.shape[1], GAP + 1))
    numeric, few = label_counts == 0, (label_counts > 0) & (label_counts <= GAP)
    numbers = np.ascontiguousarray(X.T[numeric])
    bins[numeric], lowest[numeric], highest[numeric] = _numbers(numbers, np.sort(numbers))
    bins[few], lowest[few] = np.fmin(X.T[few], GAP), np.arange(GAP + 1)
    for column in np.flatnonzero(label_counts > GAP):
        values, sizes = X[:, column], np.bincount(X[~np.isnan(X[:, column]), column].astype(np.intp))
        commonest = np.sort(np.argsort(-sizes, kind="stable")[: GAP - 1])
        others = np.where(np.isnan(values), GAP, GAP - 1)
        bins[column] = np.where(np.isin(values, commonest), np.searchsorted(commonest, values), others)
        lowest[column, : len(commonest)], lowest[column, GAP - 1] = commonest, np.nan
    return Binned(bins, lowest, highest)


_TABLE = array(np.float64, 2)


@kernel(_TABLE, _TABLE)
def _numbers(columns: np.ndarray, ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct value has a bin of its own if that fits. Else bins hold equally many distinct values.

    `ordered` is `columns` with each one sorted, gaps last, which numpy does far quicker than numba.
    """
    bins = np.empty(columns.shape, np.uint8)
    lowest, highest = np.zeros((len(columns), GAP + 1)), np.full((len(columns), GAP + 1), np.inf)
    distinct = np.empty(columns.shape[1] + 1)
    for column in range(len(columns)):
        levels, last = 0, np.nan
        for value in ordered[column]:
            distinct[levels] = value
            levels, last = levels + (value != last and not np.isnan(value)), value
        span = max(levels, GAP)
        for bin in range(min(levels, GAP)):
            lowest[column, bin] = distinct[-(-bin * span // GAP)]
            highest[column, bin] = distinct[((bin + 1) * span - 1) // GAP]
        for row, value in enumerate(columns[column]):
            bin = 0  # a binary search, which ends before the unused bins as their tops are infinite
            for step in (128, 64, 32, 16, 8, 4, 2, 1):
                bin += step * (highest[column, bin + step - 1] < value)
            bins[column, row] = GAP if np.isnan(value) else bin
    return bins, lowest, highest
