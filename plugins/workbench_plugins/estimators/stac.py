"""The Subtractive Threshold Associative Classifier, computed by distances in place of a bit matrix."""

import math
import weakref
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from workbench.engine import StopFlag
from workbench.engine.kernels import INT, STOP, array, compiled, kernel, stop_byte
from workbench_plugins.estimators.coded import EXACT_BELOW, CodedClassifier


class Explanation(NamedTuple):
    """The patterns admitted for one row, nearest first."""

    patterns: np.ndarray
    """Their positions among the training rows."""
    classes: np.ndarray
    distances: np.ndarray
    """Their distances, in steps of 10^-decimals, from the row as clipped to the training range."""
    shares: np.ndarray
    """Each column's part of the distance, as patterns × columns. All are 0 for an exact match."""


class Stac(CodedClassifier):
    """The Subtractive Threshold Associative Classifier, with a reconstructed threshold and vote.

    Each training row is kept as a pattern of B bits. A pattern at Manhattan distance D from a new row, counted in
    steps of 10^-decimals, scores B − 2D. The patterns within `margin` of the best score are admitted, and vote.

    Args:
        decimals: The decimal places that are kept. "auto" keeps up to 2, and more of a column that this would
            erase.
        margin: A number, "log2" for log2(2B), or "sqrt" for √B. With 0 this is the Lernmatrix with the τ[9]
            transform.
        vote: "balanced" picks the class with the largest fraction of its patterns admitted, and "majority" the
            class with the most.
        label_counts: The number of labels of each column, with 0 for a numeric one.

    References:
        Velázquez-González and Villuendas-Rey (2024), Computación y Sistemas 28(3), doi:10.13053/cys-28-3-4961.
    """

    _stop: weakref.ref[StopFlag] | None = None

    def __init__(
        self,
        decimals: int | str = "auto",
        margin: float | str = "log2",
        vote: str = "balanced",
        label_counts: Sequence[int] | None = None,
    ) -> None:
        super().__init__(decimals, label_counts)
        self.margin = margin
        self.vote = vote

    def fit(self, X: Any, y: Any, stop: StopFlag | None = None) -> Self:
        """Keep the rows as patterns.

        The work is in predicting, so `stop` holds for that too, for as long as the caller keeps the flag.
        """
        if self.vote not in ("balanced", "majority"):
            raise ValueError(f"vote must be 'balanced' or 'majority', not {self.vote!r}.")
        X, self.labels_ = self._training_data(X, y)
        self.patterns_ = self._learn_coding(X)
        self.radius_ = _radius(self.margin, self.bits_)
        self._stop = weakref.ref(stop) if stop else None
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        queries = self._codes(self._new_data(X))
        self._check_state(queries)
        stop = self._stop_flag()
        order = np.argsort(self.patterns_.sum(axis=1))
        support = np.zeros((len(queries), len(self.classes_)))
        _count_admitted(
            queries, self.patterns_[order], self.labels_[order], self.radius_, support, stop_byte(stop)
        )
        stop.check()
        if self.vote == "balanced":
            support /= np.bincount(self.labels_)
        return support / support.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, row: Any) -> Explanation:
        """Return what the prediction rests on, for a sequence of values or a table of one row."""
        table = [row] if np.ndim(row) == 1 else row
        query = self._codes(self._new_data(table))
        if len(query) != 1:
            raise ValueError(f"explain takes one row, not {len(query)}.")
        self._check_state(query)
        differences = np.abs(self.patterns_ - query)
        distances = differences.sum(axis=1)
        admitted = np.flatnonzero(distances <= distances.min() + self.radius_)
        admitted = admitted[np.argsort(distances[admitted], kind="stable")]
        shares = differences[admitted] / np.maximum(distances[admitted, None], 1)
        return Explanation(admitted, self.classes_[self.labels_[admitted]], distances[admitted], shares)

    def _stop_flag(self) -> StopFlag:
        """Return the flag that `fit` was given if it still exists, or else one that is never set."""
        given = self._stop() if self._stop else None
        return given or StopFlag()

    def _check_state(self, queries: np.ndarray) -> None:
        """Refuse a state that does not fit together. It may come from a file, and the kernel checks no bounds."""
        if not (
            self.patterns_.dtype == self.labels_.dtype == np.int64
            and self.labels_.ndim == 1
            and self.patterns_.shape == (self.labels_.size, *queries.shape[1:])
            and np.array_equal(np.unique(self.labels_), np.arange(len(self.classes_)))
            and 0 <= self.radius_ <= EXACT_BELOW
        ):
            raise ValueError("The model is damaged: its patterns, classes and radius do not fit together.")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_stop"}


def _radius(margin: float | str, bits: int) -> int:
    """Return the margin as a distance. That is half of it, as each step of distance costs two points of score."""
    if margin == "log2":
        return bits.bit_length() // 2  # ⌊log2(2B)⌋ is the bit length of B
    if margin == "sqrt":
        return math.isqrt(bits) // 2
    if isinstance(margin, Real) and float(margin) >= 0:
        return int(min(float(margin) / 2, EXACT_BELOW))
    raise ValueError(f"margin must be 'log2', 'sqrt' or a number from 0 up, not {margin!r}.")


@compiled
def _distance(query: np.ndarray, patterns: np.ndarray, pattern: int) -> int:
    distance = 0
    for column in range(len(query)):
        distance += abs(query[column] - patterns[pattern, column])
    return distance


@kernel(array(np.int64, 2), array(np.int64, 2), array(np.int64), INT, array(float, 2, writable=True), STOP)
def _count_admitted(
    queries: np.ndarray,
    patterns: np.ndarray,
    labels: np.ndarray,
    radius: int,
    counts: np.ndarray,
    stop: np.ndarray,
) -> None:
    """Count each query's admitted patterns by class. The patterns come in the order of their sums.

    Two rows are at least as far apart as their sums are. So the search spreads out from the query's own sum, and
    ends on each side where the sums alone put a pattern out of reach.
    """
    sums = patterns.sum(axis=1)
    distances = np.empty(len(patterns), np.int64)
    for row in range(len(queries)):
        if stop[0]:
            return
        query = queries[row]
        query_sum = query.sum()
        reach = 2 * EXACT_BELOW  # beyond any pattern at first, and then the nearest distance plus the radius
        low = int(np.searchsorted(sums, query_sum))
        high = low
        while high < len(sums) and sums[high] - query_sum <= reach:
            distances[high] = _distance(query, patterns, high)
            reach = min(reach, distances[high] + radius)
            high += 1
        while low > 0 and query_sum - sums[low - 1] <= reach:
            low -= 1
            distances[low] = _distance(query, patterns, low)
            reach = min(reach, distances[low] + radius)
        for pattern in range(low, high):
            if distances[pattern] <= reach:
                counts[row, labels[pattern]] += 1
