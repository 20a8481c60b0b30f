"""Growing, collapsing and pruning a C4.5 tree. Explicit stacks stand in for recursion.

A node waits on a stack with its parent's rows, and takes its own from them when its turn comes.
"""

from typing import NamedTuple

import numpy as np
from numba import typeof

from workbench.engine.kernels import FLOAT, INT, STOP, array, compiled, kernel
from workbench_plugins.estimators.trees.c45_splits import SLIGHT, Rows, Training, best_split
from workbench_plugins.estimators.trees.flat import (
    AT_MOST,
    BY_LABEL,
    LEAF,
    NODE,
    UNKNOWN,
    branch_of,
    with_room,
)

NO_PARENT = -1
"""Stands for the parent of a node that waits with its own rows."""
FIRST_ROOM = 64
SAME_TRAINING_ERRORS = 1e-3
PRUNING_ALLOWANCE = 0.1
"""The smaller tree is taken even if its estimated errors are higher by this much."""


class Pruning(NamedTuple):
    is_on: bool
    raises: bool
    """Whether a node may be replaced by its heaviest branch."""
    confidence: float
    z: float
    """The normal deviate that `confidence` of the distribution exceeds."""


@compiled
def _class_weights(data: Training, rows: Rows) -> tuple[np.ndarray, float, float]:
    """Return the weight of each class, their total, and the errors of a leaf that holds them."""
    counts = np.zeros(data.classes)
    for row, weight in zip(rows.numbers, rows.weights):  # noqa: B905
        counts[data.y[row]] += weight
    total = 0.0
    heaviest = 0.0
    for weight in counts:
        total += weight
        heaviest = max(heaviest, weight)
    return counts, total, total - heaviest


@compiled
def _branch_shares(data: Training, node: np.void, rows: Rows) -> np.ndarray:
    """Return each branch's share of the weight whose value is known."""
    shares = np.zeros(node["branches"])
    known = 0.0
    for row, weight in zip(rows.numbers, rows.weights):  # noqa: B905
        branch = branch_of(node, data.values[node["column"], row])
        if branch != UNKNOWN:
            shares[branch] += weight
            known += weight
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known if known else 1 / len(shares)
    return shares


@compiled
def _rows_of_child(data: Training, parent: np.void, child: int, share: float, rows: Rows) -> Rows:
    """Return those of the parent's rows that reach a child. One with a gap brings `share` of its weight."""
    branch = child - parent["child"]
    length = len(rows.numbers) if share else 0
    numbers = np.empty(length, np.int64)
    weights = np.empty(length)
    size = 0
    for position in range(length):
        taken = branch_of(parent, data.values[parent["column"], rows.numbers[position]])
        # A row of another branch is overwritten, which is quicker than a jump that cannot be predicted.
        numbers[size] = rows.numbers[position]
        weights[size] = rows.weights[position] * (share if taken == UNKNOWN else 1.0)
        size += (taken == branch) | (taken == UNKNOWN)
    return Rows(numbers[:size], weights[:size])


@compiled
def _children(node: np.void) -> range:
    return range(node["child"], node["child"] + node["branches"])


