"""C4.5 as a scikit-learn estimator."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.base import MixedClassifier
from workbench_plugins.estimators.trees.c45_kernel import build
from workbench_plugins.estimators.trees.flat import LEAF, Trees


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
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        values, numeric = np.ascontiguousarray(X.T), np.flatnonzero(self.label_counts_ == 0)
        ranks, ordered = np.zeros(values.shape, np.int32), np.zeros(values.shape)
        order = np.argsort(np.fmin(values[numeric], np.inf), axis=1)
        ranks[numeric[:, None], order], ordered[numeric] = np.arange(len(y)), values[numeric[:, None], order]
        # A column with a label for nearly every row has a gain that means nothing.
        averaged = self.label_counts_ < 0.3 * len(y)

        nodes, class_shares = build(
            *(values, ranks, ordered, y, self.label_counts_, averaged | ~averaged.any(), len(self.classes_)),
            *(self.declared_classes or len(np.unique(y)), self.least, weights, self.pruning, self.raising),
            *(self.confidence, NormalDist().inv_cdf(1 - self.confidence), stop_byte(stop)),
        )
        stop.check()
        self.trees_ = _reachable(nodes, class_shares)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X)


def _reachable(nodes: np.ndarray, class_shares: np.ndarray) -> Trees:
    """The tree without what was pruned, level by level."""
    spans = np.where(nodes["test"] == LEAF, 0, nodes["branches"])
    kept, children = [0], list(zip(nodes["child"].tolist(), spans.tolist(), strict=True))
    for at in kept:
        kept.extend(range(children[at][0], sum(children[at])))
    nodes, spans = nodes[kept], spans[kept]
    nodes["child"], nodes["branches"] = 1 + np.cumsum(spans) - spans, spans
    nodes["column"][spans == 0] = nodes["value"][spans == 0] = 0
    return Trees(nodes, class_shares[kept], np.zeros(1, np.int64))
