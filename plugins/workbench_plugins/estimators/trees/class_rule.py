"""The split rule for classes: a cut is judged by the Gini impurity or the entropy that it leaves."""

from typing import NamedTuple

import numpy as np

from workbench.engine.kernels import FLAG, INT, STOP, array, inlined, kernel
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
    is_small,
    list_marked,
    mark,
    new_marks,
    no_cut,
)
from workbench_plugins.estimators.trees.flat import bits
from workbench_plugins.estimators.trees.forest_kernel import (
    FOREST_ARGUMENTS,
    Draw,
    Grown,
    Growth,
    forest_grower,
)


class _Rule(NamedTuple):
    """The classes, and room to count them. A node numbers only those that it has, so its loops are short."""

    y: np.ndarray
    by_entropy: bool
    totals: np.ndarray
    """The node's weight in each of all the classes. It is zeros between nodes."""
    node_label_of: np.ndarray
    """The number that each of all the classes has in the node."""
    labels: np.ndarray
    """That number for each of the node's rows."""
    in_node: np.ndarray
    """The weight of each of the node's classes."""
    in_first: np.ndarray
    """The same for the known values in the first branch. It is zeros between columns."""
    in_bin: np.ndarray
    """The same for each bin."""
    marks: Marks


class _Summary(NamedTuple):
    weight: float
    purity: float
    is_pure: bool
    classes: int


@inlined
def _term(weight: float, by_entropy: bool) -> float:
    """Return what a class of this weight adds to the purity of its branch."""
    return bits(weight) if by_entropy else weight * weight


@inlined
def _summarise(rule: _Rule, sample: Sample, shares: np.ndarray) -> _Summary:
    """Set the node's class shares, and number its classes."""
    for position in range(len(sample.rows)):
        row_class = np.uint64(rule.y[sample.rows[position]])
        rule.labels[position] = row_class
        rule.totals[row_class] += sample.weights[position]

    classes = 0
    weight = 0.0
    for label in range(len(rule.totals)):
        rule.node_label_of[label] = classes
        rule.in_node[classes] = rule.totals[label]
        classes += rule.totals[label] > 0
        weight += rule.totals[label]
    for label in range(len(rule.totals)):
        shares[label] = rule.totals[label] / weight
        rule.totals[label] = 0.0
    if classes == 1:
        return _Summary(weight, 0.0, True, classes)

    if classes < len(rule.totals):
        for position in range(len(sample.rows)):
            rule.labels[position] = rule.node_label_of[rule.labels[position]]
    terms = 0.0
    for label in range(classes):
        terms += _term(rule.in_node[label], rule.by_entropy)
    purity = terms - bits(weight) if rule.by_entropy else terms / weight
    return _Summary(weight, purity, False, classes)


@inlined
def _count_by_bin(rule: _Rule, columns: Columns, column: int, sample: Sample, classes: int) -> None:
    marks_rows = is_small(sample)
    for position in range(len(sample.rows)):
        bin = columns.bins[column, sample.rows[position]]
        rule.in_bin[bin, rule.labels[position]] += sample.weights[position]
        if marks_rows:
            mark(rule.marks, bin, True)
    if not marks_rows:
        for bin in range(GAP + 1):
            for label in range(classes):
                mark(rule.marks, bin, rule.in_bin[bin, label] > 0)


@inlined
def _purity(rule: _Rule, summary: _Summary, gaps: int, least: float) -> float:
    """Return the two branches' impurity × weight, negated, give or take a constant; -inf if one is too light."""
    first = 0.0
    first_terms = 0.0
    second_terms = 0.0
    for label in range(summary.classes):
        in_first = rule.in_first[label]
        if gaps == FIRST:
            in_first += rule.in_bin[GAP, label]
        first += in_first
        first_terms += _term(in_first, rule.by_entropy)
        second_terms += _term(rule.in_node[label] - in_first, rule.by_entropy)
    second = summary.weight - first
    if min(first, second) < least:
        return -np.inf
    if rule.by_entropy:
        return first_terms + second_terms - bits(first) - bits(second)
    return (first_terms * second + second_terms * first) / (first * second)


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
    _count_by_bin(rule, columns, column, sample, summary.classes)
    known_bins, has_gaps = list_marked(rule.marks)
    is_nominal = columns.is_nominal[column]
    best_purity = -np.inf
    best_place = -1
    best_gaps = NO_GAPS
    for place in range(known_bins):
        bin = rule.marks.filled[place]
        for label in range(summary.classes):
            earlier = 0.0 if is_nominal else rule.in_first[label]
            rule.in_first[label] = rule.in_bin[bin, label] + earlier
            rule.in_bin[bin, label] = 0.0
        if is_nominal and not can_be_tested(columns, column, bin):
            continue
        purity = _purity(rule, summary, SECOND, least)
        gaps = NO_GAPS
        if has_gaps:
            with_gaps_first = _purity(rule, summary, FIRST, least)
            gaps = FIRST if with_gaps_first > purity else SECOND
            purity = max(purity, with_gaps_first)
        if purity > best_purity:
            best_purity = purity
            best_place = place
            best_gaps = gaps

    for label in range(summary.classes):
        rule.in_first[label] = 0.0
        rule.in_bin[GAP, label] = 0.0
    is_constant = known_bins + has_gaps < 2
    if is_constant or best_place < 0:
        return no_cut(is_constant)
    return cut_after(columns, column, rule.marks, best_place, best_purity, best_gaps)


_grow_forest = forest_grower(_summarise, _find_cut)


@kernel(*FOREST_ARGUMENTS, array(np.int64), INT, FLAG, STOP)
def grow_class_forest(
    columns: Columns,
    draw: Draw,
    growth: Growth,
    y: np.ndarray,
    classes: int,
    by_entropy: bool,
    stop: np.ndarray,
) -> Grown:
    """Return a forest whose answers are class shares."""
    rule = _Rule(
        y=y,
        by_entropy=by_entropy,
        totals=np.zeros(classes),
        node_label_of=np.zeros(classes, np.uint32),
        labels=np.zeros(len(y), np.uint32),
        in_node=np.zeros(classes + 1),
        in_first=np.zeros(classes),
        in_bin=np.zeros((GAP + 1, classes)),
        marks=new_marks(),
    )
    return _grow_forest(rule, classes, columns, draw, growth, stop)
