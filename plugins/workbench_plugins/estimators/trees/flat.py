"""The one format of all our trees, and the one routine that predicts from it."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.kernels import array, compiled, kernel

LEAF, AT_MOST, EQUALS, BY_LABEL = range(4)
"""A node's test. `AT_MOST` and `EQUALS` send a row to the first branch if it holds, and else to the second."""

NODE = np.dtype(
    [
        ("test", np.int32),
        ("column", np.int32),
        ("child", np.int32),  # the first; a node's children follow one another, and come after it
        ("branches", np.int32),
        ("value", np.float64),
        ("share", np.float64),  # of a row whose value for the parent's test is unknown
        ("weight", np.float64),
    ]
)
NODES, SHARES = array(NODE), array(np.float32, 2)

_WHOLE = np.arange(4096.0)
_BITS = _WHOLE * np.log2(np.maximum(_WHOLE, 1))


@dataclass(frozen=True, eq=False)
class Trees:
    nodes: np.ndarray
    class_shares: np.ndarray
    """A row for each node."""
    roots: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The mean of the trees' class shares."""
        if (self.nodes["column"][self.nodes["test"] != LEAF] >= X.shape[1]).any():
            raise ValueError("a tree asks for a column that there is not")
        totals = _summed_shares(self.nodes, self.class_shares, self.roots, X)
        return totals / totals.sum(axis=1, keepdims=True)

    def __setstate__(self, state: dict[str, np.ndarray]) -> None:
        """The state may come from a file, and the kernel checks no bounds."""
        vars(self).update(state)
        nodes, size = self.nodes, len(self.nodes)
        parents = np.flatnonzero(nodes["test"] != LEAF)
        first, branches = (nodes[name][parents].astype(np.int64) for name in ("child", "branches"))
        order = np.argsort(first)
        if not (
            nodes.shape == self.class_shares.shape[:1]
            and ((self.roots >= 0) & (self.roots < size)).all()
            and (nodes["column"][parents] >= 0).all()
            and (branches >= np.where(nodes["test"][parents] == BY_LABEL, 1, 2)).all()
            and ((parents < first) & (first + branches <= size)).all()
            and ((first + branches)[order][:-1] <= first[order][1:]).all()  # no node has two parents
        ):
            raise ValueError("a tree's branches lead outside it")


@compiled
def branch_of(node: np.void, value: float) -> int:
    """-1 if the value is unknown."""
    if node["test"] == BY_LABEL:
        return int(value) if 0 <= value < node["branches"] else -1
    if np.isnan(value):
        return -1
    return int(value > node["value"]) if node["test"] == AT_MOST else int(value != node["value"])


@compiled
def bits(weight: float) -> float:
    """w log₂ w. The information in class weights is this of their sum, less the sum of this of each."""
    whole = int(weight)
    if whole == weight and 0 <= whole < len(_BITS):
        return _BITS[whole]
    return weight * np.log2(weight) if weight > 1e-9 else 0.0


@compiled
def with_room(items: np.ndarray, size: int) -> np.ndarray:
    """`items`, or a longer copy if it has fewer than `size` rows."""
    if size <= len(items):
        return items
    longer = np.empty((2 * size, *items.shape[1:]), items.dtype)
    source, target = items.reshape(-1), longer.reshape(-1)
    for position in range(len(source)):
        target[position] = source[position]
    return longer


@kernel(NODES, SHARES, array(np.int64), array(np.float64, 2))
def _summed_shares(
    nodes: np.ndarray, class_shares: np.ndarray, roots: np.ndarray, X: np.ndarray
) -> np.ndarray:
    totals = np.zeros((len(X), class_shares.shape[1]))
    waiting, portions = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for root in roots:
        for row in range(len(X)):
            waiting[0], portions[0], top = root, 1.0, 1
            while top:
                top -= 1
                at, portion = waiting[top], portions[top]
                while nodes[at]["test"] != LEAF:
                    node = nodes[at]
                    branch = branch_of(node, X[row, node["column"]])
                    if branch < 0:  # the row goes down every branch, in portions
                        for child in range(node["child"], node["child"] + node["branches"]):
                            waiting[top], portions[top] = child, portion * nodes[child]["share"]
                            top += portions[top] > 0
                        break
                    at = node["child"] + branch
                else:
                    for label in range(totals.shape[1]):
                        totals[row, label] += portion * class_shares[at, label]
    return totals
