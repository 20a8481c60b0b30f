"""Putting typed columns together as a table."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.data.schema import Schema
from workbench.data.values.conversion import column_of
from workbench.wording import count

Values: TypeAlias = np.ndarray | pd.api.extensions.ExtensionArray | pd.Series
_MOST_LABELS = 1000


def assemble(name: str, values: dict[str, Values], notices: Iterable[str] = ()) -> Dataset:
    """A table whose columns are all inputs."""
    # A copy gathers columns into blocks, which a wide table needs for speed and a long one cannot afford.
    frame = pd.DataFrame(values, copy=len(values) > 100)
    columns = tuple(column_of(title, frame[title]) for title in values)
    return Dataset(name, frame, Schema(columns), tuple(notices))


def finite(name: str, numbers: np.ndarray, notices: list[str]) -> np.ndarray:
    """`numbers` with gaps for infinities, which are noted."""
    infinite = np.isinf(numbers)
    if not infinite.any():
        return numbers
    text = f"In '{name}', {count(int(infinite.sum()), 'infinite value')} became missing."
    notices.append(Notice(text, text))
    return np.where(infinite, np.nan, numbers)


def is_free_text(distinct: int, filled: int) -> bool:
    """Whether texts repeat too seldom to be labels."""
    return distinct > _MOST_LABELS or (distinct >= 10 and distinct > 0.6 * filled)
