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


def binned(X: np.ndarray, label_counts: np.ndarray) -> Binned:
    bins, (lowest, highest) = np.empty(X.shape[::-1], np.uint8), np.zeros((2, X.shape[1], GAP + 1))
    numeric, few = label_counts == 0, (label_counts > 0) & (label_counts <= GAP)
    bins[numeric], lowest[numeric], highest[numeric] = _numbers(X.T[numeric])
    bins[few], lowest[few] = np.fmin(X.T[few], GAP), np.arange(GAP + 1)
    for column in np.flatnonzero(label_counts > GAP):
        values, sizes = X[:, column], np.bincount(X[~np.isnan(X[:, column]), column].astype(np.intp))
        commonest = np.sort(np.argsort(-sizes, kind="stable")[: GAP - 1])
        others = np.where(np.isnan(values), GAP, GAP - 1)
        bins[column] = np.where(np.isin(values, commonest), np.searchsorted(commonest, values), others)
        lowest[column, : len(commonest)], lowest[column, GAP - 1] = commonest, np.nan
    return Binned(bins, lowest, highest)


def _numbers(columns: np.ndarray) -> Binned:
    """Each distinct value has a bin of its own if that fits. Else bins hold equally many distinct values."""
    bins, (lowest, highest) = np.empty(columns.shape, np.uint8), np.zeros((2, len(columns), GAP + 1))
    order = np.argsort(np.fmin(columns, np.inf), axis=1)  # numpy sorts far quicker without NaN
    ordered = np.take_along_axis(columns, order, axis=1)
    starts = ~np.isnan(ordered)
    starts[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    level = np.cumsum(starts, axis=1) - 1
    own = np.where(np.isnan(ordered), GAP, level * GAP // np.maximum(level[:, -1:] + 1, GAP))
    np.put_along_axis(bins, order, own, axis=1)
    for edges, changes in ((lowest, np.diff(own, prepend=-1)), (highest, np.diff(own, append=-1))):
        places, rows = np.nonzero(changes)
        edges[places, own[places, rows]] = ordered[places, rows]
    return Binned(bins, lowest, highest)
