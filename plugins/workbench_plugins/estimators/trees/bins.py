"""Columns as bytes, so that a forest finds its cuts by counting instead of sorting."""

from typing import NamedTuple

import numpy as np

GAP = 255
"""The bin of an unknown value. The bins below it are in order."""


class Binned(NamedTuple):
    bins: np.ndarray
    """A row for each column of the table."""
    lowest: np.ndarray
    """The least value in each bin of each column; NaN for a bin that holds several labels."""
    highest: np.ndarray


def binned(X: np.ndarray, nominal: np.ndarray) -> Binned:
    """Each distinct value has a bin of its own if that fits. Else bins hold equally many distinct values."""
    bins, (lowest, highest) = np.empty(X.shape[::-1], np.uint8), np.zeros((2, X.shape[1], GAP + 1))
    order = np.argsort(X.T, axis=1)
    ordered = np.take_along_axis(X.T, order, axis=1)
    starts = ~np.isnan(ordered)
    starts[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    level = np.cumsum(starts, axis=1) - 1
    levels = np.maximum(level[:, -1:] + 1, GAP)
    own = np.where(np.isnan(ordered), GAP, level * GAP // levels)
    np.put_along_axis(bins, order, own, axis=1)
    for edges, changes in ((lowest, np.diff(own, prepend=-1)), (highest, np.diff(own, append=-1))):
        columns, rows = np.nonzero(changes)
        edges[columns, own[columns, rows]] = ordered[columns, rows]

    for column in np.flatnonzero(nominal & (levels[:, 0] > GAP)):
        labels, counts = np.unique_counts(X[bins[column] != GAP, column])
        commonest = np.sort(labels[np.argsort(-counts, kind="stable")[: GAP - 1]])
        others = np.where(bins[column] == GAP, GAP, GAP - 1)
        bins[column] = np.where(
            np.isin(X[:, column], commonest), np.searchsorted(commonest, X[:, column]), others
        )
        lowest[column, :GAP] = [*commonest, np.nan]
    return Binned(bins, lowest, highest)
