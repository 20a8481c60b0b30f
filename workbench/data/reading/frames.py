"""From typed columns, or a notebook's DataFrame, to a Dataset."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.data.reading.codes import gap_code_notices
from workbench.data.reading.layout import check_names
from workbench.data.schema import Kind, Schema
from workbench.data.values.conversion import column_of, convert, nominal
from workbench.data.values.dates import DATE_TYPE
from workbench.errors import Refusal
from workbench.wording import count, number_text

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


def read_frame(frame: pd.DataFrame, name: str) -> Dataset:
    if any(level is not None for level in frame.index.names) and not set(frame.index.names) & set(frame):
        frame = frame.reset_index()  # a named index is data, often the patient
    if frame.empty:
        raise Refusal("The table has no rows or no columns.")
    names = [str(title) for title in frame.columns]
    check_names(names)
    notices: list[str] = []
    values = {
        title: _typed(title, frame.iloc[:, at].reset_index(drop=True).infer_objects(), notices)
        for at, title in enumerate(names)
    }
    return assemble(name, values, notices)


def _typed(name: str, values: pd.Series, notices: list[str]) -> Values:
    if isinstance(values.dtype, pd.CategoricalDtype):
        texts = [_text(label) for label in values.cat.categories]
        return nominal(values.array.codes, texts, list(dict.fromkeys(texts)))
    content = pd.api.types.infer_dtype(values)
    if content in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        numbers = pd.to_numeric(values).to_numpy(float, na_value=np.nan, copy=True)
        if content != "integer" or not (np.abs(numbers) > 2**53).any():
            numbers = finite(name, numbers, notices)
            notices += gap_code_notices(name, numbers)
            return numbers
    if content in ("datetime64", "datetime", "date"):
        return pd.to_datetime(values, utc=True).dt.tz_localize(None).astype(DATE_TYPE)
    text = values.astype(object).map(_text, na_action="ignore").astype("str")
    return text if is_free_text(text.nunique(), text.count()) else convert(text, Kind.NOMINAL)


def _text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
