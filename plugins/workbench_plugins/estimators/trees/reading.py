"""A fitted C4.5 tree in the data's own names and units."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from workbench.registry import Context, Feature, TableView, TreeNode, TreeView
from workbench.wording import count
from workbench_plugins.estimators.trees.c45 import C45
from workbench_plugins.estimators.trees.flat import LEAF, UNKNOWN, branch_of


class _Range(NamedTuple):
    """The values above `low` and up to `high`. For a label, both are its position."""

    low: float = -np.inf
    high: float = np.inf


class _Rule(NamedTuple):
    verdict: str
    rows: float
    percent_right: float
    condition: str


def tree_view(fitted: C45, context: Context) -> TreeView:
    """Return the tree, with the condition that leads to each node."""
    nodes = fitted.trees_.nodes
    shares = np.zeros((len(nodes), len(context.classes)))
    shares[:, fitted.classes_] = fitted.trees_.class_shares

    def shown(number: int, parent: int, condition: str) -> TreeNode:
        return TreeNode(parent, condition, float(nodes[number]["weight"]), tuple(shares[number].tolist()))

    tree = [shown(0, parent=-1, condition="All rows")]
    for parent in np.flatnonzero(
        nodes["test"] != LEAF
    ).tolist():  # children are stored in their parents' order
        feature = context.features[nodes[parent]["column"]]
        for values in _branch_ranges(nodes[parent], feature, _Range()):
            tree.append(shown(len(tree), parent, _condition(feature, values)))
    note = f"{count(fitted.leaves_, 'leaf', 'leaves')}, {count(fitted.size_, 'node')}."
    return TreeView("Tree", tree, context.classes, note)


def rules_view(fitted: C45, context: Context) -> TableView:
    """Return a rule for each leaf that has rows, the largest first."""
    rules = sorted(_rules(fitted, context), key=lambda rule: -rule.rows)
    columns = dict(zip(["Predict", "Rows", "Right, %", "If"], zip(*rules, strict=True), strict=True))
    return TableView("Rules", columns, "Counts are of training rows. A row with a gap counts in portions.")


def path_view(fitted: C45, context: Context, row: np.ndarray) -> TableView:
    """Return the questions that one row meets, up to a leaf or to one that it cannot answer."""
    nodes = fitted.trees_.nodes
    path = [0]
    note = "The training rows, and their class shares, at each step of this patient's way."
    while (node := nodes[path[-1]])["test"] != LEAF:
        branch = branch_of.py_func(node, row[node["column"]])  # type: ignore[attr-defined]
        if branch == UNKNOWN:
            name = context.names[node["column"]]
            note = f"'{name}' is unknown, so the answer blends all branches from here."
            break
        path.append(int(node["child"]) + branch)

    tree = tree_view(fitted, context).nodes
    steps = [tree[number] for number in path]
    columns: dict[str, Any] = {
        "Path": tuple(step.condition for step in steps),
        "Rows": tuple(round(step.weight, 1) for step in steps),
    }
    for position, label in enumerate(context.classes):
        columns[f"Share {label}"] = tuple(np.round(step.shares[position], 3) for step in steps)
    return TableView("Path", columns, note)


def _rules(fitted: C45, context: Context) -> Iterator[_Rule]:
    """Yield the rules in the order of the leaves. Several tests of one input become one range."""
    nodes = fitted.trees_.nodes
    waiting: list[tuple[int, dict[int, _Range]]] = [(0, {})]
    while waiting:
        number, range_of_column = waiting.pop()
        node = nodes[number]
        if node["test"] != LEAF:
            column = int(node["column"])
            ranges = _branch_ranges(node, context.features[column], range_of_column.get(column, _Range()))
            for branch in reversed(range(len(ranges))):
                waiting.append((node["child"] + branch, range_of_column | {column: ranges[branch]}))
        elif node["weight"]:
            shares = fitted.trees_.class_shares[number]
            tests = [
                _condition(context.features[column], values) for column, values in range_of_column.items()
            ]
            yield _Rule(
                verdict=context.classes[fitted.classes_[shares.argmax()]],
                rows=round(node["weight"], 2),
                percent_right=round(100 * float(shares.max()), 1),
                condition=" and ".join(tests) or "always",
            )


def _branch_ranges(node: np.void, feature: Feature, so_far: _Range) -> list[_Range]:
    """Return the values that take each of a node's branches, among those that reach the node."""
    if feature.labels:
        return [_Range(label, label) for label in range(node["branches"])]
    threshold = node["value"]
    return [_Range(so_far.low, min(so_far.high, threshold)), _Range(max(so_far.low, threshold), so_far.high)]


def _condition(feature: Feature, values: _Range) -> str:
    if feature.labels:
        return f"{feature.name} = {feature.labels[int(values.low)]}"
    if values.high == np.inf:
        return f"{feature.name} > {_in_own_units(feature, values.low)}"
    at_most = f"{feature.name} ≤ {_in_own_units(feature, values.high)}"
    if values.low == -np.inf:
        return at_most
    return f"{_in_own_units(feature, values.low)} < {at_most}"


def _in_own_units(feature: Feature, value: float) -> str:
    return f"{round(value * feature.scale + feature.centre, 10):z.10g}"
