"""Cutting numeric columns where they say most about the class, and how much a column says."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import entr

from workbench_plugins.estimators.base import MixedEstimator

COUNTS_AT_ONCE = 200_000
MOST_CLASSES = 600
"""Three to a much higher power would overflow."""
TIE_BREAK = 1e-9


class Cuts(NamedTuple):
    """The most informative cut of each column."""

    position: np.ndarray
    """The number of distinct values below the cut."""
    bits_saved: np.ndarray
    pays: np.ndarray
    """Whether it saves more bits than it takes to describe."""


def information(counts: np.ndarray) -> np.ndarray:
    """Return the number of rows times their entropy, in bits, for class counts along the last axis."""
    return (entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))) / np.log(2)


def counts_by_value(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the class counts of each column's distinct known values, in order: columns × values × classes.

    `columns` is columns × rows. A column with fewer values than another is padded with zeros.
    """
    order = np.argsort(np.fmin(columns, np.inf))  # numpy sorts far quicker without NaN
    ordered = np.take_along_axis(columns, order, axis=1)
    is_new_value = np.diff(ordered, prepend=ordered[:, :1]) > 0
    value_number = np.cumsum(is_new_value, axis=1)
    column_number = np.arange(len(columns))[:, None]
    values = value_number.max() + 1
    classes = y.max() + 1
    flat_position = (column_number * values + value_number) * classes + y[order]
    counts = np.bincount(flat_position[~np.isnan(ordered)], minlength=len(columns) * values * classes)
    return counts.reshape(len(columns), values, classes).astype(float)


def best_cuts(counts: np.ndarray, among_values: bool) -> Cuts:
    """Return each column's most informative cut, given its `counts_by_value`.

    A cut pays if it saves more bits than it takes to describe (Fayyad and Irani, 1993):

        log2(N − 1) + log2(3ᵏ − 2) − (k E − k₁ E₁ − k₂ E₂)

    k is the number of classes present and E their entropy, in the whole column and on each side of the cut. In
    the paper N counts the rows. With `among_values` it counts the distinct values, which lets weaker cuts
    through. Weka discretises the first way, and ranks the second.
    """
    running = np.cumsum(counts, axis=1)
    whole = running[:, -1]
    last_below = (information(running) + information(whole[:, None] - running)).argmin(axis=1)
    below = running[np.arange(len(counts)), last_below]

    parts = np.array([whole, below, whole - below])
    bits = information(parts)
    classes = np.count_nonzero(parts, axis=2)
    rows = parts.sum(axis=2)
    bits_saved = bits[0] - (bits[1] + bits[2])

    places = counts.any(axis=2).sum(axis=1) if among_values else rows[0]
    bits_for_place = np.log2(np.maximum(places - 1, 1))
    whole_code, code_below, code_above = classes * bits / np.maximum(rows, 1)  # k E
    bits_for_classes = np.log2(3.0 ** classes[0].clip(1, MOST_CLASSES) - 2) - (
        whole_code - code_below - code_above
    )
    pays = bits_saved > np.maximum(bits_for_place + bits_for_classes, 0)
    return Cuts(position=last_below + 1, bits_saved=bits_saved, pays=pays)


def mdl_cuts(counts: np.ndarray, among_values: bool = False) -> list[int]:
    """Cut one column again and again for as long as that pays. Return the cuts as positions among its values."""
    cuts = []
    spans = [(0, len(counts))]
    while spans:
        start, end = spans.pop()
        best = best_cuts(counts[None, start:end], among_values)
        if best.pays[0]:
            cut = start + int(best.position[0])
            cuts.append(cut)
            spans += [(start, cut), (cut, end)]
    return sorted(cuts)


class InformationGain(MixedEstimator):
    """Ranks each column by H(class) − H(class | column), in bits per row. A row with a gap there adds nothing.

    Numeric columns are first cut by `mdl_cuts`, which leaves many with a gain of exactly 0. A billionth of the
    best single cut's gain is added, so that those are still in a meaningful order.

    Args:
        label_counts: The number of labels of each column, with 0 for a numeric one.

    References:
        Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes, IJCAI.
    """

    def __init__(self, label_counts: Sequence[int] | None = None) -> None:
        self.label_counts = label_counts

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        is_numeric = self.label_counts_ == 0
        columns_at_once = max(1, COUNTS_AT_ONCE // (len(y) * len(self.classes_)))
        bits = []
        for start in range(0, X.shape[1], columns_at_once):
            block = slice(start, start + columns_at_once)
            bits.append(_bits_saved(X.T[block].copy(), is_numeric[block], y))
        self.feature_importances_ = np.concatenate(bits) / len(y)
        return self


def _bits_saved(columns: np.ndarray, is_numeric: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the bits that knowing each column saves in stating the classes of all rows."""
    counts = counts_by_value(columns, y)
    first_cuts = best_cuts(counts, among_values=True)
    whole = information(counts.sum(axis=1))
    remaining = whole.copy()
    remaining[~is_numeric] = information(counts[~is_numeric]).sum(axis=1)
    for column in np.flatnonzero(is_numeric & first_cuts.pays):  # few, in a wide table
        cuts = mdl_cuts(counts[column], among_values=True)
        counts_by_range = np.add.reduceat(counts[column], [0, *cuts])
        remaining[column] = information(counts_by_range).sum()
    tie_break = np.where(is_numeric, TIE_BREAK * first_cuts.bits_saved, 0)
    return np.maximum(whole - remaining, 0) + tie_break
