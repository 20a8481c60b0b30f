"""Columns of each kind, and the way from one kind to another."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind
from workbench.data.values.dates import date_texts, read_dates
from workbench.data.values.measurements import in_one_unit, read_measurements
from workbench.wording import number_text

PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NOTHING_KNOWN = ReadOptions()


def convert(values: pd.Series, kind: Kind, used: ReadOptions = _NOTHING_KNOWN) -> pd.Series:
    """Return `values` as another kind, on the same index. Text that is no number or date becomes a gap.

    `used` is how their file was read. Its decimal mark and date order hold unless the values prove others.
    """
    if kind_of(values) is kind:
        return values
    codes, texts = distinct_texts(values)
    converted: object
    if kind is Kind.NOMINAL:
        in_order = sorted(texts, key=float) if kind_of(values) is Kind.NUMERIC else sorted_labels(texts)
        converted = nominal(codes, texts, in_order)
    elif kind is Kind.STRING:
        converted = strings(codes, pa.array(texts, pa.string()))
    else:
        trimmed = pc.utf8_trim_whitespace(pa.array(texts, pa.string()))
        if kind is Kind.NUMERIC:
            rows = rows_of_each(codes, trimmed)
            parsed = in_one_unit(read_measurements(trimmed, rows, used.decimal or "."), rows).values
        else:
            parsed = read_dates(trimmed, used.day_first is not False).values
        converted = spread(codes, parsed)
    return pd.Series(converted, index=values.index, name=values.name)


def kind_of(values: pd.Series) -> Kind:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Kind.NOMINAL
    return {"f": Kind.NUMERIC, "M": Kind.DATE}.get(values.dtype.kind, Kind.STRING)


def is_whole(numbers: np.ndarray) -> bool:
    """Return whether no number has a fraction. Most measurements show one in their first rows."""
    return not any((part > np.floor(part)).any() for part in (numbers[:100], numbers))


def column_of(name: str, values: pd.Series) -> Column:
    """Return the description of a column that has no role yet."""
    kind = kind_of(values)
    return Column(name, kind, tuple(values.cat.categories) if kind is Kind.NOMINAL else ())


def distinct_texts(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Return each row's position among the values that occur (-1 for a gap), and those values as text."""
    codes, distinct = pd.factorize(values)
    kind = kind_of(values)
    if kind is Kind.DATE:
        return codes, date_texts(distinct.to_numpy()).to_pylist()
    return codes, list(map(number_text if kind is Kind.NUMERIC else str, distinct.tolist()))


def encode(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Return the same as `distinct_texts`, for cells fresh from a file."""
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary


def rows_of_each(codes: np.ndarray, texts: pa.Array) -> np.ndarray:
    """Return the number of rows that hold each text, with 0 for a null one."""
    return np.bincount(codes + 1, minlength=len(texts) + 1)[1:] * texts.is_valid().to_numpy(False)


def spread(codes: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """Return a number or date for each row, from one for each distinct text."""
    return np.append(distinct, np.array([None], distinct.dtype))[codes]


def strings(codes: np.ndarray, texts: pa.Array) -> pd.api.extensions.ExtensionArray:
    """Return a text for each row, from the distinct texts and each row's position among them."""
    return pd.array(texts.take(pa.array(codes, mask=codes < 0)), dtype="str")


def nominal(codes: np.ndarray, texts: Sequence[str | None], labels: Sequence[str]) -> pd.Categorical:
    """Return rows that are coded by position in `texts` as `labels`. A text that is no label becomes a gap."""
    position: dict[str | None, int] = {label: index for index, label in enumerate(labels)}
    recoded = np.array([*(position.get(text, -1) for text in texts), -1], np.int32)
    return pd.Categorical.from_codes(recoded[codes], pd.Index(labels, dtype="str"), validate=False)


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """Return the numbers in order of value, and then the words by character code."""

    def place(label: str) -> tuple[float, str]:
        return float(label) if PLAIN_NUMBER.fullmatch(label) else np.inf, label

    return sorted(labels, key=place)
