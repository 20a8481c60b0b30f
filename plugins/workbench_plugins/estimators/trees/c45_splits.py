"""How C4.5 chooses a node's test. All counts are sums of row weights, and information is in bits × weight."""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import compiled
from workbench_plugins.estimators.trees.flat import bits

SLIGHT = 1e-6
"""Weights and gains that differ by less are equal."""
NEARLY_AVERAGE = 1e-3
"""A gain that falls short of the average by less still qualifies."""
LEAST_STEP = 1e-5
"""No threshold lies between two values that are closer."""
BRANCH_SHARE = 0.1
HEAVY_ENOUGH = 25.0
"""A threshold's branches each need `BRANCH_SHARE` of the mean class's weight, but never more than this."""

POSITION_BITS = 32
POSITION_MASK = 2**POSITION_BITS - 1
"""A sort key holds a value's rank in its upper bits, and the row's position in the node in the lower."""
FEWEST_FOR_RADIX = 48
DIGIT_BITS = 8
DIGITS = 2**DIGIT_BITS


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


class Rows(NamedTuple):
    """Row numbers, and the weight with which each reaches a node."""

    numbers: np.ndarray
    weights: np.ndarray


class _Split(NamedTuple):
    saved_bits: float
    """The information that it gives about the class; NaN if the column offers no split."""
    split_bits: float
    """The information in the branch that a row takes."""
    middle: float
    """For a threshold, the point halfway between the values that it parts."""


@compiled
def best_split(data: Training, rows: Rows, total: float) -> tuple[int, float]:
    """Return the column with the best gain ratio among those of at least average gain, or -1; and its threshold."""
    columns = len(data.values)
    gains = np.empty(columns)
    ratios = np.empty(columns)
    middles = np.empty(columns)
    summed_gain = 0.0
    averaged = 0
    for column in range(columns):
        if data.label_counts[column]:
            split = _by_label(data, column, rows, total)
        else:
            split = _by_threshold(data, column, rows, total)
        gains[column] = split.saved_bits / total
        ratios[column] = split.saved_bits / split.split_bits if split.split_bits > SLIGHT else 0.0
        middles[column] = split.middle
        if data.averaged[column] and not np.isnan(split.saved_bits):
            summed_gain += gains[column]
            averaged += 1
    if not averaged:
        return -1, 0.0

    best = -1
    best_ratio = 0.0
    for column in range(columns):
        if gains[column] >= summed_gain / averaged - NEARLY_AVERAGE and ratios[column] > best_ratio + SLIGHT:
            best = column
            best_ratio = ratios[column]
    if best < 0 or data.label_counts[best]:
        return best, 0.0
    return best, _largest_up_to(data.ordered[best], middles[best])


@compiled
def _by_label(data: Training, column: int, rows: Rows, total: float) -> _Split:
    """Return the split with a branch for each label. Two of them must be heavy enough."""
    numbers, weights = rows
    counts = np.zeros((data.label_counts[column], data.classes))
    for position in range(len(numbers)):
        value = data.values[column, numbers[position]]
        if not np.isnan(value):
            counts[int(value), data.y[numbers[position]]] += weights[position]

    known_by_class = np.zeros(data.classes)
    known = 0.0
    cell_bits = 0.0
    branch_bits = 0.0
    heavy_branches = 0
    for branch in range(len(counts)):
        weight = 0.0
        for label in range(data.classes):
            weight += counts[branch, label]
            known_by_class[label] += counts[branch, label]
            cell_bits += bits(counts[branch, label])
        known += weight
        branch_bits += bits(weight)
        if weight > data.least - SLIGHT:
            heavy_branches += 1
    if heavy_branches < 2:
        return _Split(np.nan, 0.0, 0.0)

    saved = bits(known) - _summed_bits(known_by_class) + cell_bits - branch_bits
    split_bits = bits(total) - branch_bits - bits(total - known)
    return _Split(saved if abs(saved) > SLIGHT else 0.0, split_bits, 0.0)


