"""Holm's correction for making several tests."""

import numpy as np
from numpy.typing import ArrayLike


def holm(p: ArrayLike) -> np.ndarray:
    """Return the adjusted p-values, in the order given. A NaN stays one and does not count as a test.

    Of m p-values, the smallest is multiplied by m, the next by m − 1, and so on. None may then be below the
    one before it, or above 1.
    """
    p = np.asarray(p, dtype=float)
    tests = np.count_nonzero(~np.isnan(p))
    smallest_first = np.argsort(p)[:tests]
    multiplied = p[smallest_first] * np.arange(tests, 0, -1)
    adjusted = np.full(len(p), np.nan)
    adjusted[smallest_first] = np.minimum(np.maximum.accumulate(multiplied), 1)
    return adjusted
