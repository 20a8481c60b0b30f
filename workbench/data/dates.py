"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 2:30 PM, 31 Jan 2024."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.numerals import matches
from workbench.data.words import vocabulary, words

DATE_TYPE = "datetime64[us]"
_TIMESTAMP = pa.timestamp("us")

_TIME = r"([T ,]+\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?(Z|UTC|[-+]\d\d(:?\d\d)?))?)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}"
_YEAR_LAST = rf"(\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d){_TIME}"
_IN_WORDS = rf"(\d\d?\.?[- /]?{_MONTH}[- /,]*|{_MONTH} \d\d?,? )(\d\d)?\d\d{_TIME}"
ANY_DATE = f"{_YEAR_FIRST}|{_YEAR_LAST}|{_IN_WORDS}"
_DATE_WORDS = vocabulary("date dob datum fecha")
_OCCASIONS = vocabulary("seen admitted admission discharged discharge visit born birth onset dt on at day")
_BATCH = 10_000  # pandas holds the GIL while it parses


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    """NaT where the text is no date."""
    day_first: bool | None = None
    """The order in which dates such as 01/02/2024 were read, if there are any."""
    doubtful: str | None = None
    """One such date, when nothing tells that order."""


def read_dates(texts: pa.Array, day_first: bool | None = None) -> Dates:
    """Read `texts` in the order asked, or else in the one that fits them, or else day first."""
    with suppress(pa.ArrowInvalid):  # the quick way, for nothing but ISO dates
        texts[:10].cast(_TIMESTAMP)  # a long cast is slow to fail
        return Dates(texts.cast(_TIMESTAMP).to_numpy(zero_copy_only=False))
    values = np.full(len(texts), None, DATE_TYPE)
    clear = matches(texts, f"{_YEAR_FIRST}|{_IN_WORDS}")
    values[clear] = parse_dates(texts.filter(clear), "mixed")
    unclear = matches(texts, _YEAR_LAST)
    if not unclear.any():
        return Dates(values)

    texts = texts.filter(unclear)
    parts = pc.extract_regex(texts, r"^(?P<first>\d+)\D(?P<second>\d+)")
    first, second = (parts.field(name).cast(pa.int8()).to_numpy() for name in ("first", "second"))
    doubtful = None
    if day_first is None:
        day_first = bool((first > 12).sum() >= (second > 12).sum())
        if max(first.max(), second.max()) <= 12 and (first != second).any():
            doubtful = texts[np.argmax(first != second)].as_py()
    month_first = pc.replace_substring_regex(texts, r"^(\d+)\D(\d+)\D", r"\2/\1/" if day_first else r"\1/\2/")
    parsed = parse_dates(month_first, "mixed")
    parsed[(second if day_first else first) > 12] = None  # pandas would swap day and month
    values[unclear] = parsed
    return Dates(values, day_first, doubtful)


def dates_from_numbers(name: str, numbers: np.ndarray) -> np.ndarray | None:
    """A date column that has lost its format holds a spreadsheet's count of days, or 20240131."""
    said = words(name)
    is_called_date = bool(_DATE_WORDS.intersection(said))
    if not (is_called_date or _OCCASIONS.intersection(said[-1:])) or np.isnan(numbers).all():
        return None
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if low >= (3_000 if is_called_date else 25_000) and high < 60_000:  # 1908 or 1968 to 2064
        dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30").round("s")
    elif low > 1900_00_00 and high < 2100_00_00:
        parts = {"year": numbers // 10_000, "month": numbers // 100 % 100, "day": numbers % 100}
        dates = pd.to_datetime(parts, errors="coerce")
    else:
        return None
    return dates.to_numpy().astype(DATE_TYPE) if (dates.isna() == np.isnan(numbers)).all() else None


def parse_dates(texts: pa.Array, pattern: str) -> np.ndarray:
    """Dates by a pandas format, with NaT for misfits. Times with a zone become UTC."""
    values = np.empty(len(texts), DATE_TYPE)
    for start in range(0, len(texts), _BATCH):
        batch = texts.slice(start, _BATCH).to_pylist()
        parsed = pd.to_datetime(batch, format=pattern, errors="coerce", utc=True)
        values[start : start + _BATCH] = parsed.tz_localize(None).to_numpy()
    return values


def finest_unit(dates: np.ndarray) -> str:
    """The coarsest of numpy's `D`, `s`, `ms` and `us` that loses nothing of `dates`."""
    known = dates[~np.isnat(dates)]
    return next((unit for unit in ("D", "s", "ms") if (known.astype(f"M8[{unit}]") == known).all()), "us")


def date_texts(dates: np.ndarray) -> pa.Array:
    """ISO text, with the time of day only if some date has one."""
    return pa.array(dates.astype(f"M8[{finest_unit(dates)}]"), from_pandas=True).cast(pa.string())
