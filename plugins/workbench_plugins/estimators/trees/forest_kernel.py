"""Growing the trees of a random forest on binned columns.

A tree keeps its rows in one array, and a node is a stretch of it. A node counts its classes by bin, and marks
the bins that it fills in four words, so that a small node never looks at the 256 bins.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.engine.kernels import FLAG, FLOAT, INT, STOP, array, compiled, kernel
from workbench_plugins.estimators.trees.bins import GAP
from workbench_plugins.estimators.trees.flat import AT_MOST, EQUALS, LEAF, NODE, bits, with_room

SAMPLE = np.dtype([("row", np.uint32), ("label", np.uint32), ("weight", np.float64)])
"""A row drawn for a tree. `label` numbers only the classes that are present in the row's node."""
SO_FAR, WHOLE = GAP + 1, GAP + 2
"""Rows of the counts, after the bins: the bins up to the current one, and the whole node."""
ONE = np.uint64(1)


class Cut(NamedTuple):
    purity: float
    low: int
    """The last bin of the first branch; for a nominal column, its only one."""
    high: int
    """The next bin that has rows."""
    gaps: int
    """The branch that gaps take, or -1 if the node has none."""


@compiled
def _random_below(state: np.ndarray, limit: int) -> int:
    """From SplitMix64, which keeps its state with the caller and not with the thread."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)).item()


@compiled
def _draw(
    samples: np.ndarray,
    y: np.ndarray,
    tickets: np.ndarray,
    weights: np.ndarray,
    scale: np.ndarray,
    state: np.ndarray,
) -> int:
    """A bootstrap sample, drawn from `tickets`; or without any, all rows. Returns its distinct rows."""
    times, size = np.zeros(len(y), np.int32), 0
    for _ in range(len(tickets)):
        times[tickets[_random_below(state, len(tickets))]] += 1
    for row in range(len(y)):
        weight = times[row] if len(tickets) else weights[row]
        samples[size]["row"], samples[size]["label"], samples[size]["weight"] = (
            row,
            y[row],
            weight * scale[y[row]],
        )
        size += weight > 0
    return size


@compiled
def _purity(first: float, first_terms: float, second: float, second_terms: float, entropy: bool) -> float:
    """The two branches' impurity × weight, negated, give or take a constant."""
    if entropy:
        return first_terms + second_terms - bits(first) - bits(second)
    return (first_terms * second + second_terms * first) / (first * second)


@compiled
def _best_cut(
    bins: np.ndarray,
    lowest: np.ndarray,
    column: int,
    nominal: bool,
    samples: np.ndarray,
    start: int,
    end: int,
    classes: int,
    total: float,
    least: float,
    entropy: bool,
    counts: np.ndarray,
    marks: np.ndarray,
) -> Cut:
    """`counts` is all zeros before and after, but for the node's class weights in its last row."""
    small = end - start < 2 * GAP
    for at in range(np.uint64(start), np.uint64(end)):
        bin = bins[column, samples[at]["row"]]
        counts[bin, samples[at]["label"]] += samples[at]["weight"]
        if small:
            marks[bin >> 6] |= ONE << np.uint64(bin & 63)
    if not small:  # there are fewer bins to look at than rows
        for bin in range(GAP + 1):
            for label in range(classes):
                marks[bin >> 6] |= np.uint64(counts[bin, label] > 0) << np.uint64(bin & 63)
    has_gaps = marks[3] >> np.uint64(63) != 0
    marks[3] &= ~(ONE << np.uint64(63))

    best, filled, awaits_next = Cut(-np.inf, -1, -1, -1), has_gaps + 0, False
    for word in range(4):
        left, marks[word] = marks[word], 0
        while left:
            bin, left = np.uint64(64 * word + np.int64(trailing_zeros(left))), left & left - ONE
            filled += 1
            if awaits_next:
                best, awaits_next = Cut(best.purity, best.low, np.int64(bin).item(), best.gaps), False
            for gaps_first in range(1 + has_gaps):
                first, first_terms, second_terms = 0.0, 0.0, 0.0
                for label in range(np.uint64(classes)):
                    own = counts[bin, label] + (0.0 if nominal else counts[SO_FAR, label])
                    counts[SO_FAR, label], counts[bin, label] = (0.0, own) if nominal else (own, 0.0)
                    if gaps_first:
                        own += counts[GAP, label]
                    rest, first = counts[WHOLE, label] - own, first + own
                    first_terms += bits(own) if entropy else own * own
                    second_terms += bits(rest) if entropy else rest * rest
                if min(first, total - first) >= least and not np.isnan(lowest[column, bin]):
                    purity = _purity(first, first_terms, total - first, second_terms, entropy)
                    if purity > best.purity:
                        best, awaits_next = (
                            Cut(purity, np.int64(bin).item(), GAP, 1 - gaps_first if has_gaps else -1),
                            True,
                        )
            if nominal:
                for label in range(np.uint64(classes)):
                    counts[bin, label] = 0.0
    for label in range(np.uint64(classes)):
        counts[SO_FAR, label] = counts[GAP, label] = 0.0
    return best if filled > 1 else Cut(np.nan, -1, -1, -1)


