"""Growing the trees of a forest on binned columns, whatever they predict.

A tree keeps its rows in one array, and a node is a stretch of it. What depends on the outcome is left to a split
rule, such as those of `class_rule` and `variance_rule`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import typeof

from workbench.engine.kernels import compiled, inlined
from workbench_plugins.estimators.trees.cuts import (
    FIRST,
    NO_GAPS,
    Columns,
    Cut,
    Sample,
    goes_first,
    no_cut,
    random_below,
)
from workbench_plugins.estimators.trees.flat import AT_MOST, EQUALS, LEAF, NODE, with_room

NO_LIMIT = -1


class Draw(NamedTuple):
    """How each tree gets its rows."""

    tickets: np.ndarray
    """The row numbers that a bootstrap sample is drawn from. Without any, each tree has all rows."""
    weights: np.ndarray
    """What a row weighs each time that it is drawn."""


class Growth(NamedTuple):
    trees: int
    tries: int
    """The number of columns that a node tries. It goes on to others until one can be cut."""
    deepest: int
    """The greatest depth, or `NO_LIMIT`."""
    least: float
    """The least weight of a leaf."""
    seed: int


class Grown(NamedTuple):
    nodes: np.ndarray
    answers: np.ndarray
    """A row for each node, which the rule has filled."""
    roots: np.ndarray
    removed: np.ndarray
    """The impurity that each column removed."""


class _Workspace(NamedTuple):
    waiting: np.ndarray
    """A stack of the nodes still to grow: each one's number, the start and end of its stretch, and its depth."""
    column_order: np.ndarray
    constant_until: np.ndarray
    """Stretches are taken from the left, so a column stays constant until the end of the stretch it was in."""
    random_state: np.ndarray


FOREST_ARGUMENTS = (
    typeof(Columns(np.empty((0, 0), np.uint8), np.empty((0, 0)), np.empty((0, 0)), np.empty(0, bool))),
    typeof(Draw(np.empty(0, np.int64), np.empty(0))),
    typeof(Growth(0, 0, 0, 0.0, 0)),
)
"""The types of the first arguments of each rule's entry point."""

Summarise: TypeAlias = Callable[[Any, Sample, np.ndarray], Any]
"""Takes the rule, a node's rows and its answer, which it fills. Its summary has `weight`, `purity` and `is_pure`."""
FindCut: TypeAlias = Callable[[Any, Columns, int, Sample, Any, float, np.ndarray], Cut]
"""Takes the rule, the columns, one of them, a node's rows and summary, a leaf's least weight, and a random state."""


def forest_grower(summarise: Summarise, find_cut: FindCut) -> Callable[..., Grown]:
    """Return the compiled function that grows a forest with a rule's two functions."""

    @inlined
    def best_column(
        rule: Any,
        columns: Columns,
        node_rows: Sample,
        end: int,
        summary: Any,
        growth: Growth,
        work: _Workspace,
    ) -> tuple[int, Cut]:
        """Return the best of some random columns, or -1 if none can be cut; and its cut."""
        chosen = -1
        best = no_cut(False)
        for tried in range(len(work.column_order)):
            if tried >= growth.tries and chosen >= 0:
                break
            column = _next_random_column(work, tried)
            if end <= work.constant_until[column]:
                continue
            cut = find_cut(rule, columns, column, node_rows, summary, growth.least, work.random_state)
            if np.isnan(cut.purity):
                work.constant_until[column] = end
            elif cut.purity > best.purity:
                chosen = column
                best = cut
        return chosen, best

    @inlined
    def grow_tree(
        rule: Any,
        columns: Columns,
        sample: Sample,
        growth: Growth,
        grown: Grown,
        root: int,
        work: _Workspace,
        stop: np.ndarray,
    ) -> int:
        """Grow a tree from the node `root`, and return the number of nodes in the forest."""
        for column in range(len(work.constant_until)):
            work.constant_until[column] = 0
        grown.nodes[root]["share"] = 1.0
        size = root + 1
        waiting = _push(work.waiting, 0, root, 0, len(sample.rows), 0)
        while waiting and not stop[0]:
            waiting -= 1
            number, start, end, depth = _entry(work.waiting, waiting)
            node_rows = Sample(sample.rows[start:end], sample.weights[start:end])
            summary = summarise(rule, node_rows, grown.answers[number])
            _make_leaf(grown.nodes[number], summary.weight)
            if summary.is_pure or depth == growth.deepest or summary.weight < 2 * growth.least:
                continue
            column, cut = best_column(rule, columns, node_rows, end, summary, growth, work)
            if column < 0:
                continue

            grown.removed[column] += cut.purity - summary.purity
            first_rows, first_weight = _partition(node_rows, columns, column, cut)
            _make_test(grown.nodes[number], columns, column, cut, size)
            _share_gaps(grown.nodes, size, cut, first_weight / summary.weight)
            waiting = _push(work.waiting, waiting, size + 1, start + first_rows, end, depth + 1)
            waiting = _push(work.waiting, waiting, size, start, start + first_rows, depth + 1)
            size += 2
        return size

    @compiled
    def grow_forest(
        rule: Any, answer_length: int, columns: Columns, draw: Draw, growth: Growth, stop: np.ndarray
    ) -> Grown:
        column_count, row_count = columns.bins.shape
        nodes = np.empty(0, NODE)
        answers = np.empty((0, answer_length), np.float32)
        roots = np.zeros(growth.trees, np.int64)
        removed = np.zeros(column_count)
        work = _Workspace(
            waiting=np.empty((row_count + 1, 4), np.int64),
            column_order=np.arange(column_count),
            constant_until=np.empty(column_count, np.int64),
            random_state=np.full(1, growth.seed, np.uint64),
        )
        size = len(nodes)  # with a literal 0, numba would compile `grow_tree` twice
        for tree in range(growth.trees):
            if stop[0]:
                break
            sample = _drawn_sample(draw, work.random_state)
            most_nodes = size + 2 * len(sample.rows)
            nodes = with_room(nodes, most_nodes)
            answers = with_room(answers, most_nodes)
            roots[tree] = size
            grown = Grown(nodes, answers, roots, removed)
            size = grow_tree(rule, columns, sample, growth, grown, size, work, stop)
        return Grown(nodes[:size], answers[:size], roots, removed)

    return grow_forest


