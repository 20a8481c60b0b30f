"""A notebook's DataFrame as a table."""

import numpy as np
import pandas as pd

from workbench.data.assembly import Values, assemble, finite, is_free_text
from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.codes import gap_code_notices
from workbench.data.notices import Notice
from workbench.data.reading.layout.names import check_names
from workbench.data.schema import Kind
from workbench.data.values.conversion import convert, nominal
from workbench.data.values.dates import DATE_TYPE
from workbench.errors import Refusal
from workbench.wording import number_text

_LARGEST_EXACT_INTEGER = 2**53


def read_frame(frame: pd.DataFrame, name: str) -> Dataset:
    """Return a DataFrame as a table whose columns are all inputs."""
    has_named_index = any(level is not None for level in frame.index.names)
    if has_named_index and set(frame.index.names).isdisjoint(frame.columns):
        frame = frame.reset_index()  # a named index is data, often the patient
    if frame.empty:
        raise Refusal("The table has no rows or no columns.")
    names = [str(title) for title in frame.columns]
    check_names(names)
    notices: list[Notice] = []
    values = {
        title: _typed(title, frame.iloc[:, position].reset_index(drop=True).infer_objects(), notices)
        for position, title in enumerate(names)
    }
    return assemble(name, values, notices)


def _typed(name: str, values: pd.Series, notices: list[Notice]) -> Values:
    if isinstance(values.dtype, pd.CategoricalDtype):
        texts = [_text(label) for label in values.cat.categories]
        return nominal(values.array.codes, texts, list(dict.fromkeys(texts)))
    content = pd.api.types.infer_dtype(values)
    if content in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        numbers = pd.to_numeric(values).to_numpy(float, na_value=np.nan, copy=True)
        loses_digits = content == "integer" and (np.abs(numbers) > _LARGEST_EXACT_INTEGER).any()
        if not loses_digits:
            numbers = finite(name, numbers, notices)
            notices += gap_code_notices(name, numbers)
            return numbers
    if content in ("datetime64", "datetime", "date"):
        return pd.to_datetime(values, utc=True).dt.tz_localize(None).astype(DATE_TYPE)
    text = values.astype(object).map(_text, na_action="ignore").astype("str")
    return text if is_free_text(text.nunique(), text.count()) else convert(text, Kind.NOMINAL)


def _text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
