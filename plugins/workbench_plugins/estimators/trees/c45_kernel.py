"""Growing, collapsing and pruning a C4.5 tree. Explicit stacks stand in for recursion."""

import numpy as np

from workbench.engine.kernels import FLAG, FLOAT, INT, STOP, array, compiled, kernel
from workbench_plugins.estimators.trees.c45_splits import SLIGHT, Training, best_split
from workbench_plugins.estimators.trees.flat import AT_MOST, BY_LABEL, LEAF, NODE, branch_of, with_room

Rows = tuple[np.ndarray, np.ndarray]
"""Row numbers, and the weight with which each reaches a node."""


@compiled
def _class_weights(data: Training, part: Rows) -> tuple[np.ndarray, float, float]:
    """The weight of each class, their total, and the errors of a leaf that holds them."""
    counts, total, most = np.zeros(data.classes), 0.0, 0.0
    for row, weight in zip(*part):  # noqa: B905
        counts[data.y[row]] += weight
    for weight in counts:
        total, most = total + weight, max(most, weight)
    return counts, total, total - most


@compiled
def _branch_shares(data: Training, node: np.void, part: Rows) -> np.ndarray:
    """Each branch's share of the weight whose value is known."""
    shares, known = np.zeros(node["branches"]), 0.0
    for row, weight in zip(*part):  # noqa: B905
        branch = branch_of(node, data.values[node["column"], row])
        if branch >= 0:
            shares[branch] += weight
            known += weight
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known if known else 1 / len(shares)
    return shares


@compiled
def _down(data: Training, node: np.void, branch: int, share: float, part: Rows) -> Rows:
    """The rows that go down a branch. One whose value is unknown goes with the branch's share of its weight."""
    length = len(part[0]) if share else 0
    rows, weights, size = np.empty(length, np.int64), np.empty(length), 0
    for at in range(length):
        taken = branch_of(node, data.values[node["column"], part[0][at]])
        rows[size], weights[size] = part[0][at], part[1][at] * (share if taken < 0 else 1.0)
        size += taken == branch or taken < 0
    return rows[:size], weights[:size]