@compiled
def _tally(
    samples: np.ndarray,
    start: int,
    end: int,
    y: np.ndarray,
    shares: np.ndarray,
    at: int,
    counts: np.ndarray,
    tallies: np.ndarray,
    places: np.ndarray,
) -> tuple[int, float]:
    """Set the node's class shares, and renumber its rows' classes. Returns their number and total weight."""
    for position in range(np.uint64(start), np.uint64(end)):
        tallies[np.uint64(y[samples[position]["row"]])] += samples[position]["weight"]
    classes, total = 0, 0.0
    for label in range(len(tallies)):
        places[label], counts[WHOLE, classes] = classes, tallies[label]
        classes, total = classes + (tallies[label] > 0), total + tallies[label]
    for label in range(len(tallies)):
        shares[at, label], tallies[label] = tallies[label] / total, 0.0
    if 1 < classes < len(tallies):
        for position in range(np.uint64(start), np.uint64(end)):
            samples[position]["label"] = places[np.uint64(y[samples[position]["row"]])]
    return classes, total


@compiled
def _partition(
    samples: np.ndarray, start: int, end: int, bins: np.ndarray, column: int, nominal: bool, cut: Cut
) -> tuple[int, float]:
    """Move the first branch's rows to the front. Returns where they end, and their weight."""
    middle, weight, lower = np.uint64(start), 0.0, cut.low if nominal else 0
    for at in range(np.uint64(start), np.uint64(end)):
        own, other = samples[at], samples[middle]
        row, label, own_weight, bin = own["row"], own["label"], own["weight"], bins[column, own["row"]]
        first = ((lower <= bin) & (bin <= cut.low)) | ((bin == GAP) & (cut.gaps == 0))
        # Swapping every time is quicker than a branch that the processor cannot predict.
        own["row"], own["label"], own["weight"] = other["row"], other["label"], other["weight"]
        other["row"], other["label"], other["weight"] = row, label, own_weight
        middle, weight = middle + np.uint64(first), weight + own_weight * first
    return np.int64(middle).item(), weight


@compiled
def _tested_value(lowest: np.ndarray, highest: np.ndarray, column: int, nominal: bool, cut: Cut) -> float:
    if nominal:
        return lowest[column, cut.low]
    if cut.high == GAP:  # the cut parts the known values from the gaps
        return np.inf
    low, high = highest[column, cut.low], lowest[column, cut.high]
    return low / 2 + high / 2 if low / 2 + high / 2 < high else low


_FLOATS, _TABLE, _INTS = array(np.float64), array(np.float64, 2), array(np.int64)


