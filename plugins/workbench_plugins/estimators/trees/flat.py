"""The one format of all our trees, and the one routine that predicts from it."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.kernels import array, compiled, kernel

LEAF, AT_MOST, EQUALS, BY_LABEL = range(4)
"""A node's test. `AT_MOST` and `EQUALS` send a row to the first branch if it holds, and else to the second."""
UNKNOWN = -1
"""The branch of a value that a test cannot place."""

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

_WHOLE_WEIGHTS = np.arange(4096.0)
_BITS_OF_WHOLE_WEIGHTS = _WHOLE_WEIGHTS * np.log2(np.maximum(_WHOLE_WEIGHTS, 1))
_NO_WEIGHT = 1e-9


@dataclass(frozen=True, eq=False)
class Trees:
    """Trees that predict classes."""

    nodes: np.ndarray
    class_shares: np.ndarray
    """A row for each node."""
    roots: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the mean of the trees' class shares."""
        _check_columns(self.nodes, X)
        totals = _summed_answers(self.nodes, self.class_shares, self.roots, X)
        return totals / totals.sum(axis=1, keepdims=True)

    def __setstate__(self, state: dict[str, np.ndarray]) -> None:
        vars(self).update(state)
        _check_branches(self.nodes, self.class_shares, self.roots)


@dataclass(frozen=True, eq=False)
class NumberTrees:
    """Trees that predict a number."""

    nodes: np.ndarray
    answers: np.ndarray
    """One column, with a row for each node."""
    roots: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the mean of the trees' answers."""
        _check_columns(self.nodes, X)
        return _summed_answers(self.nodes, self.answers, self.roots, X)[:, 0] / len(self.roots)

    def __setstate__(self, state: dict[str, np.ndarray]) -> None:
        vars(self).update(state)
        _check_branches(self.nodes, self.answers, self.roots)


def _check_columns(nodes: np.ndarray, X: np.ndarray) -> None:
    if _highest_column(nodes) >= X.shape[1]:
        raise ValueError("a tree asks for a column that there is not")


def _check_branches(nodes: np.ndarray, answers: np.ndarray, roots: np.ndarray) -> None:
    """Raise `ValueError` unless these are trees. They may come from a file, and the kernel checks no bounds."""
    parents = np.flatnonzero(nodes["test"] != LEAF)
    branches = nodes["branches"][parents]
    fewest_branches = np.where(nodes["test"][parents] == BY_LABEL, 1, 2)
    children_start = nodes["child"][parents].astype(np.int64)
    children_end = children_start + branches
    order = np.argsort(children_start)
    if not (
        nodes.shape == answers.shape[:1]
        and ((roots >= 0) & (roots < len(nodes))).all()
        and (nodes["column"][parents] >= 0).all()
        and (branches >= fewest_branches).all()
        and ((parents < children_start) & (children_end <= len(nodes))).all()
        and (children_end[order][:-1] <= children_start[order][1:]).all()  # no node has two parents
    ):
        raise ValueError("a tree's branches lead outside it")


@compiled
def branch_of(node: np.void, value: float) -> int:
    """Return the branch that a value takes, or `UNKNOWN`."""
    if node["test"] == BY_LABEL:
        return int(value) if 0 <= value < node["branches"] else UNKNOWN
    if np.isnan(value):
        return UNKNOWN
    return int(value > node["value"]) if node["test"] == AT_MOST else int(value != node["value"])


@compiled
def bits(weight: float) -> float:
    """Return w log₂ w. The information in class weights is this of their sum, less the sum of this of each."""
    whole = int(weight)
    if whole == weight and 0 <= whole < len(_BITS_OF_WHOLE_WEIGHTS):
        return _BITS_OF_WHOLE_WEIGHTS[whole]
    return weight * np.log2(weight) if weight > _NO_WEIGHT else 0.0


@compiled
def with_room(items: np.ndarray, size: int) -> np.ndarray:
    """Return `items`, or a longer copy if it has fewer than `size` rows."""
    if size <= len(items):
        return items
    longer = np.empty((2 * size, *items.shape[1:]), items.dtype)
    source = items.reshape(-1)
    target = longer.reshape(-1)
    for position in range(len(source)):
        target[position] = source[position]
    return longer


@kernel(array(NODE))
def _highest_column(nodes: np.ndarray) -> int:
    highest = -1
    for node in nodes:
        highest = max(highest, -1 if node["test"] == LEAF else node["column"])
    return highest


@kernel(array(NODE), array(np.float32, 2), array(np.int64), array(np.float64, 2))
def _summed_answers(nodes: np.ndarray, answers: np.ndarray, roots: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the sum of the leaves that each row reaches. With a gap it goes down every branch, in portions."""
    totals = np.zeros((len(X), answers.shape[1]))
    waiting_nodes = np.empty(len(nodes), np.int64)
    waiting_portions = np.empty(len(nodes))
    for root in roots:
        for row in range(len(X)):
            waiting_nodes[0] = root
            waiting_portions[0] = 1.0
            waiting = 1
            while waiting:
                waiting -= 1
                number = waiting_nodes[waiting]
                portion = waiting_portions[waiting]
                while nodes[number]["test"] != LEAF:
                    node = nodes[number]
                    branch = branch_of(node, X[row, node["column"]])
                    if branch == UNKNOWN:
                        for child in range(node["child"], node["child"] + node["branches"]):
                            waiting_nodes[waiting] = child
                            waiting_portions[waiting] = portion * nodes[child]["share"]
                            if waiting_portions[waiting] > 0:
                                waiting += 1
                        break
                    number = node["child"] + branch
                else:
                    for column in range(totals.shape[1]):
                        totals[row, column] += portion * answers[number, column]
    return totals
