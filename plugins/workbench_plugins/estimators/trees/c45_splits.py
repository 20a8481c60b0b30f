"""How C4.5 chooses a node's test. All counts are sums of row weights."""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import compiled
from workbench_plugins.estimators.trees.flat import bits

SLIGHT = 1e-6
"""Weights and gains that differ by less are equal."""


class Training(NamedTuple):
    values: np.ndarray
    """A row for each column of the table."""
    ranks: np.ndarray
    """Each value's position in `ordered`, where gaps come last."""
    ordered: np.ndarray
    y: np.ndarray
    label_counts: np.ndarray
    averaged: np.ndarray
    """Whether a column's gain counts towards the average."""
    classes: int
    declared_classes: int
    least: float


@compiled
def best_split(data: Training, rows: np.ndarray, weights: np.ndarray, total: float) -> tuple[int, float]:
    """The column with the best gain ratio among those of at least average gain, or -1; and its threshold."""
    columns = len(data.values)
    gains, ratios, middles = np.empty(columns), np.empty(columns), np.empty(columns)
    summed, usable = 0.0, 0
    for column in range(columns):
        if data.label_counts[column]:
            saved, split_bits, middles[column] = _by_label(data, column, rows, weights, total)
        else:
            saved, split_bits, middles[column] = _by_threshold(data, column, rows, weights, total)
        gains[column], ratios[column] = saved / total, saved / split_bits if split_bits > SLIGHT else 0.0
        if data.averaged[column] and not np.isnan(saved):
            summed, usable = summed + gains[column], usable + 1

    best, best_ratio = -1, 0.0
    for column in range(columns if usable else 0):
        if gains[column] >= summed / usable - 1e-3 and ratios[column] > best_ratio + SLIGHT:
            best, best_ratio = column, ratios[column]
    if best < 0 or data.label_counts[best]:
        return best, 0.0
    return best, _largest_up_to(data.ordered[best], middles[best])


@compiled
def _by_label(
    data: Training, column: int, rows: np.ndarray, weights: np.ndarray, total: float
) -> tuple[float, float, float]:
    """The bits that a branch for each label saves (NaN if unusable), and the bits of the split itself."""
    counts, whole = np.zeros((data.label_counts[column], data.classes)), np.zeros(data.classes)
    for at in range(len(rows)):
        value = data.values[column, rows[at]]
        if not np.isnan(value):
            counts[int(value), data.y[rows[at]]] += weights[at]
    known, remaining, branch_bits, heavy = 0.0, 0.0, 0.0, 0
    for branch in range(len(counts)):
        weight = 0.0
        for label in range(data.classes):
            weight += counts[branch, label]
            whole[label] += counts[branch, label]
            remaining -= bits(counts[branch, label])
        known, branch_bits = known + weight, branch_bits + bits(weight)
        heavy += weight > data.least - SLIGHT
    if heavy < 2:
        return np.nan, 0.0, 0.0
    saved = bits(known) - _summed_bits(whole) - remaining - branch_bits
    return saved if abs(saved) > SLIGHT else 0.0, bits(total) - branch_bits - bits(total - known), 0.0


@compiled
def _by_threshold(
    data: Training, column: int, rows: np.ndarray, weights: np.ndarray, total: float
) -> tuple[float, float, float]:
    """As `_by_label`, for the best cut, less the bits that it takes to name that cut; and the cut's middle."""
    keys, size = np.empty(len(rows), np.int64), 0
    below, whole, known = np.zeros(data.classes), np.zeros(data.classes), 0.0
    for at in range(len(rows)):
        if not np.isnan(data.values[column, rows[at]]):
            keys[size], size = np.int64(data.ranks[column, rows[at]]) << 32 | at, size + 1
            whole[data.y[rows[at]]] += weights[at]
            known += weights[at]
    keys = _sorted_by_rank(keys[:size], data.values.shape[1])
    least = 0.1 * known / data.declared_classes
    least = data.least if least <= data.least + SLIGHT else min(least, 25.0)

    before = bits(known) - _summed_bits(whole)
    best, best_weight, middle, candidates, weight = 0.0, 0.0, 0.0, 0, 0.0
    for position in range(size - 1):
        at = keys[position] & 0xFFFFFFFF
        below[data.y[rows[at]]] += weights[at]
        weight += weights[at]
        low, high = data.ordered[column, keys[position] >> 32], data.ordered[column, keys[position + 1] >> 32]
        if low + 1e-5 < high and min(weight, known - weight) > least - SLIGHT:
            candidates += 1
            saved = before - bits(weight) - bits(known - weight)
            for label in range(data.classes):
                saved += bits(below[label]) + bits(whole[label] - below[label])
            if saved > best + SLIGHT * total:
                best, best_weight = saved, weight
                middle = (low + high) / 2 if (low + high) / 2 < high else low
    if not candidates or (best - np.log2(candidates)) / total <= SLIGHT:
        return np.nan, 0.0, 0.0
    split_bits = bits(total) - bits(best_weight) - bits(known - best_weight) - bits(total - known)
    return best - np.log2(candidates), split_bits, middle


@compiled
def _summed_bits(weights: np.ndarray) -> float:
    summed = 0.0
    for weight in weights:
        summed += bits(weight)
    return summed


@compiled
def _sorted_by_rank(keys: np.ndarray, ranks: int) -> np.ndarray:
    """Sorts by the upper 32 bits. Ranks allow a radix sort, which is what makes this C4.5 quick."""
    if len(keys) < 48:
        for end in range(1, len(keys)):
            key, at = keys[end], end
            while at and keys[at - 1] > key:
                keys[at], at = keys[at - 1], at - 1
            keys[at] = key
        return keys
    spare, shift = np.empty(len(keys), np.int64), 32
    while (ranks - 1) >> (shift - 32):
        starts = np.zeros(257, np.int64)
        for key in keys:
            starts[(key >> shift & 255) + 1] += 1
        for digit in range(256):
            starts[digit + 1] += starts[digit]
        for key in keys:
            spare[starts[key >> shift & 255]] = key
            starts[key >> shift & 255] += 1
        keys, spare, shift = spare, keys, shift + 8
    return keys


@compiled
def _largest_up_to(ordered: np.ndarray, limit: float) -> float:
    low, high = 0, len(ordered)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ordered[middle] <= limit else (low, middle)
    return ordered[low]
