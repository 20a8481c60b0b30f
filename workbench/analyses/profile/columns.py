"""The statistics and the histogram of one column."""

from dataclasses import dataclass

import numpy as np

from workbench.analyses.profile.shading import Shading
from workbench.data.dataset import Dataset
from workbench.data.matrix import numbers
from workbench.data.schema import Column, Kind

NUMBER_BARS = 16
MOST_LABEL_BARS = 48
"""A column with more labels has no histogram."""


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    column: Column
    missing: int
    distinct: int
    histogram: np.ndarray
    """The count of rows in each bar (down) and shade (across)."""
    mean: float = np.nan
    deviation: float = np.nan
    quartiles: tuple[float, ...] = ()
    """They run from the minimum to the maximum. Dates are days since 1970."""
    label_counts: tuple[int, ...] = ()


def profile_column(data: Dataset, column: Column, shading: Shading) -> ColumnProfile:
    shades = len(shading.colours)
    no_histogram = np.zeros((0, shades), int)
    if column.kind is Kind.STRING:
        cells = data.frame[column.name]
        return ColumnProfile(column, int(cells.isna().sum()), cells.nunique(), no_histogram)

    values = numbers(data, column)
    is_known = ~np.isnan(values)
    values = values[is_known]
    missing = len(data) - len(values)
    if not len(values):
        return ColumnProfile(column, missing, 0, no_histogram, label_counts=(0,) * len(column.labels))

    def histogram(bar_of_rows: np.ndarray, bars: int) -> np.ndarray:
        places = bar_of_rows.astype(np.intp) * shades + shading.of_rows[is_known]
        return np.bincount(places, minlength=bars * shades).reshape(bars, shades)

    if column.kind is Kind.NOMINAL:
        counts = np.bincount(values.astype(np.intp), minlength=len(column.labels))
        return ColumnProfile(
            column,
            missing,
            distinct=int(np.count_nonzero(counts)),
            histogram=histogram(values, len(counts)) if len(counts) <= MOST_LABEL_BARS else no_histogram,
            label_counts=tuple(counts.tolist()),
        )

    # One sort gives both the distinct values and the quartiles.
    ordered = np.sort(values)
    levels = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    quartile_places = np.linspace(0, len(ordered) - 1, 5)
    return ColumnProfile(
        column,
        missing,
        distinct=len(levels),
        histogram=histogram(_bars_of(values, levels), min(len(levels), NUMBER_BARS)),
        mean=values.mean(),
        deviation=values.std(ddof=1) if len(values) > 1 else np.nan,
        quartiles=tuple(np.interp(quartile_places, np.arange(len(ordered)), ordered)),
    )


def _bars_of(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Return each value's bar. A few distinct `levels` get a bar each, and more share bars of equal width."""
    if len(levels) <= NUMBER_BARS:
        return np.searchsorted(levels, values)
    share_of_range = (values - levels[0]) / np.ptp(levels)
    return np.minimum(share_of_range * NUMBER_BARS, NUMBER_BARS - 1)
