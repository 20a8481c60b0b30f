"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 2:30 PM, 31 Jan 2024, 31JAN2024:14:30:00."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.values.numerals import matches
from workbench.data.values.words import vocabulary, words

DATE_TYPE = "datetime64[us]"
_TIMESTAMP = pa.timestamp("us")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month_name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:[T ,:]+(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?(?: ?(?P<half>[ap])m)?"
    r"(?: ?(?:Z|UTC|(?P<zone_sign>[-+])(?P<zone_hours>\d\d)(?::?(?P<zone_minutes>\d\d))?))?)?"
)
# `left` and `right` are the day and the month, in an order that the text does not state.
_YEAR_LAST = (
    r"(?P<left>\d\d?)[-/.] ?(?P<right>\d\d?)[-/.] ?(?P<year>\d{4})\.?",
    r"(?P<left>\d\d?)/(?P<right>\d\d?)/(?P<year>\d\d)",
    r"(?P<left>\d\d)[-.](?P<right>\d\d)[-.](?P<year>\d\d)",  # 1.2.10 is a section or a version
)
_FORMS = (
    r"(?P<year>\d{4})[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)[.日일]?",
    *_YEAR_LAST,
    rf"{_WEEKDAY}(?P<day>\d\d?)\.?[- /]?{_MONTH}[- /,]*{_YEAR}",
    rf"{_WEEKDAY}{_MONTH}[- /] ?(?P<day>\d\d?),?[- /]{_YEAR}",
    rf"(?P<year>\d{{4}})[- /]{_MONTH}[- /](?P<day>\d\d?)",
)
ANY_DATE = re.sub(r"\?P<\w+>", "?:", f"(?:{'|'.join(_FORMS)}){_TIME}")

_DATE_WORDS = vocabulary("date dob datum fecha")
_OCCASIONS = vocabulary("seen admitted admission discharged discharge visit born birth onset dt on at day")
_BATCH = 10_000  # pandas holds the GIL while it parses
_DAY_ZERO = np.datetime64("1899-12-30", "us")  # of a spreadsheet
_FIRST_DAY_NUMBER = 3_000  # 1908
_LAST_DAY_NUMBER = 60_000  # 2064
_FIRST_DAY_OF_AN_OCCASION = 25_000  # 1968
_YEARS_PLANNED_AHEAD = 10
_EARLIEST_LAST_YEAR = 1999


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    """NaT where the text is no date."""
    day_first: bool | None = None
    """The order in which dates such as 01/02/2024 were read, if there are any."""
    doubtful: str | None = None
    """One such date, when nothing tells that order."""
    has_short_years: bool = False
    """Whether some year had only two digits."""


def read_dates(
    texts: pa.Array, day_first: bool = True, *, strict: bool = False, near_year: int | None = None
) -> Dates:
    """Return `texts` as dates, in the order that they prove or else by `day_first`; if `strict`, only by that.

    A year of two digits takes the century that brings it closest to `near_year`, or else to the other years.
    """
    with suppress(pa.ArrowInvalid):  # the quick way, for nothing but ISO dates
        texts[:10].cast(_TIMESTAMP)  # a long cast is slow to fail
        return Dates(texts.cast(_TIMESTAMP).to_numpy(zero_copy_only=False))
    fields = _fields(texts, _FORMS)
    left = fields["left"]
    right = fields["right"]
    is_unordered = ~np.isnan(left)
    reads_both_ways = is_unordered & (left != right)
    proven = day_first if strict else _proven_order(left, right)
    doubtful = None
    if proven is not None:
        day_first = proven
    elif reads_both_ways.any():
        doubtful = texts[reads_both_ways.argmax()].as_py()
    day = np.where(is_unordered, left if day_first else right, fields["day"])
    month = np.where(is_unordered, right if day_first else left, fields["month"])
    year = fields["year"]
    has_short_years = bool((year < 100).any())
    if has_short_years:
        year = _years_until(year, _last_year(year) if near_year is None else near_year + 50)
    values = _days(year, month, day) + _times_of_day(fields)
    return Dates(values, day_first if is_unordered.any() else None, doubtful, has_short_years)


def prove_order(texts: pa.Array) -> bool | None:
    """Return whether the dates among `texts` have the day first, or None if they do not tell."""
    fields = _fields(texts, _YEAR_LAST)
    return _proven_order(fields["left"], fields["right"])


def _proven_order(left: np.ndarray, right: np.ndarray) -> bool | None:
    need_day_first = ((left > 12) & (left <= 31) & (right <= 12)).sum()
    need_month_first = ((right > 12) & (right <= 31) & (left <= 12)).sum()
    if need_day_first == need_month_first:
        return None
    return bool(need_day_first > need_month_first)


def _fields(texts: pa.Array, forms: tuple[str, ...]) -> dict[str, np.ndarray]:
    """Return each named part of the dates as numbers, with NaN where a text lacks it."""
    names = ("year", "month", "day", "left", "right", *re.findall(r"\?P<(\w+)>", _TIME))
    fields = {name: np.full(len(texts), np.nan) for name in names}
    choices = {"month_name": ("", *_MONTHS), "half": ("a", "p"), "zone_sign": ("+", "-")}
    for form in forms:
        fits = matches(texts, form + _TIME)
        if not fits.any():
            continue
        parts = pc.extract_regex(texts.filter(fits), f"(?i)^{form}{_TIME}$")
        for field, part in zip(parts.type, parts.flatten(), strict=True):
            if field.name in choices:
                numbers = pc.index_in(pc.utf8_lower(part), pa.array(choices[field.name]))
            else:
                numbers = pc.if_else(pc.equal(part, ""), None, part)
            fields[field.name.removesuffix("_name")][fits] = numbers.cast(pa.float64()).to_numpy(False)
    return fields


