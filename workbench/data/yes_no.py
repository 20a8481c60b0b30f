"""Numeric columns of 0 and 1. Models take them as numbers, and people read them as no and yes."""

import numpy as np
import pandas as pd

from workbench.data.schema import Column, Kind

LABELS = ("no", "yes")
"""What 0 and 1 stand for."""


def is_yes_no(column: Column, values: pd.Series) -> bool:
    """Return whether the column is numeric, has values, and has none but 0 and 1."""
    if column.kind is not Kind.NUMERIC:
        return False
    numbers = values.to_numpy()
    if (numbers[:100] > 1).any():  # most measurements show themselves in their first rows
        return False
    known = ~np.isnan(numbers)
    return bool(known.any() and ((numbers == 0) | (numbers == 1) | ~known).all())
