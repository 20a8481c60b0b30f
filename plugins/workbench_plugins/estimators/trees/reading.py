"""A fitted C4.5 tree in the data's own names and units."""

import numpy as np

from workbench.registry import Context, Feature, TableView, TreeNode, TreeView
from workbench.wording import count
from workbench_plugins.estimators.trees.c45 import C45
from workbench_plugins.estimators.trees.flat import LEAF, branch_of


def tree_view(fitted: C45, context: Context) -> TreeView:
    nodes, shares = fitted.trees_.nodes, np.zeros((fitted.size_, len(context.classes)))
    shares[:, fitted.classes_] = fitted.trees_.class_shares
    parents, conditions = [-1], ["All rows"]
    for at in np.flatnonzero(nodes["test"] != LEAF).tolist():  # children are stored in their parents' order
        feature = context.features[nodes[at]["column"]]
        answers = [f"= {label}" for label in feature.labels]
        answers = answers or [f"{sign} {_in_own_units(feature, nodes[at]['value'])}" for sign in "≤>"]
        parents += [at] * len(answers)
        conditions += [f"{feature.name} {answer}" for answer in answers]
    parts = zip(parents, conditions, nodes["weight"].tolist(), map(tuple, shares.tolist()), strict=True)
    note = f"{count(fitted.leaves_, 'leaf', 'leaves')}, {count(fitted.size_, 'node')}."
    return TreeView("Tree", [TreeNode(*part) for part in parts], context.classes, note)


def rules_view(fitted: C45, context: Context) -> TableView:
    """A rule for each leaf that has rows. Several tests of one attribute become one range."""
    nodes, shares = fitted.trees_.nodes, fitted.trees_.class_shares
    rules, waiting = [], [(0, dict[int, tuple[float, float]]())]
    while waiting:
        at, ranges = waiting.pop()
        node, column = nodes[at], int(nodes[at]["column"])
        if node["test"] != LEAF:
            low, high = ranges.get(column, (-np.inf, np.inf))
            parts = [(low, min(high, node["value"])), (max(low, node["value"]), high)]
            if context.features[column].labels:
                parts = [(label, label) for label in range(node["branches"])]
            waiting += reversed(
                [(node["child"] + n, ranges | {column: part}) for n, part in enumerate(parts)]
            )
        elif node["weight"]:
            tests = " and ".join(_condition(context.features[own], *span) for own, span in ranges.items())
            verdict = context.classes[fitted.classes_[shares[at].argmax()]]
            rules.append(
                (
                    verdict,
                    round(node["weight"], 2),
                    round(100 * float(shares[at].max()), 1),
                    tests or "always",
                )
            )
    rules.sort(key=lambda rule: -rule[1])
    columns = dict(zip(["Predict", "Rows", "Right, %", "If"], zip(*rules, strict=True), strict=True))
    return TableView("Rules", columns, "Counts are of training rows. A row with a gap counts in portions.")


def path_view(fitted: C45, context: Context, row: np.ndarray) -> TableView:
    """The questions that one row meets, up to a leaf or to one that it cannot answer."""
    nodes, shown, path = fitted.trees_.nodes, tree_view(fitted, context).nodes, [0]
    note = "The training rows, and their class shares, at each step of this patient's way."
    while (node := nodes[path[-1]])["test"] != LEAF:
        branch = branch_of.py_func(node, row[node["column"]])  # type: ignore[attr-defined]
        if branch < 0:
            note = (
                f"'{context.names[node['column']]}' is unknown, so the answer blends all branches from here."
            )
            break
        path.append(int(node["child"]) + branch)
    steps = [(shown[at].condition, round(shown[at].weight, 1), *np.round(shown[at].shares, 3)) for at in path]
    names = ["Path", "Rows", *(f"Share {label}" for label in context.classes)]
    return TableView("Path", dict(zip(names, zip(*steps, strict=True), strict=True)), note)


def _condition(feature: Feature, low: float, high: float) -> str:
    if feature.labels:
        return f"{feature.name} = {feature.labels[int(low)]}"
    if high == np.inf:
        return f"{feature.name} > {_in_own_units(feature, low)}"
    above = "" if low == -np.inf else f"{_in_own_units(feature, low)} < "
    return f"{above}{feature.name} ≤ {_in_own_units(feature, high)}"


def _in_own_units(feature: Feature, value: float) -> str:
    return f"{round(value * feature.scale + feature.centre, 10):z.10g}"