@kernel(
    *(array(np.uint8, 2), _TABLE, _TABLE, array(np.bool_), _INTS, _FLOATS, _INTS, _FLOATS),
    *(INT, INT, INT, FLOAT, FLAG, INT, STOP),
)
def grow_forest(
    bins: np.ndarray,
    lowest: np.ndarray,
    highest: np.ndarray,
    nominal: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    tickets: np.ndarray,
    class_weights: np.ndarray,
    trees: int,
    tries: int,
    deepest: int,
    least: float,
    entropy: bool,
    seed: int,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The nodes, their class shares, the roots, and the impurity that each column removed."""
    (columns, rows), labels, size = bins.shape, len(class_weights), 0
    nodes, shares = np.empty(0, NODE), np.empty((0, labels), np.float32)
    roots, removed, state = np.zeros(trees, np.int64), np.zeros(columns), np.full(1, seed, np.uint64)
    samples, waiting = np.empty(rows + 1, SAMPLE), np.empty((rows + 1, 4), np.int64)
    counts, marks = np.zeros((WHOLE + 1, labels + 1)), np.zeros(4, np.uint64)
    tallies, places, order = np.zeros(labels), np.zeros(labels, np.int64), np.arange(columns)

    for tree in range(trees):
        drawn = _draw(samples, y, tickets, weights, class_weights, state)
        nodes, shares = with_room(nodes, size + 2 * drawn), with_room(shares, size + 2 * drawn)
        # Stretches are taken from the left, so a column stays constant until the end of the stretch it was in.
        constant_until = np.zeros(columns, np.int64)
        roots[tree], waiting[0], top = size, (size, 0, drawn, 0), 1
        nodes[size]["share"], size = 1.0, size + 1
        while top and not stop[0]:
            top -= 1
            at, start, end, depth = waiting[top, 0], waiting[top, 1], waiting[top, 2], waiting[top, 3]
            classes, total = _tally(samples, start, end, y, shares, at, counts, tallies, places)
            node = nodes[at]
            node["test"], node["weight"], node["value"] = LEAF, total, 0.0
            node["column"] = node["child"] = node["branches"] = 0
            if classes == 1 or depth == deepest or total < 2 * least:
                continue

            best, chosen = Cut(-np.inf, -1, -1, -1), -1
            for tried in range(columns):
                if tried >= tries and chosen >= 0:
                    break
                other = tried + _random_below(state, columns - tried)
                column = order[other]
                order[other], order[tried] = order[tried], column
                if start >= constant_until[column]:
                    cut = _best_cut(
                        bins,
                        lowest,
                        column,
                        nominal[column],
                        samples,
                        start,
                        end,
                        classes,
                        total,
                        least,
                        entropy,
                        counts,
                        marks,
                    )
                    if np.isnan(cut.purity):
                        constant_until[column] = end
                    elif cut.purity > best.purity:
                        best, chosen = cut, column
            if chosen < 0:
                continue

            terms = 0.0
            for label in range(classes):
                terms += bits(counts[WHOLE, label]) if entropy else counts[WHOLE, label] ** 2
            removed[chosen] += best.purity - (terms - bits(total) if entropy else terms / total)
            middle, first = _partition(samples, start, end, bins, chosen, nominal[chosen], best)
            node["column"], node["child"], node["branches"] = chosen, size, 2
            node["test"] = EQUALS if nominal[chosen] else AT_MOST
            node["value"] = _tested_value(lowest, highest, chosen, nominal[chosen], best)
            share = first / total if best.gaps < 0 else 1.0 - best.gaps
            nodes[size]["share"], nodes[size + 1]["share"] = share, 1 - share
            waiting[top], waiting[top + 1] = (
                (size + 1, middle, end, depth + 1),
                (size, start, middle, depth + 1),
            )
            top, size = top + 2, size + 2
    return nodes[:size], shares[:size], roots, removed
