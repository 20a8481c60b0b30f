"""Putting typed columns together as a table."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, note
from workbench.data.schema import Schema
from workbench.data.values.conversion import column_of
from workbench.wording import count

Values: TypeAlias = np.ndarray | pd.api.extensions.ExtensionArray | pd.Series
_MOST_LABELS = 1000
_WIDE_TABLE_COLUMNS = 100


def assemble(name: str, values: dict[str, Values], notices: Iterable[Notice] = ()) -> Dataset:
    """Return a table whose columns are all inputs."""
    # A copy gathers columns into blocks, which a wide table needs for speed and a long one cannot afford.
    frame = pd.DataFrame(values, copy=len(values) > _WIDE_TABLE_COLUMNS)
    columns = tuple(column_of(title, frame[title]) for title in values)
    return Dataset(name, frame, Schema(columns), tuple(notices))


def finite(name: str, numbers: np.ndarray, notices: list[Notice]) -> np.ndarray:
    """Return the numbers with gaps for infinities, of which it adds a notice."""
    infinite = np.isinf(numbers)
    if not infinite.any():
        return numbers
    notices.append(note(f"In '{name}', {count(int(infinite.sum()), 'infinite value')} became missing."))
    return np.where(infinite, np.nan, numbers)


def is_free_text(distinct: int, filled: int) -> bool:
    """Return whether texts repeat too seldom to be labels."""
    return distinct > _MOST_LABELS or (distinct >= 10 and distinct > 0.6 * filled)