@compiled
def _grow(data: Training, all_rows: Rows, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the full tree, and each node's training errors as a leaf."""
    nodes = np.empty(FIRST_ROOM, NODE)
    errors = np.empty(FIRST_ROOM)
    size = 1
    waiting = [(0, NO_PARENT, 1.0, all_rows)]
    while len(waiting) and not stop[0]:
        number, parent, share, rows = waiting.pop()
        if parent != NO_PARENT:
            rows = _rows_of_child(data, nodes[parent], number, share, rows)
        _, total, errors[number] = _class_weights(data, rows)
        nodes[number]["test"] = LEAF
        if total < 2 * data.least - SLIGHT or errors[number] < SLIGHT:
            continue
        column, threshold = best_split(data, rows, total)
        if column < 0:
            continue

        branches = data.label_counts[column] or 2
        nodes = with_room(nodes, size + branches)
        errors = with_room(errors, size + branches)
        node = nodes[number]
        node["test"] = BY_LABEL if data.label_counts[column] else AT_MOST
        node["column"] = column
        node["value"] = threshold
        node["child"] = size
        node["branches"] = branches
        for branch, branch_share in enumerate(_branch_shares(data, node, rows)):
            waiting.append((size + branch, number, branch_share, rows))
        size += branches
    return nodes[:size], errors[:size]


@compiled
def _collapse(nodes: np.ndarray, errors: np.ndarray) -> None:
    """Make a leaf of every subtree that is no better than one, even on the training rows."""
    for number in range(len(nodes) - 1, -1, -1):
        node = nodes[number]
        if node["test"] != LEAF:
            subtree_errors = 0.0
            for child in _children(node):
                subtree_errors += errors[child]
            if subtree_errors >= errors[number] - SAME_TRAINING_ERRORS:
                node["test"] = LEAF
            errors[number] = subtree_errors


@compiled
def _estimated_errors(weight: float, errors: float, pruning: Pruning) -> float:
    """Return the upper confidence limit of a leaf's errors, by Wilson's formula with a continuity correction."""
    if weight < SLIGHT:
        return 0.0
    z = pruning.z
    counted = max(errors, 1.0)
    if counted + 0.5 >= weight:
        extra = max(weight - counted, 0.0)
    else:
        rate = (counted + 0.5) / weight
        spread = np.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        extra = weight * (rate + z * z / (2 * weight) + z * spread) / (1 + z * z / weight) - counted
    if errors >= 1:
        return errors + extra
    # The normal approximation fails below one error, so the way from the exact limit for none is a straight line.
    extra_if_flawless = weight * (1 - pruning.confidence ** (1 / weight))
    return errors + extra_if_flawless + errors * (extra - extra_if_flawless)


@compiled
def _errors_if_raised(data: Training, nodes: np.ndarray, top: int, rows: Rows, pruning: Pruning) -> float:
    """Return the estimated errors of the subtree at `top`, were all these rows sent through it."""
    estimate = 0.0
    waiting = [(top, NO_PARENT, 1.0, rows)]
    while len(waiting):
        number, parent, share, rows = waiting.pop()
        if parent != NO_PARENT:
            rows = _rows_of_child(data, nodes[parent], number, share, rows)
        node = nodes[number]
        if node["test"] == LEAF:
            _, total, errors = _class_weights(data, rows)
            estimate += _estimated_errors(total, errors, pruning)
        else:
            for branch, branch_share in enumerate(_branch_shares(data, node, rows)):
                waiting.append((node["child"] + branch, number, branch_share, rows))
    return estimate


@compiled
def _prune_node(
    data: Training, nodes: np.ndarray, estimates: np.ndarray, number: int, rows: Rows, pruning: Pruning
) -> bool:
    """Make the node a leaf, put its heaviest branch in its place, or keep it. Return whether a branch was raised.

    `estimates` holds the errors of its children as they are pruned, and of the node itself as a leaf.
    """
    node = nodes[number]
    if_kept = 0.0
    heaviest = np.int64(node["child"]).item()
    for child in _children(node):
        if_kept += estimates[child]
        if nodes[child]["weight"] > nodes[heaviest]["weight"] - SLIGHT:
            heaviest = child
    if_raised = _errors_if_raised(data, nodes, heaviest, rows, pruning) if pruning.raises else np.inf

    if estimates[number] < min(if_kept, if_raised) + PRUNING_ALLOWANCE + SLIGHT:
        node["test"] = LEAF
        return False
    if if_raised < if_kept + PRUNING_ALLOWANCE + SLIGHT:
        share = node["share"]
        nodes[number] = nodes[heaviest]
        node["share"] = share
        return True
    estimates[number] = if_kept
    return False


@compiled
def _prune(
    data: Training, nodes: np.ndarray, all_rows: Rows, pruning: Pruning, stop: np.ndarray
) -> np.ndarray:
    """Prune from the leaves up, and return each node's class shares. Set its share and weight on the way down."""
    class_shares = np.zeros((len(nodes), data.classes), np.float32)
    estimates = np.zeros(len(nodes))
    nodes[0]["share"] = 1.0
    waiting = [(0, NO_PARENT, False, all_rows)]
    while len(waiting) and not stop[0]:
        number, parent, are_children_pruned, rows = waiting.pop()
        if are_children_pruned:
            if _prune_node(data, nodes, estimates, number, rows, pruning):
                waiting.append((number, NO_PARENT, False, rows))  # the raised branch now has more rows
            continue

        node = nodes[number]
        if parent != NO_PARENT:
            rows = _rows_of_child(data, nodes[parent], number, node["share"], rows)
        counts, total, errors = _class_weights(data, rows)
        node["weight"] = total
        estimates[number] = _estimated_errors(total, errors, pruning)
        for label in range(data.classes):
            class_shares[number, label] = counts[label] / total if total else class_shares[parent, label]
        if node["test"] == LEAF:
            continue
        if pruning.is_on:
            waiting.append((number, NO_PARENT, True, rows))
        for branch, share in enumerate(_branch_shares(data, node, rows)):
            nodes[node["child"] + branch]["share"] = share
            waiting.append((node["child"] + branch, number, False, rows))
    return class_shares


_TABLE = array(np.float64, 2)
_INTEGERS = array(np.int64)
_TRAINING_FIELDS = (
    _TABLE,
    array(np.int32, 2),
    _TABLE,
    _INTEGERS,
    _INTEGERS,
    array(np.bool_),
    INT,
    INT,
    FLOAT,
)


@kernel(*_TRAINING_FIELDS, array(np.float64), typeof(Pruning(True, True, 0.0, 0.0)), STOP)
def build(
    values: np.ndarray,
    ranks: np.ndarray,
    ordered: np.ndarray,
    y: np.ndarray,
    label_counts: np.ndarray,
    averaged: np.ndarray,
    classes: int,
    declared_classes: int,
    least: float,
    weights: np.ndarray,
    pruning: Pruning,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes, among which pruning leaves some unreachable, and their class shares."""
    data = Training(values, ranks, ordered, y, label_counts, averaged, classes, declared_classes, least)
    all_rows = Rows(np.arange(len(y)), weights.copy())
    nodes, errors = _grow(data, all_rows, stop)
    if not stop[0]:
        _collapse(nodes, errors)
    return nodes, _prune(data, nodes, all_rows, pruning, stop)
