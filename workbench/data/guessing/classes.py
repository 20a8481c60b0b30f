"""Whether the numbers of a target stand for classes or measure something."""

import numpy as np
import pandas as pd

from workbench.data.guessing.names import OutcomeName, names_classes, outcome_name, time_name
from workbench.data.values.conversion import is_whole

FEW_CODES = 10
"""Up to this many whole numbers are classes, whatever their column is called."""
MOST_UNNAMED_CODES = 30
MOST_CODES = 100
FEWEST_ROWS_PER_CODE = 5
FEWEST_ROWS_ON_AVERAGE = 3


def numbers_are_classes(name: str, values: pd.Series) -> bool:
    """Return whether a numeric column, as the target, holds classes.

    Any two values do, and so do a few whole numbers. More of them need a name or a spread that speaks for codes.
    """
    numbers, rows = np.unique(values.dropna().to_numpy(), return_counts=True)
    if len(numbers) <= 2:
        return True
    if not is_whole(numbers):
        return False
    if len(numbers) <= FEW_CODES:
        return True
    if len(numbers) > MOST_CODES or rows.mean() < FEWEST_ROWS_ON_AVERAGE or time_name(name):
        return False
    if names_classes(name):
        return True
    if _are_a_stretch_of_a_scale(numbers):
        return False
    return outcome_name(name) >= OutcomeName.FINDING or _each_repeats_often(rows)


def _are_a_stretch_of_a_scale(numbers: np.ndarray) -> bool:
    """Return whether the sorted numbers lie as ages do. Codes count up from 0 or 1, or are scattered."""
    if numbers[0] in (0, 1):
        return False
    steps = np.diff(numbers)
    return bool(np.median(steps) == steps.min())


def _each_repeats_often(rows: np.ndarray) -> bool:
    """Return whether no value is rare. A count or a score thins out towards its ends."""
    if len(rows) > MOST_UNNAMED_CODES:
        return False
    return bool(rows.min() >= max(FEWEST_ROWS_PER_CODE, np.median(rows) / 2))