def _last_year(years: np.ndarray) -> int:
    """Return the end of the hundred years that keep `years` closest together, and of equals the latest.

    Only the later half of a short span may lie in the future, as planned visits do. Today's date enters
    nowhere else.
    """
    years = np.unique(years[~np.isnan(years)])
    this_year = date.today().year
    spans = {}
    for last in range(this_year + _YEARS_PLANNED_AHEAD, _EARLIEST_LAST_YEAR - 1, -1):
        full = _years_until(years, last)
        guessed = full[years < 100]
        is_planned = np.ptp(full) <= 2 * _YEARS_PLANNED_AHEAD and np.median(full) <= this_year
        if guessed.max() <= this_year or is_planned:
            spans[last] = np.ptp(full)
    return min(spans, key=spans.__getitem__)


def _years_until(years: np.ndarray, last: int) -> np.ndarray:
    """Return `years`, with those of two digits placed in the hundred years that end with `last`."""
    return np.where(years < 100, last - (last - years) % 100, years)


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Return the dates, with NaT for a day that the calendar lacks."""
    is_possible = (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(is_possible, (year - 1970) * 12 + month - 1, 0).astype(int).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(is_possible, day - 1, 0).astype(int)
    is_possible &= days.astype("M8[M]") == months
    return np.where(is_possible, days, np.datetime64("NaT", "D")).astype(DATE_TYPE)


def _times_of_day(fields: dict[str, np.ndarray]) -> np.ndarray:
    """Return the time since midnight in UTC, with NaT for a time that no clock shows."""
    hour, minute, second = (np.nan_to_num(fields[name]) for name in ("hour", "minute", "second"))
    is_possible = (hour < 24) & (minute < 60) & (second < 60)
    half_of_day = fields["half"]  # 0 for am, and 1 for pm
    hour = np.where(np.isnan(half_of_day) | (hour > 12), hour, hour % 12 + 12 * half_of_day)
    is_west = fields["zone_sign"] == 1
    zone = 60 * np.nan_to_num(fields["zone_hours"]) + np.nan_to_num(fields["zone_minutes"])
    minutes = 60 * hour + minute - np.where(is_west, -zone, zone)
    microseconds = np.round((60 * minutes + second) * 1e6).astype(np.int64).astype("m8[us]")
    return np.where(is_possible, microseconds, np.timedelta64("NaT", "us"))


def numbers_as_dates(numbers: np.ndarray) -> np.ndarray:
    """Return the dates that a spreadsheet's count of days, or 20240131, stands for. Other numbers give NaT."""
    is_day_number = (numbers >= _FIRST_DAY_NUMBER) & (numbers < _LAST_DAY_NUMBER)
    seconds = np.round(np.where(is_day_number, numbers, 0) * 86_400).astype(np.int64)
    digits = np.where((numbers > 1900_00_00) & (numbers < 2100_00_00), numbers, 0)
    spelled_out = _days(digits // 10_000, digits // 100 % 100, digits % 100)
    return np.where(is_day_number, _DAY_ZERO + seconds.astype("m8[s]"), spelled_out)


def dates_from_numbers(name: str, numbers: np.ndarray) -> np.ndarray | None:
    """Return the dates in a column that has lost its format, or None unless its name and all its numbers fit."""
    said = words(name)
    is_called_date = bool(_DATE_WORDS.intersection(said))
    if not (is_called_date or _OCCASIONS.intersection(said[-1:])) or np.isnan(numbers).all():
        return None
    if not is_called_date and np.nanmin(numbers) < _FIRST_DAY_OF_AN_OCCASION:
        return None
    dates = numbers_as_dates(numbers)
    return dates if (np.isnat(dates) == np.isnan(numbers)).all() else None


def parse_dates(texts: pa.Array, pattern: str) -> np.ndarray:
    """Return the dates by a pandas format, with NaT for misfits. Times with a zone become UTC."""
    values = np.empty(len(texts), DATE_TYPE)
    for start in range(0, len(texts), _BATCH):
        batch = texts.slice(start, _BATCH).to_pylist()
        parsed = pd.to_datetime(batch, format=pattern, errors="coerce", utc=True)
        values[start : start + _BATCH] = parsed.tz_localize(None).to_numpy()
    return values


def finest_unit(dates: np.ndarray) -> str:
    """Return the coarsest of numpy's `D`, `s`, `ms` and `us` that loses nothing of `dates`."""
    known = dates[~np.isnat(dates)]
    return next((unit for unit in ("D", "s", "ms") if (known.astype(f"M8[{unit}]") == known).all()), "us")


def date_texts(dates: np.ndarray) -> pa.Array:
    """Return the dates as ISO text, with the time of day only if some date has one."""
    return pa.array(dates.astype(f"M8[{finest_unit(dates)}]"), from_pandas=True).cast(pa.string())
