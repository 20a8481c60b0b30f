"""A seeded sample of a large table, for work that need not see every row."""

from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset

SAMPLE_ROWS = 20_000


def sampled_rows(rows: int, most: int) -> np.ndarray:
    """Return the rising positions of at most `most` of so many rows. They are the same every time."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def sampled(data: Dataset, most: int = SAMPLE_ROWS) -> Dataset:
    """Return the table, or a sample of it with the rows in their order."""
    if len(data) <= most:
        return data
    return replace(data, frame=data.frame.iloc[sampled_rows(len(data), most)])
