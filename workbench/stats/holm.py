"""Holm's correction for making several tests."""

import numpy as np
from numpy.typing import ArrayLike


def holm(p: ArrayLike) -> np.ndarray:
    """The adjusted p-values, in the order given. A NaN stays one and does not count as a test."""
    p = np.asarray(p, dtype=float)
    tests = np.count_nonzero(~np.isnan(p))
    order, adjusted = np.argsort(p)[:tests], np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(tests, 0, -1)), 1)
    return adjusted
