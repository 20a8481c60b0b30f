"""Whether a column and the outcome go together. Each function leaves out the rows with a gap."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc


def lead_of_lower(values: np.ndarray, chosen: np.ndarray) -> float:
    """Return how surely the `chosen` rows have the lower values, as the z of Mann and Whitney's test."""
    known = ~np.isnan(values)
    return -correlation(values[known], chosen[known]) * np.sqrt(max(known.sum() - 1, 0))


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Return Spearman's correlation, or 0 if either does not vary."""
    ranks = pd.DataFrame({"first": first, "second": second}).dropna().rank().to_numpy()
    if len(ranks) < 3 or not np.ptp(ranks, axis=0).all():
        return 0.0
    return float(np.corrcoef(ranks.T)[0, 1])


def cross_table(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the number of rows with each value (down) and each class (across). Here a gap is a value."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    classes = pd.factorize(y)[0]
    counts = np.zeros((codes.max() + 1, classes.max() + 1), int)
    np.add.at(counts, (codes, classes), 1)
    return counts


def chance_of_table(counts: np.ndarray) -> float:
    """Return the p of Pearson's chi-squared test of independence."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return float(chdtrc(freedom, (np.square(counts - expected) / expected).sum()))
