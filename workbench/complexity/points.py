"""A table as the points that the measures work on: scaled, and without gaps."""

from dataclasses import dataclass

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal


@dataclass(frozen=True, eq=False)
class Points:
    numbers: np.ndarray
    """The numeric columns, and the nominal ones with two values, from 0 to 1, as columns × rows."""
    codes: np.ndarray
    """The other nominal columns, as columns × rows. Each label of each column has its own number."""
    y: np.ndarray
    """Each row's class. The classes that occur are numbered from 0."""


def points_of(matrix: Matrix) -> Points:
    """Return the columns that vary, with each gap filled by the median or by the commonest label."""
    kept = varying_columns(matrix.X)
    columns = np.ascontiguousarray(matrix.X.T[kept], dtype=float)
    label_counts = np.zeros(len(kept), int)
    for position, column in enumerate(columns):
        gaps = np.isnan(column)
        if matrix.features[kept[position]].labels:
            values, counts = np.unique(column[~gaps], return_counts=True)
            column[gaps] = values[counts.argmax()]
            column[:] = np.searchsorted(values, column)
            label_counts[position] = len(values)
        elif gaps.any():
            column[gaps] = np.median(column[~gaps])

    has_many_labels = label_counts > 2
    sizes = label_counts[has_many_labels]
    first_codes = np.cumsum(sizes) - sizes
    codes = columns[has_many_labels] + first_codes[:, None]
    numbers = columns[~has_many_labels] / 2  # The range of the largest floats would overflow.
    numbers -= numbers.min(axis=1, keepdims=True)
    numbers /= numbers.max(axis=1, keepdims=True)
    _, y = np.unique(matrix.y, return_inverse=True)
    return Points(numbers, codes.astype(np.int32), y)


def varying_columns(X: np.ndarray) -> np.ndarray:
    """Return the positions of the columns with two known values or more. Refuse a table with none."""
    varying = np.flatnonzero(np.fmin.reduce(X) < np.fmax.reduce(X))
    if not len(varying):
        raise Refusal("No input column varies between the rows, so there is no complexity to measure.")
    return varying
