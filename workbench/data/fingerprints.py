"""Recognising a table."""

from hashlib import blake2b

import numpy as np

from workbench.data.matrix import Matrix


def digest(matrix: Matrix) -> str:
    """Return a hash that changes with anything that a model could notice."""
    labels = [feature.labels for feature in matrix.features]
    hashed = blake2b(repr((matrix.X.shape, labels, matrix.classes)).encode())
    for array in (matrix.X, matrix.y, matrix.weights, matrix.groups):
        hashed.update(b"none" if array is None else np.ascontiguousarray(array).data)
    return hashed.hexdigest()


def likeness(matrix: Matrix) -> str:
    """Return a hash that stays the same under other names, codes and orders of the rows and columns."""
    columns = []
    for values in (*matrix.X.T, matrix.y):
        counts = np.sort(np.unique_counts(values[~np.isnan(values)]).counts)
        # How often its values occur says nothing of a column of measurements, so its sum must.
        total = f"{np.nansum(values):.4g}" if len(counts) > 0.9 * len(values) else ""
        columns.append(blake2b(counts.tobytes() + total.encode()).digest())
    return blake2b(b"".join(sorted(columns))).hexdigest()
