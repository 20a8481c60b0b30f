"""A table as the points that the measures work on: scaled, and without gaps."""

from dataclasses import dataclass

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal


@dataclass(frozen=True, eq=False)
class Points:
    numbers: np.ndarray
    """Columns × rows, from 0 to 1. A nominal column with two values is among them."""
    codes: np.ndarray
    """Columns × rows, for the other nominal columns. Each label of each column has its own number."""
    y: np.ndarray
    """Classes, numbered without holes."""


def points_of(matrix: Matrix) -> Points:
    kept = varying_columns(matrix.X)
    columns = np.ascontiguousarray(matrix.X.T[kept], dtype=float)
    labels = np.zeros(len(kept), int)
    for position, column in enumerate(columns):
        gaps = np.isnan(column)
        if matrix.features[kept[position]].labels:
            values, counts = np.unique(column[~gaps], return_counts=True)
            column[gaps] = values[counts.argmax()]
            column[:] = np.searchsorted(values, column)
            labels[position] = len(values)
        elif gaps.any():
            column[gaps] = np.median(column[~gaps])

    many = labels > 2
    codes = columns[many] + (np.cumsum(labels[many]) - labels[many])[:, None]
    numbers = columns[~many] / 2  # The range of the largest floats would overflow.
    numbers -= numbers.min(axis=1, keepdims=True)
    numbers /= numbers.max(axis=1, keepdims=True)
    return Points(numbers, codes.astype(np.int32), np.unique(matrix.y, return_inverse=True)[1])


def varying_columns(X: np.ndarray) -> np.ndarray:
    varying = np.flatnonzero(np.fmin.reduce(X) < np.fmax.reduce(X))
    if not len(varying):
        raise Refusal("No input column varies between the rows, so there is no complexity to measure.")
    return varying