@compiled
def _grow(data: Training, everyone: Rows, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The full tree, and each node's training errors as a leaf."""
    nodes, errors, size = np.empty(64, NODE), np.empty(64), 1
    waiting = [(0, -1, 1.0, everyone)]  # a node, its parent, its share, and its parent's rows
    while len(waiting) and not stop[0]:
        at, parent, share, part = waiting.pop()
        if parent >= 0:
            part = _down(data, nodes[parent], at - nodes[parent]["child"], share, part)
        _, total, errors[at] = _class_weights(data, part)
        nodes[at]["test"] = LEAF
        if total < 2 * data.least - SLIGHT or errors[at] < SLIGHT:
            continue
        column, threshold = best_split(data, part[0], part[1], total)
        if column >= 0:
            branches = data.label_counts[column] or 2
            nodes, errors = with_room(nodes, size + branches), with_room(errors, size + branches)
            node = nodes[at]
            node["test"] = BY_LABEL if data.label_counts[column] else AT_MOST
            node["column"], node["value"], node["child"], node["branches"] = column, threshold, size, branches
            for branch, own in enumerate(_branch_shares(data, node, part)):
                waiting.append((size + branch, at, own, part))
            size += branches
    return nodes[:size], errors[:size]


@compiled
def _collapse(nodes: np.ndarray, errors: np.ndarray) -> None:
    """Make a leaf of every subtree that is no better than one, even on the training rows."""
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        if node["test"] != LEAF:
            below = 0.0
            for child in range(node["child"], node["child"] + node["branches"]):
                below += errors[child]
            if below >= errors[at] - 1e-3:
                node["test"] = LEAF
            errors[at] = below


@compiled
def _pessimistic(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    if weight < SLIGHT:
        return 0.0
    counted = max(errors, 1.0)
    if counted + 0.5 >= weight:
        extra = max(weight - counted, 0.0)
    else:
        f = (counted + 0.5) / weight
        spread = np.sqrt(f / weight - f * f / weight + z * z / (4 * weight * weight))
        extra = weight * (f + z * z / (2 * weight) + z * spread) / (1 + z * z / weight) - counted
    if errors >= 1:
        return errors + extra
    flawless = weight * (1 - confidence ** (1 / weight))  # the normal approximation fails below one error
    return errors + flawless + errors * (extra - flawless)


@compiled
def _errors_if_raised(
    data: Training, nodes: np.ndarray, top: int, part: Rows, confidence: float, z: float
) -> float:
    """The estimated errors of the subtree at `top`, were all of `part` sent through it."""
    estimate, waiting = 0.0, [(top, -1, 1.0, part)]
    while len(waiting):
        at, parent, share, part = waiting.pop()
        if parent >= 0:
            part = _down(data, nodes[parent], at - nodes[parent]["child"], share, part)
        if nodes[at]["test"] == LEAF:
            _, total, errors = _class_weights(data, part)
            estimate += _pessimistic(total, errors, confidence, z)
        else:
            for branch, own in enumerate(_branch_shares(data, nodes[at], part)):
                waiting.append((nodes[at]["child"] + branch, at, own, part))
    return estimate


@compiled
def _prune(
    data: Training,
    nodes: np.ndarray,
    everyone: Rows,
    pruning: bool,
    raising: bool,
    confidence: float,
    z: float,
    stop: np.ndarray,
) -> np.ndarray:
    """Prune from the leaves up. On the way down, set each node's share and weight; returns its class shares."""
    class_shares, estimates = np.zeros((len(nodes), data.classes), np.float32), np.zeros(len(nodes))
    nodes[0]["share"] = 1.0
    waiting = [(0, -1, False, everyone)]  # a node; its parent, if these are the parent's rows; children done
    while len(waiting) and not stop[0]:
        at, parent, children_done, part = waiting.pop()
        node = nodes[at]
        if parent >= 0:
            part = _down(data, nodes[parent], at - nodes[parent]["child"], node["share"], part)
        if not children_done:
            counts, total, errors = _class_weights(data, part)
            node["weight"], estimates[at] = total, _pessimistic(total, errors, confidence, z)
            for label in range(data.classes):
                class_shares[at, label] = counts[label] / total if total else class_shares[parent, label]
            if node["test"] != LEAF:
                if pruning:
                    waiting.append((at, -1, True, part))
                for branch, share in enumerate(_branch_shares(data, node, part)):
                    nodes[node["child"] + branch]["share"] = share
                    waiting.append((node["child"] + branch, at, False, part))
            continue

        standing, heaviest = 0.0, node["child"] + 0
        for child in range(node["child"], node["child"] + node["branches"]):
            standing += estimates[child]
            if nodes[child]["weight"] > nodes[heaviest]["weight"] - SLIGHT:
                heaviest = child
        raised = _errors_if_raised(data, nodes, heaviest, part, confidence, z) if raising else np.inf
        if estimates[at] < min(standing, raised) + 0.1 + SLIGHT:
            node["test"] = LEAF
        elif raised < standing + 0.1 + SLIGHT:
            share = node["share"]
            nodes[at] = nodes[heaviest]
            node["share"] = share
            waiting.append((at, -1, False, part))
        else:
            estimates[at] = standing
    return class_shares


_FLOATS, _INTS = array(np.float64, 2), array(np.int64)


@kernel(
    *(_FLOATS, array(np.int32, 2), _FLOATS, _INTS, _INTS, array(np.bool_), INT, INT, FLOAT),
    *(array(np.float64), FLAG, FLAG, FLOAT, FLOAT, STOP),
)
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
    pruning: bool,
    raising: bool,
    confidence: float,
    z: float,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes, among which pruning leaves some unreachable, and their class shares."""
    data = Training(values, ranks, ordered, y, label_counts, averaged, classes, declared_classes, least)
    everyone = (np.arange(len(y)), weights.copy())
    nodes, errors = _grow(data, everyone, stop)
    if not stop[0]:
        _collapse(nodes, errors)
    return nodes, _prune(data, nodes, everyone, pruning, raising, confidence, z, stop)
