"""Columns as bytes, so that a forest finds its cuts by counting instead of sorting."""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import array, kernel

GAP = 255
"""The bin of an unknown value. The bins below it are in order."""
RARE_LABELS = GAP - 1
"""The bin that pools the labels which have no bin of their own."""


class Binned(NamedTuple):
    bins: np.ndarray
    """A row for each column of the table."""
    lowest: np.ndarray
    """The least value in each bin of each column; NaN for a bin that holds several labels."""
    highest: np.ndarray


def binned(X: np.ndarray, label_counts: np.ndarray) -> Binned:
    """Return the bin of each value. A label is its own bin, unless its column has too many."""
    columns = X.T
    bins = np.empty(columns.shape, np.uint8)
    lowest = np.zeros((len(columns), GAP + 1))
    highest = np.zeros((len(columns), GAP + 1))

    is_numeric = label_counts == 0
    numbers = np.ascontiguousarray(columns[is_numeric])
    bins[is_numeric], lowest[is_numeric], highest[is_numeric] = _bin_numbers(numbers, np.sort(numbers))

    has_few_labels = ~is_numeric & (label_counts <= GAP)
    bins[has_few_labels] = np.fmin(columns[has_few_labels], GAP)
    lowest[has_few_labels] = np.arange(GAP + 1)

    for column in np.flatnonzero(label_counts > GAP):
        bins[column], commonest = _bin_many_labels(columns[column])
        lowest[column, : len(commonest)] = commonest
        lowest[column, RARE_LABELS] = np.nan
    return Binned(bins, lowest, highest)


def _bin_many_labels(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's bin, and the labels that have a bin of their own."""
    is_gap = np.isnan(labels)
    sizes = np.bincount(labels[~is_gap].astype(np.intp))
    commonest = np.sort(np.argsort(-sizes, kind="stable")[:RARE_LABELS])
    other_bins = np.where(is_gap, GAP, RARE_LABELS)
    return np.where(np.isin(labels, commonest), np.searchsorted(commonest, labels), other_bins), commonest


@kernel(array(np.float64, 2), array(np.float64, 2))
def _bin_numbers(columns: np.ndarray, ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each distinct value a bin if that fits, and else give each bin equally many distinct values.

    `ordered` is `columns` with each one sorted, gaps last, which numpy does far quicker than numba.
    """
    bins = np.empty(columns.shape, np.uint8)
    lowest = np.zeros((len(columns), GAP + 1))
    highest = np.full((len(columns), GAP + 1), np.inf)
    distinct = np.empty(columns.shape[1] + 1)
    for column in range(len(columns)):
        distinct_count = 0
        previous = np.nan
        for value in ordered[column]:
            distinct[distinct_count] = value
            distinct_count += value != previous and not np.isnan(value)
            previous = value

        span = max(distinct_count, GAP)
        for bin in range(min(distinct_count, GAP)):
            lowest[column, bin] = distinct[(bin * span + GAP - 1) // GAP]
            highest[column, bin] = distinct[((bin + 1) * span - 1) // GAP]

        for row, value in enumerate(columns[column]):
            # This binary search makes no jumps. It ends before the unused bins, as their tops are infinite.
            bin = 0
            for step in (128, 64, 32, 16, 8, 4, 2, 1):
                bin += step * (highest[column, bin + step - 1] < value)
            bins[column, row] = GAP if np.isnan(value) else bin
    return bins, lowest, highest
