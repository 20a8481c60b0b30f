"""Finding the inputs that restate a numeric outcome: in other units, rounded, in bands or transformed.

Each of these puts the patients in the same order as the outcome does. An honest predictor, however strong, swaps many.
"""

from bisect import bisect_right
from itertools import compress, pairwise

import numpy as np
import pandas as pd

from workbench.data.guessing.afterwards import FEWEST_OUTSIDE_MAJORITY, FEWEST_ROWS, MOST_LABELS
from workbench.data.guessing.sample import SampledRows
from workbench.data.schema import Kind

MOST_SLIPS = 0.03
"""The share of rows that may be out of order, as typing errors are."""
FEWEST_ROWS_PER_BAND = 5
"""With fewer, labels could be put in the outcome's order whatever they mean."""
NEAR_COPY_CORRELATION = 0.99
MOST_SWAPS_OF_NEAR_COPY = 0.1
FEWEST_ROWS_FOR_DOUBT = 20


def restatements_of_number(sample: SampledRows, y: np.ndarray) -> dict[str, str]:
    """Return the columns that are a monotone function of `y` but for a few slips, each with the reason."""
    if len(y) < FEWEST_ROWS:
        return {}
    found = {}
    for name, kind, may_follow in zip(
        sample.names, sample.kinds, _may_follow(sample.X, y, MOST_SLIPS), strict=True
    ):
        if kind is not Kind.NOMINAL and not may_follow:
            continue
        known = ~np.isnan(sample[name])
        values = sample[name][known]
        outcomes = y[known]
        if len(values) < FEWEST_ROWS:
            continue
        if kind is Kind.NOMINAL:
            if len(values) < FEWEST_ROWS_PER_BAND * sample.distinct[name]:
                continue
            # Labels have no order, so each is replaced by the median outcome of its rows.
            values = pd.Series(outcomes).groupby(values).transform("median").to_numpy()
        if not _is_monotone(values, outcomes):
            continue
        if sample.distinct[name] > MOST_LABELS:
            found[name] = "restates the outcome"
        elif not _groups_lie_apart(values, outcomes):
            found[name] = "restates the outcome in bands"
    return found


def near_copies(sample: SampledRows, y: np.ndarray) -> list[str]:
    """Return the measurements whose rank correlation with `y` is nearly perfect, as that of a noisy copy is.

    An honest predictor can be as close, so this is ground for a doubt and no more.
    """
    if len(y) < FEWEST_ROWS_FOR_DOUBT:
        return []
    found = []
    for name in compress(sample.names, _may_follow(sample.X, y, MOST_SWAPS_OF_NEAR_COPY)):
        known = ~np.isnan(sample[name])
        pairs = pd.DataFrame({"input": sample[name][known], "outcome": y[known]})
        if len(pairs) < FEWEST_ROWS_FOR_DOUBT or pairs.nunique().min() <= MOST_LABELS:
            continue
        if abs(pairs.corr("spearman").to_numpy()[0, 1]) >= NEAR_COPY_CORRELATION:
            found.append(name)
    return found


def _may_follow(X: np.ndarray, y: np.ndarray, slips: float) -> np.ndarray:
    """Return which columns seldom fall, or seldom rise, as `y` rises. This quick test spares most the exact one."""
    order = np.argsort(y)
    lag = len(y) // 10
    lower = order[:-lag]
    higher = order[lag:]
    changes = (X[higher] - X[lower])[y[higher] > y[lower]]
    against_the_trend = np.minimum((changes > 0).sum(axis=0), (changes < 0).sum(axis=0))
    return against_the_trend <= 2 * slips * len(y)  # a row is in two pairs


def _is_monotone(values: np.ndarray, y: np.ndarray) -> bool:
    """Return whether, without a few rows, the values never fall or never rise as `y` rises."""
    # Rows that share one value are in order by default, so only the others are evidence.
    largest_tie = max(np.unique_counts(values).counts.max(), np.unique_counts(y).counts.max())
    evidence = len(y) - largest_tie
    if evidence < FEWEST_OUTSIDE_MAJORITY:
        return False
    slips = len(y) - max(_most_rows_in_order(values, y), _most_rows_in_order(-values, y))
    return bool(slips <= min(MOST_SLIPS * len(y), 0.1 * evidence))


def _most_rows_in_order(values: np.ndarray, y: np.ndarray) -> int:
    """Return the length of the longest subsequence of the values that never falls, with the rows sorted by `y`."""
    least_ends: list[float] = []  # for each length, the least value that a subsequence of it can end with
    for value in values[np.lexsort([values, y])].tolist():
        length = bisect_right(least_ends, value)
        least_ends[length : length + 1] = [value]
    return len(least_ends)


def _groups_lie_apart(groups: np.ndarray, y: np.ndarray) -> bool:
    """Return whether empty stretches part the groups' outcomes, as sex parts testosterone. Bands touch."""
    quantiles = pd.Series(y).groupby(groups).quantile(np.array([0.1, 0.25, 0.75, 0.9])).unstack()
    finest_step = np.diff(np.unique(y)).min()
    for (_, lower), (_, upper) in pairwise(quantiles.sort_values(0.25).iterrows()):
        gap = upper[0.1] - lower[0.9]
        spread = max(lower[0.75] - lower[0.25], upper[0.75] - upper[0.25])
        if gap <= max(spread, finest_step) or spread == 0:
            return False
    return True
