"""A table as the arrays that algorithms work on. It is made once, and folds take rows from it."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.groups import group_numbers, joined
from workbench.data.schema import Column, Kind


class Feature(NamedTuple):
    """One column of a matrix. A nominal one holds positions in `labels`; a gap is NaN."""

    name: str
    labels: tuple[str, ...] = ()
    centre: float = 0.0
    scale: float = 1.0
    """`value × scale + centre` is in the data's own units."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """The inputs `X` and the outcome `y` of some rows."""

    X: np.ndarray
    features: tuple[Feature, ...]
    y: np.ndarray
    """The outcome: positions in `classes`, with -1 for an unknown class; or numbers, with NaN for a gap."""
    classes: tuple[str, ...]
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    """Rows with the same number must stay in one fold."""
    positive: int | None = None

    def __len__(self) -> int:
        return len(self.X)

    def take(self, rows: np.ndarray) -> "Matrix":
        weights = None if self.weights is None else self.weights[rows]
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights, groups=groups)

    def class_shares(self) -> np.ndarray:
        """Return each class's share of the rows, by weight."""
        totals = np.bincount(self.y, self.weights, len(self.classes))
        return totals / totals.sum()


def is_known(y: np.ndarray) -> np.ndarray:
    """Return whether each row of a matrix has an outcome, however many numbers that is made of."""
    is_gap = np.isnan(y) if y.dtype.kind == "f" else y < 0
    return ~(is_gap if y.ndim == 1 else np.any(is_gap, axis=1))


def to_matrix(data: Dataset, inputs: list[Column] | None = None) -> Matrix:
    """Return these inputs, or else all, with the target's labels as classes. Without labels no row has a class."""
    inputs = data.schema.inputs if inputs is None else inputs
    X = np.empty((len(data), len(inputs)))
    for position, column in enumerate(inputs):
        X[:, position] = numbers(data, column)
    target = data.schema.target
    weight = data.schema.weight
    classes = target.labels if target else ()
    groupings = [group_numbers(data.frame[group.name]) for group in data.schema.groups]
    return Matrix(
        X,
        features=tuple(Feature(column.name, column.labels) for column in inputs),
        y=data.codes(target.name).astype(np.intp) if target and classes else np.full(len(data), -1),
        classes=classes,
        weights=data.frame[weight.name].fillna(1.0).to_numpy() if weight else None,
        groups=reduce(joined, groupings, None),
        positive=None if data.positive is None else classes.index(data.positive),
    )


def numbers(data: Dataset, column: Column) -> np.ndarray:
    """Return a column as floats: labels as their positions, and dates as days since 1970."""
    values = data.frame[column.name]
    if column.kind is Kind.NOMINAL:
        codes = values.array.codes
        return np.where(codes < 0, np.nan, codes)
    if column.kind is Kind.DATE:
        return (values.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return values.to_numpy()