@compiled
def _by_threshold(data: Training, column: int, rows: Rows, total: float) -> _Split:
    """Return the split at the best threshold. What it saves is less the bits that it takes to name that one."""
    numbers, weights = rows
    keys, known_by_class, known = _known_in_order(data, column, rows)
    least = BRANCH_SHARE * known / data.declared_classes
    least = data.least if least <= data.least + SLIGHT else min(least, HEAVY_ENOUGH)

    bits_before = bits(known) - _summed_bits(known_by_class)
    below_by_class = np.zeros(data.classes)
    below = 0.0
    candidates = 0
    most_saved = 0.0
    best_below = 0.0
    middle = 0.0
    for place in range(len(keys) - 1):
        position = keys[place] & POSITION_MASK
        below_by_class[data.y[numbers[position]]] += weights[position]
        below += weights[position]
        low = data.ordered[column, keys[place] >> POSITION_BITS]
        high = data.ordered[column, keys[place + 1] >> POSITION_BITS]
        if low + LEAST_STEP < high and min(below, known - below) > least - SLIGHT:
            candidates += 1
            saved = bits_before - bits(below) - bits(known - below)
            for label in range(data.classes):
                saved += bits(below_by_class[label]) + bits(known_by_class[label] - below_by_class[label])
            if saved > most_saved + SLIGHT * total:
                most_saved = saved
                best_below = below
                middle = (low + high) / 2 if (low + high) / 2 < high else low

    if not candidates or (most_saved - np.log2(candidates)) / total <= SLIGHT:
        return _Split(np.nan, 0.0, 0.0)
    split_bits = bits(total) - bits(best_below) - bits(known - best_below) - bits(total - known)
    return _Split(most_saved - np.log2(candidates), split_bits, middle)


@compiled
def _known_in_order(data: Training, column: int, rows: Rows) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the sorted keys of the rows whose value is known, and those rows' weight by class and in all."""
    numbers, weights = rows
    keys = np.empty(len(numbers), np.int64)
    size = 0
    known_by_class = np.zeros(data.classes)
    known = 0.0
    for position in range(len(numbers)):
        row = numbers[position]
        if not np.isnan(data.values[column, row]):
            keys[size] = np.int64(data.ranks[column, row]) << POSITION_BITS | position
            size += 1
            known_by_class[data.y[row]] += weights[position]
            known += weights[position]
    if size < FEWEST_FOR_RADIX:
        return _insertion_sorted(keys[:size]), known_by_class, known
    return _radix_sorted(keys[:size], data.values.shape[1]), known_by_class, known


@compiled
def _summed_bits(weights: np.ndarray) -> float:
    summed = 0.0
    for weight in weights:
        summed += bits(weight)
    return summed


@compiled
def _insertion_sorted(keys: np.ndarray) -> np.ndarray:
    for end in range(1, len(keys)):
        key = keys[end]
        place = end
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
    return keys


@compiled
def _radix_sorted(keys: np.ndarray, ranks: int) -> np.ndarray:
    """Return the keys sorted by their rank, a digit at a time. This is quicker than comparing values."""
    spare = np.empty(len(keys), np.int64)
    shift = POSITION_BITS
    while (ranks - 1) >> (shift - POSITION_BITS):
        starts = np.zeros(DIGITS + 1, np.int64)
        for key in keys:
            starts[_digit(key, shift) + 1] += 1
        for digit in range(DIGITS):
            starts[digit + 1] += starts[digit]
        for key in keys:
            spare[starts[_digit(key, shift)]] = key
            starts[_digit(key, shift)] += 1
        # The array just filled is the next pass's input, and the one just read is free to be filled.
        keys, spare = spare, keys
        shift += DIGIT_BITS
    return keys


@compiled
def _digit(key: int, shift: int) -> int:
    return (key >> shift) & (DIGITS - 1)


@compiled
def _largest_up_to(ordered: np.ndarray, limit: float) -> float:
    """Return the largest training value that is at most `limit`. C4.5's thresholds are such values."""
    low = 0
    high = len(ordered)
    while high - low > 1:
        middle = (low + high) // 2
        if ordered[middle] <= limit:
            low = middle
        else:
            high = middle
    return ordered[low]
