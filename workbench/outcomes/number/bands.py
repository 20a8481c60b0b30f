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
    return replace(table, y=band, classes=_labels(lowest, list(highest)))


def _labels(lowest: list[float], highest: list[float]) -> tuple[str, ...]:
    """Return the bands' ranges, with as many digits as it takes to tell their ends apart."""
    ends = {*lowest, *highest}
    digits = next(count for count in range(6, 18) if len({f"{end:.{count}g}" for end in ends}) == len(ends))
    lows = [f"{end:.{digits}g}" for end in lowest]
    highs = [f"{end:.{digits}g}" for end in highest]
    labels = [low if low == high else f"{low} to {high}" for low, high in zip(lows, highs, strict=True)]
    # The outer bands are open-ended, since the lowest and the highest value are single patients'.
    if len(labels) > 1:
        if lows[0] != highs[0]:
            labels[0] = f"up to {highs[0]}"
        if lows[-1] != highs[-1]:
            labels[-1] = f"{lows[-1]} or more"
    return tuple(labels)
