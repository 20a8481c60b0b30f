"""Quotients and means that are NaN where they are undefined, without a warning."""

import numpy as np


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Return `top / bottom`, with NaN where `bottom` is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


def mean_known(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """Return the mean of the values that are defined."""
    return ratio(np.nansum(values, axis=axis), np.sum(~np.isnan(values), axis=axis))
