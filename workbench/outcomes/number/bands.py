"""A measurement cut into bands of about equal size, for whatever needs classes."""

from dataclasses import replace

import numpy as np

from workbench.data.matrix import Matrix, is_known

BANDS = 5


def banded(table: Matrix) -> Matrix:
    """Return the table with the band of each row's outcome as its class. Equal values share a band."""
    known = is_known(table.y)
    if not known.any():
        return replace(table, y=np.full(len(table), -1), classes=())
    values = table.y[known]
    shares = np.arange(1, BANDS + 1) / BANDS
    highest = np.unique(np.quantile(values, shares, method="inverted_cdf"))
    if len(highest) == 1 and values.min() < highest[0]:  # most rows share the highest value
        highest = np.array([values[values < highest[0]].max(), highest[0]])
    band = np.where(known, np.searchsorted(highest, table.y), -1)
    lowest = [table.y[band == number].min() for number in range(len(highest))]
    labels = [
        f"{low:g}" if low == high else f"{low:g} to {high:g}"
        for low, high in zip(lowest, highest, strict=True)
    ]
    # The outer bands are open-ended, since the lowest and the highest value are single patients'.
    if len(labels) > 1:
        if lowest[0] < highest[0]:
            labels[0] = f"up to {highest[0]:g}"
        if lowest[-1] < highest[-1]:
            labels[-1] = f"{lowest[-1]:g} or more"
    return replace(table, y=band, classes=tuple(labels))
