"""Dates in their many forms, and the century of a year with two digits."""

from datetime import date, datetime

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.schema import Kind
from workbench.data.values import dates
from workbench.data.values.dates import read_dates

PATTERNS = [
    *("%d%b%Y:%H:%M:%S", "%d%b%Y", "%d%b%Y %H:%M:%S", "%d%b%Y:%H:%M:%S.%f", "%d-%b-%Y", "%d %B %Y %H:%M"),
    *("%B %d, %Y", "%Y/%m/%d %I:%M %p", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:%S.%f"),
    *("%d. %m. %Y", "%d.%m.%Y.", "%Y. %m. %d.", "%Y年%m月%d日", "%A, %B %d, %Y", "%b-%d-%Y", "%Y-%b-%d"),
    *("%d-%b-%Y %I.%M.%S.%f %p", "%d.%m.%Y %H.%M"),
]


@given(
    st.lists(st.datetimes(datetime(1900, 1, 1), datetime(2099, 1, 1)), min_size=1), st.sampled_from(PATTERNS)
)
def test_dates_agree_with_strptime(moments, pattern):
    texts = [moment.strftime(pattern).upper() for moment in moments]
    assert read_dates(pa.array(texts)).values.tolist() == [datetime.strptime(text, pattern) for text in texts]


def test_zones_become_utc_and_impossible_dates_gaps():
    texts = ["2024-01-31 01:00+05:30", "31/01/2024 23:00 -02", "30/02/2024", "31/01/2024 25:00", "2024-13-01"]
    expected = [datetime(2024, 1, 30, 19, 30), datetime(2024, 2, 1, 1), None, None, None]
    assert read_dates(pa.array(texts)).values.tolist() == expected


@pytest.mark.parametrize("this_year", [2027, 2031])
@pytest.mark.parametrize(
    "years",
    [
        [1945],
        range(1930, 1990),
        range(1921, 1960),
        range(1924, 2006, 2),
        range(1935, 2027),
        range(1995, 2012),
        range(2019, 2025),
        range(2024, 2030),
    ],
    ids=str,
)
@pytest.mark.parametrize("pattern", ["%d/%m/%y", "%d%b%y"])
def test_two_digit_years_keep_together(monkeypatch, pattern, years, this_year):
    monkeypatch.setattr(dates, "date", type("Clock", (), {"today": lambda: date(this_year, 6, 1)}))
    texts = pa.array([date(year, 2, 14).strftime(pattern) for year in years])
    assert [moment.year for moment in read_dates(texts).values.tolist()] == list(years)


@pytest.mark.parametrize("written_every", [2, 25])
def test_day_numbers_among_written_dates(read_column, written_every):
    days = pd.date_range("2019-04-30", periods=50, freq="23D")
    cells = [
        (day - pd.Timestamp("1899-12-30")).days if row % written_every else f"{day:%d/%m/%Y}"
        for row, day in enumerate(days)
    ]
    assert read_column(cells)[0] == days.tolist()


def test_one_date_among_counts_does_not_make_them_dates(read_column):
    values, dataset = read_column([*range(4000, 11_000, 300), "14/03/2022"])
    assert dataset.schema["x"].kind is Kind.NUMERIC
    assert values[-1] is None


def test_a_later_column_settles_the_order_of_an_earlier_one(read):
    dataset = read("admitted,left,outcome\n01/02/2024,01/15/2024,ill\n03/04/2024,03/20/2024,well\n")
    assert dataset.frame["admitted"][0] == pd.Timestamp("2024-01-02")
    assert (dataset.origin.used.day_first, dataset.notices) == (False, ())
