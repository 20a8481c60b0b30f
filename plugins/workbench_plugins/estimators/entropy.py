"""Cutting numeric columns where they say most about the class, and how much a column says."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import entr

from workbench_plugins.estimators.base import MixedEstimator


def information(counts: np.ndarray) -> np.ndarray:
    """Rows × entropy, in bits, of the class counts along the last axis."""
    return (entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))) / np.log(2)


def counts_by_value(values: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column's distinct known values in order, and the class counts of each."""
    known, classes = ~np.isnan(values), y.max() + 1
    levels, level = np.unique(values[known], return_inverse=True)
    counts = np.bincount(level * classes + y[known], minlength=len(levels) * classes)
    return levels, counts.reshape(-1, classes).astype(float)


def best_cut(counts: np.ndarray) -> tuple[int, float]:
    """The number of values below the most informative cut, and the bits that it saves."""
    if len(counts) < 2:
        return 0, 0.0
    below, whole = np.cumsum(counts[:-1], axis=0), counts.sum(axis=0)
    remaining = information(below) + information(whole - below)
    return int(remaining.argmin()) + 1, float(information(whole) - remaining.min())


def mdl_cuts(counts: np.ndarray, among_values: bool = False) -> list[int]:
    """The cuts that pay for their own description (Fayyad and Irani, 1993), as positions among the values.

    The paper describes a cut as one of the gaps between rows. `among_values` counts only the gaps between
    distinct values, which lets weaker cuts through. Weka discretises the first way, and ranks the second.
    """
    cuts, spans = [], [(0, len(counts))]
    while spans:
        start, end = spans.pop()
        offset, saved = best_cut(counts[start:end])
        if saved <= 0:
            continue
        cut = start + offset
        parts = np.array([counts[a:b].sum(axis=0) for a, b in ((start, end), (start, cut), (cut, end))])
        classes = np.count_nonzero(parts, axis=1)
        codes = classes * information(parts) / parts.sum(axis=1)
        tables = np.log2(3.0 ** min(classes[0], 600) - 2) - (codes[0] - codes[1] - codes[2])
        places = end - start if among_values else parts[0].sum()
        if saved > np.log2(places - 1) + tables:
            cuts.append(cut)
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
        self.feature_importances_ = np.zeros(X.shape[1])
        for column, values in enumerate(X.T):
            counts, tie_break = counts_by_value(values, y)[1], 0.0
            if len(counts) > 1 and not self.label_counts_[column]:
                tie_break = 1e-9 * best_cut(counts)[1]
                counts = np.add.reduceat(counts, [0, *mdl_cuts(counts, among_values=True)])
            saved = information(counts.sum(axis=0)) - information(counts).sum()
            self.feature_importances_[column] = (max(saved, 0.0) + tie_break) / len(y)
        return self
