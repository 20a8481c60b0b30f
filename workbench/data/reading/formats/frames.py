"""A notebook's DataFrame as a table."""

import numpy as np
import pandas as pd

from workbench.data.assembly import Values, assemble, finite, is_free_text
from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.codes import gap_code_notices
from workbench.data.reading.layout.names import check_names
from workbench.data.schema import Kind
from workbench.data.values.conversion import convert, nominal
from workbench.data.values.dates import DATE_TYPE
from workbench.errors import Refusal
from workbench.wording import number_text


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
