"""Cutting numeric columns where they say most about the class, and how much a column says."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import entr

from workbench_plugins.estimators.base import MixedEstimator

CELLS_AT_ONCE = 200_000


def information(counts: np.ndarray) -> np.ndarray:
    """Rows × entropy, in bits, of the class counts along the last axis."""
    return (entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))) / np.log(2)


def counts_by_value(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The class counts of each column's distinct known values, in order: columns × values × classes.

    A column with fewer values than another is padded with zeros.
    """
    order = np.argsort(np.fmin(columns, np.inf))  # numpy sorts far quicker without NaN
    ordered = np.take_along_axis(columns, order, axis=1)
    level = np.cumsum(np.diff(ordered, prepend=ordered[:, :1]) > 0, axis=1)
    shape = len(columns), level.max() + 1, y.max() + 1
    cells = (np.arange(len(columns))[:, None] * shape[1] + level) * shape[2] + y[order]
    return np.bincount(cells[~np.isnan(ordered)], minlength=np.prod(shape)).reshape(shape).astype(float)


def best_cuts(counts: np.ndarray, among_values: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's most informative cut: the values below it, the bits that it saves, and whether it pays.

    A cut must pay for its own description (Fayyad and Irani, 1993). The paper describes it as one of the gaps
    between rows. `among_values` counts only the gaps between distinct values, which lets weaker cuts through.
    Weka discretises the first way, and ranks the second.
    """
    below = np.cumsum(counts, axis=1)
    whole = below[:, -1]
    cut = (information(below) + information(whole[:, None] - below)).argmin(axis=1)
    first = below[np.arange(len(cut)), cut]
    parts = np.array([whole, first, whole - first])
    bits, classes, rows = information(parts), np.count_nonzero(parts, axis=2), parts.sum(axis=2)
    saved, codes = bits[0] - (bits[1] + bits[2]), classes * bits / np.maximum(rows, 1)
    tables = np.log2(3.0 ** classes[0].clip(1, 600) - 2) - (codes[0] - codes[1] - codes[2])
    places = counts.any(axis=2).sum(axis=1) if among_values else rows[0]
    return cut + 1, saved, saved > np.maximum(np.log2(np.maximum(places - 1, 1)) + tables, 0)


def mdl_cuts(counts: np.ndarray, among_values: bool = False) -> list[int]:
    """All the cuts of one column that pay, as positions among its values."""
    cuts, spans = [], [(0, len(counts))]
    while spans:
        start, end = spans.pop()
        (offset,), _, (pays,) = best_cuts(counts[None, start:end], among_values)
        if pays:
            cuts.append(cut := start + int(offset))
            spans += [(start, cut), (cut, end)]
    return sorted(cuts)


class InformationGain(MixedEstimator):
    """The bits per row that each column tells about the class. A row with a gap there adds nothing.

    Numeric columns are cut by `mdl_cuts`, which leaves many at exactly 0. A billionth of the best single
    cut's gain is added, so that those are still in a meaningful order.
    """

    def __init__(self, label_counts: Sequence[int] | None = None) -> None:
        self.label_counts = label_counts

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        step = max(1, CELLS_AT_ONCE // (len(y) * len(self.classes_)))
        blocks = (slice(start, start + step) for start in range(0, X.shape[1], step))
        bits = [_bits_saved(X.T[block].copy(), self.label_counts_[block] == 0, y) for block in blocks]
        self.feature_importances_ = np.concatenate(bits) / len(y)
        return self


def _bits_saved(columns: np.ndarray, numeric: np.ndarray, y: np.ndarray) -> np.ndarray:
    counts = counts_by_value(columns, y)
    _, by_one_cut, pays = best_cuts(counts, among_values=True)
    whole = information(counts.sum(axis=1))
    remaining = whole.copy()
    remaining[~numeric] = information(counts[~numeric]).sum(axis=1)
    for column in np.flatnonzero(numeric & pays):  # few, in a wide table
        cuts = mdl_cuts(counts[column], among_values=True)
        remaining[column] = information(np.add.reduceat(counts[column], [0, *cuts])).sum()
    return np.maximum(whole - remaining, 0) + 1e-9 * numeric * by_one_cut