@compiled
def _drawn_sample(draw: Draw, random_state: np.ndarray) -> Sample:
    """Return the distinct rows of a bootstrap sample, or else all rows."""
    row_count = len(draw.weights)
    times = np.full(row_count, 0 if len(draw.tickets) else 1, np.int32)
    for _ in range(len(draw.tickets)):
        times[draw.tickets[random_below(random_state, len(draw.tickets))]] += 1

    rows = np.empty(row_count, np.uint32)
    weights = np.empty(row_count)
    size = 0
    for row in range(row_count):
        # A row that was not drawn is overwritten, which is quicker than a jump that cannot be predicted.
        rows[size] = row
        weights[size] = times[row] * draw.weights[row]
        size += times[row] > 0
    return Sample(rows[:size], weights[:size])


@inlined
def _next_random_column(work: _Workspace, tried: int) -> int:
    """Return a column that the node has not tried, by one step of a Fisher-Yates shuffle."""
    order = work.column_order
    other = tried + random_below(work.random_state, len(order) - tried)
    order[other], order[tried] = order[tried], order[other]
    return order[tried]


@inlined
def _partition(sample: Sample, columns: Columns, column: int, cut: Cut) -> tuple[int, float]:
    """Move the first branch's rows to the front, and return their number and their weight."""
    rows, weights = sample
    is_nominal = columns.is_nominal[column]
    middle = np.uint64(0)
    first_weight = 0.0
    for position in range(len(rows)):
        is_first = goes_first(columns.bins[column, rows[position]], cut, is_nominal)
        # Swapping and adding every time is quicker than a jump that cannot be predicted.
        first_weight += weights[position] * is_first
        rows[position], rows[middle] = rows[middle], rows[position]
        weights[position], weights[middle] = weights[middle], weights[position]
        middle += np.uint64(is_first)
    return np.int64(middle).item(), first_weight


@inlined
def _make_leaf(node: np.void, weight: float) -> None:
    node["test"] = LEAF
    node["column"] = 0
    node["child"] = 0
    node["branches"] = 0
    node["value"] = 0.0
    node["weight"] = weight


@inlined
def _make_test(node: np.void, columns: Columns, column: int, cut: Cut, first_child: int) -> None:
    node["test"] = EQUALS if columns.is_nominal[column] else AT_MOST
    node["column"] = column
    node["child"] = first_child
    node["branches"] = 2
    node["value"] = cut.value


@inlined
def _share_gaps(nodes: np.ndarray, first_child: int, cut: Cut, first_share: float) -> None:
    """Send a new row's gap where training sent gaps. If it met none, send it down both branches by weight."""
    if cut.gaps != NO_GAPS:
        first_share = 1.0 if cut.gaps == FIRST else 0.0
    nodes[first_child]["share"] = first_share
    nodes[first_child + 1]["share"] = 1 - first_share


@inlined
def _push(stack: np.ndarray, height: int, node: int, start: int, end: int, depth: int) -> int:
    """Put a node on the stack, and return the stack's new height."""
    stack[height, 0] = node
    stack[height, 1] = start
    stack[height, 2] = end
    stack[height, 3] = depth
    return height + 1


@inlined
def _entry(stack: np.ndarray, height: int) -> tuple[int, int, int, int]:
    return stack[height, 0], stack[height, 1], stack[height, 2], stack[height, 3]
