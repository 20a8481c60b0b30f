"""From a forest's settings and training rows to what its kernel takes, whatever it predicts."""

from collections.abc import Sequence
from math import isqrt
from typing import Any, NamedTuple, Protocol

import numpy as np
from sklearn.utils import check_random_state

from workbench_plugins.estimators.trees.bins import binned
from workbench_plugins.estimators.trees.cuts import Columns
from workbench_plugins.estimators.trees.forest_kernel import NO_LIMIT, Draw, Growth

MOST_TICKETS_PER_ROW = 10
ROUNDING = 1e-9
"""A sum of weights may fall short of its true value by this much."""


class ForestSettings(Protocol):
    trees: int
    attributes: int | str
    depth: int | None
    leaf: float
    bootstrap: bool
    label_counts: Sequence[int] | None
    random_state: Any


class SortedRows(NamedTuple):
    columns: Columns
    y: np.ndarray
    weights: np.ndarray


def sorted_rows(X: np.ndarray, y: np.ndarray, weights: np.ndarray, label_counts: np.ndarray) -> SortedRows:
    """Return the rows that have weight, binned and sorted, so that their order has no bearing on the forest."""
    has_weight = weights > 0
    y = y[has_weight]
    bins, lowest, highest = binned(X[has_weight], label_counts)
    order = np.lexsort((y, *bins))
    columns = Columns(np.ascontiguousarray(bins[:, order]), lowest, highest, is_nominal=label_counts > 0)
    return SortedRows(columns, y[order], weights[has_weight][order])


def draw_of(forest: ForestSettings, rows: SortedRows, factors: np.ndarray | float = 1.0) -> Draw:
    """Return how trees get their rows. `factors` multiply the rows' weights, but not their chances."""
    if forest.bootstrap:
        return Draw(_tickets(rows.weights), np.ones(len(rows.y)) * factors)
    return Draw(np.empty(0, np.int64), rows.weights * factors)


def growth_of(forest: ForestSettings, rows: SortedRows) -> Growth:
    """Return the forest's settings as the kernel takes them, or raise `ValueError`."""
    columns = len(rows.columns.bins)
    named_counts = {"sqrt": isqrt(columns), "half": (columns + 1) // 2, "all": columns}
    tries = named_counts.get(str(forest.attributes), forest.attributes)
    if isinstance(tries, str) or min(tries, forest.trees) < 1:
        raise ValueError("attributes is sqrt, half, all or a count, and trees is a count.")
    # A `leaf` of 1 allows any single row, however light.
    least = forest.leaf - ROUNDING if forest.leaf > 1 else min(1, rows.weights.min()) / 2
    return Growth(
        trees=int(forest.trees),
        tries=int(tries),
        deepest=int(forest.depth or NO_LIMIT),
        least=float(least),
        seed=_seed(forest.random_state),
    )


def importances_of(removed: np.ndarray) -> np.ndarray:
    """Return each column's share of the impurity that the trees removed."""
    return np.maximum(removed, 0) / (removed.sum() or 1)


def _tickets(weights: np.ndarray) -> np.ndarray:
    """Return each row's number as often as its weight says, so that a row of weight 2 is drawn as two would be."""
    total = weights.sum()
    size = int(np.clip(round(total), len(weights), MOST_TICKETS_PER_ROW * len(weights)))
    return np.searchsorted(np.cumsum(weights), (np.arange(size) + 0.5) * total / size)


def _seed(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
