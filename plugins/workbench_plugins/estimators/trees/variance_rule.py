"""The split rule for a number: a cut is judged by the squared error that it removes.

Take each row's deviation from the node's mean, and let S be the weighted sum of those in the first branch. A cut
of a node of weight W into branches of weights W₁ and W₂ then removes S² W / (W₁ W₂).
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import FLAG, STOP, array, inlined, kernel
from workbench_plugins.estimators.trees.bins import GAP
from workbench_plugins.estimators.trees.cuts import (
    FIRST,
    NO_GAPS,
    SECOND,
    Columns,
    Cut,
    Marks,
    Sample,
    can_be_tested,
    cut_after,
    goes_first,
    is_small,
    list_marked,
    mark,
    new_marks,
    no_cut,
    random_cut,
)
from workbench_plugins.estimators.trees.forest_kernel import (
    FOREST_ARGUMENTS,
    Draw,
    Grown,
    Growth,
    forest_grower,
)

WEIGHT, DEVIATION = range(2)


class _Rule(NamedTuple):
    y: np.ndarray
    cuts_at_random: bool
    deviations: np.ndarray
    """Weight × deviation from the node's mean, for each of the node's rows."""
    in_bin: np.ndarray
    """Each bin's sums of `WEIGHT` and `DEVIATION`. It is zeros between columns."""
    marks: Marks


class _Summary(NamedTuple):
    weight: float
    purity: float
    is_pure: bool


class _Sums(NamedTuple):
    """The weight of some rows, and their weighted sum of deviations."""

    weight: float
    deviation: float


@inlined
def _summarise(rule: _Rule, sample: Sample, mean: np.ndarray) -> _Summary:
    """Set the node's mean, and its rows' deviations from that."""
    first_value = rule.y[sample.rows[0]]
    weight = 0.0
    total = 0.0
    is_pure = True
    for position in range(len(sample.rows)):
        value = rule.y[sample.rows[position]]
        weight += sample.weights[position]
        total += sample.weights[position] * value
        is_pure &= value == first_value
    centre = total / weight
    mean[0] = centre
    for position in range(len(sample.rows)):
        rule.deviations[position] = sample.weights[position] * (rule.y[sample.rows[position]] - centre)
    return _Summary(weight, 0.0, is_pure)


@inlined
def _plus(some: _Sums, others: _Sums) -> _Sums:
    return _Sums(some.weight + others.weight, some.deviation + others.deviation)


@inlined
def _error_removed(first: _Sums, node_weight: float, least: float) -> float:
    """Return the squared error that a cut with this first branch removes; -inf if a branch is too light."""
    second_weight = node_weight - first.weight
    removed = first.deviation * first.deviation * node_weight / (first.weight * second_weight)
    # Cuts that part the rows alike must tie, whatever the order in which their sums were taken.
    rounded = np.float64(np.float32(removed))
    return rounded if min(first.weight, second_weight) >= least else -np.inf


@inlined
def _judge(known_first: _Sums, gaps: _Sums, node_weight: float, least: float) -> tuple[float, int]:
    """Return the squared error that a cut removes, with gaps in the branch that suits them; and that branch."""
    removed = _error_removed(known_first, node_weight, least)
    if gaps.weight == 0:
        return removed, NO_GAPS
    with_gaps_first = _error_removed(_plus(known_first, gaps), node_weight, least)
    if with_gaps_first > removed:
        return with_gaps_first, FIRST
    return removed, SECOND


@inlined
def _sum_by_bin(rule: _Rule, columns: Columns, column: int, sample: Sample) -> None:
    marks_rows = is_small(sample)
    for position in range(len(sample.rows)):
        bin = columns.bins[column, sample.rows[position]]
        rule.in_bin[bin, WEIGHT] += sample.weights[position]
        rule.in_bin[bin, DEVIATION] += rule.deviations[position]
        if marks_rows:
            mark(rule.marks, bin, True)
    if not marks_rows:
        for bin in range(GAP + 1):
            mark(rule.marks, bin, rule.in_bin[bin, WEIGHT] > 0)


@inlined
def _take_bin(rule: _Rule, bin: int) -> _Sums:
    """Return a bin's sums, and empty it."""
    sums = _Sums(rule.in_bin[bin, WEIGHT], rule.in_bin[bin, DEVIATION])
    rule.in_bin[bin, WEIGHT] = 0.0
    rule.in_bin[bin, DEVIATION] = 0.0
    return sums


@inlined
def _best_cut(rule: _Rule, columns: Columns, column: int, sample: Sample, weight: float, least: float) -> Cut:
    _sum_by_bin(rule, columns, column, sample)
    known_bins, has_gaps = list_marked(rule.marks)
    is_nominal = columns.is_nominal[column]
    gaps = _take_bin(rule, GAP)
    first = _Sums(0.0, 0.0)
    most_removed = -np.inf
    best_place = -1
    best_branch = NO_GAPS
    for place in range(known_bins):
        bin = rule.marks.filled[place]
        in_bin = _take_bin(rule, bin)
        first = in_bin if is_nominal else _plus(first, in_bin)
        if is_nominal and not can_be_tested(columns, column, bin):
            continue
        removed, gap_branch = _judge(first, gaps, weight, least)
        if removed > most_removed:
            most_removed = removed
            best_place = place
            best_branch = gap_branch

    is_constant = known_bins + has_gaps < 2
    if is_constant or best_place < 0:
        return no_cut(is_constant)
    return cut_after(columns, column, rule.marks, best_place, most_removed, best_branch)


@inlined
def _judged(
    rule: _Rule, columns: Columns, column: int, sample: Sample, cut: Cut, weight: float, least: float
) -> Cut:
    """Return a random cut with its purity, and with the branch that suits its gaps."""
    is_nominal = columns.is_nominal[column]
    first = _Sums(0.0, 0.0)
    gaps = _Sums(0.0, 0.0)
    for position in range(len(sample.rows)):
        bin = columns.bins[column, sample.rows[position]]
        row = _Sums(sample.weights[position], rule.deviations[position])
        if bin == GAP:
            gaps = _plus(gaps, row)
        # Multiplying by 0 or 1 is quicker than a jump that cannot be predicted.
        is_first = goes_first(bin, cut, is_nominal)
        first = _plus(first, _Sums(row.weight * is_first, row.deviation * is_first))
    removed, gap_branch = _judge(first, gaps, weight, least)
    return Cut(removed, cut.bin, cut.value, gap_branch)


@inlined
def _find_cut(
    rule: _Rule,
    columns: Columns,
    column: int,
    sample: Sample,
    summary: _Summary,
    least: float,
    random_state: np.ndarray,
) -> Cut:
    if not rule.cuts_at_random:
        return _best_cut(rule, columns, column, sample, summary.weight, least)
    cut = random_cut(columns, column, sample, random_state)
    if cut.bin < 0:
        return cut
    return _judged(rule, columns, column, sample, cut, weight=summary.weight, least=least)


_grow_forest = forest_grower(_summarise, _find_cut)


@kernel(*FOREST_ARGUMENTS, array(np.float64), FLAG, STOP)
def grow_variance_forest(
    columns: Columns, draw: Draw, growth: Growth, y: np.ndarray, cuts_at_random: bool, stop: np.ndarray
) -> Grown:
    """Return a forest whose answers are means of `y`."""
    rule = _Rule(
        y=y,
        cuts_at_random=cuts_at_random,
        deviations=np.zeros(len(y)),
        in_bin=np.zeros((GAP + 1, 2)),
        marks=new_marks(),
    )
    return _grow_forest(rule, 1, columns, draw, growth, stop)
