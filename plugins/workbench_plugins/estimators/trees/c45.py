"""C4.5 as a scikit-learn estimator."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.base import MixedClassifier
from workbench_plugins.estimators.trees.c45_kernel import Pruning, build
from workbench_plugins.estimators.trees.flat import LEAF, Trees

MOST_LABELS_PER_ROW = 0.3
"""A column with a label for nearly every row has a gain that means nothing, so the average leaves it out."""


class C45(MixedClassifier):
    """Quinlan's C4.5, release 8, which Weka calls J48.

    A node takes the test with the best gain ratio among those of at least average gain: a branch for each
    label, or a threshold. A row with a gap goes down every branch, in portions. Pruning replaces a subtree by
    a leaf, or by its heaviest branch (`raising`), where the upper `confidence` limit of its errors is no worse.

    `least` is the weight that two branches must each have. `declared_classes` may exceed the classes in `y`;
    it bears on how small a branch of a numeric test may be.
    """

    def __init__(
        self,
        confidence: float = 0.25,
        least: float = 2.0,
        pruning: bool = True,
        raising: bool = True,
        label_counts: Sequence[int] | None = None,
        declared_classes: int | None = None,
    ) -> None:
        self.confidence = confidence
        self.least = least
        self.pruning = pruning
        self.raising = raising
        self.label_counts = label_counts
        self.declared_classes = declared_classes

    @property
    def leaves_(self) -> int:
        return int((self.trees_.nodes["test"] == LEAF).sum())

    @property
    def size_(self) -> int:
        return len(self.trees_.nodes)

    def _fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, stop: StopFlag) -> None:
        if not (0 < self.confidence <= 0.5 and self.least > 0):
            raise ValueError("confidence must be above 0 and at most 0.5, and least must be above 0.")
        has_weight = weights > 0
        y = y[has_weight]
        values = np.ascontiguousarray(X[has_weight].T)
        ranks, ordered = _ranked(values, numeric=np.flatnonzero(self.label_counts_ == 0))
        averaged = self.label_counts_ < MOST_LABELS_PER_ROW * len(y)
        if not averaged.any():
            averaged[:] = True
        z = NormalDist().inv_cdf(1 - self.confidence)

        nodes, class_shares = build(
            values=values,
            ranks=ranks,
            ordered=ordered,
            y=y,
            label_counts=self.label_counts_,
            averaged=averaged,
            classes=len(self.classes_),
            declared_classes=self.declared_classes or len(np.unique(y)),
            least=self.least,
            weights=weights[has_weight],
            pruning=Pruning(bool(self.pruning), bool(self.raising), float(self.confidence), z),
            stop=stop_byte(stop),
        )
        stop.check()
        self.trees_ = _reachable(nodes, class_shares)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X)


def _ranked(values: np.ndarray, numeric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rank of each value of the numeric columns, and those columns sorted, with gaps last."""
    order = np.argsort(np.fmin(values[numeric], np.inf), axis=1)
    ranks = np.zeros(values.shape, np.int32)
    ranks[numeric[:, None], order] = np.arange(values.shape[1])
    ordered = np.zeros(values.shape)
    ordered[numeric] = values[numeric[:, None], order]
    return ranks, ordered


def _reachable(nodes: np.ndarray, class_shares: np.ndarray) -> Trees:
    """Return the tree without what was pruned, level by level."""
    branches = np.where(nodes["test"] == LEAF, 0, nodes["branches"])
    children_start = nodes["child"].tolist()
    children_end = (nodes["child"] + branches).tolist()
    kept = [0]
    for number in kept:  # which grows as it is read
        kept.extend(range(children_start[number], children_end[number]))

    nodes = nodes[kept]
    branches = branches[kept]
    nodes["child"] = 1 + np.cumsum(branches) - branches
    nodes["branches"] = branches
    nodes["column"][branches == 0] = 0
    nodes["value"][branches == 0] = 0
    return Trees(nodes, class_shares[kept], roots=np.zeros(1, np.int64))
