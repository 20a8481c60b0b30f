"""What a column of text is taken to hold."""

import pandas as pd
import pytest

from workbench.data.options import ReadOptions
from workbench.data.reading import from_frame
from workbench.data.schema import Kind, Role
from workbench.data.values.conversion import convert
from workbench.errors import Refusal

MEASURED = ["4.5", "6.1", "7.25", "3.0", "9.9", "5.5", "8.2", "6.6"]


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "007", "100"],
        ["1", "2", "3a", "1", "2", "2", "1", "1"],
        ["AA", "Aa", "aa", "AA"],
        ["A", "a", "A", "a"],
        ["None", "-", "mild", "mild"],
        ["1+", "2+", "2-", "1+"],
        ["12345678901234567890", "12345678901234567891"],
    ],
)
def test_labels_stay_as_written(read_column, cells):
    assert read_column(cells)[0] == cells


def test_gaps_among_words(read_column):
    assert read_column(["a", "NA", "N/A", "NaN", "?", "", "a"])[0] == ["a", *[None] * 5, "a"]


@pytest.mark.parametrize("odd", ["about 5", "-", "not done"])
def test_an_odd_cell_among_measurements_is_a_reported_gap(read_column, odd):
    values, dataset = read_column([*MEASURED, odd])
    assert values == [*map(float, MEASURED), None]
    assert f"'{odd}' on line 10" in dataset.notices[0]


def test_letter_case_merges_into_the_commonest(read_column):
    values, dataset = read_column(["Yes", "yes", "Yes", "no"])
    assert values == ["Yes", "Yes", "Yes", "no"]
    assert "'yes' into 'Yes'" in dataset.notices[0]


def test_ambiguous_numbers_name_the_option(read_column):
    values, dataset = read_column(["1,234", "2,500"])
    assert values == [1234, 2500]
    assert "--decimal" in dataset.notices[0]
    values, dataset = read_column(["1,234", "2,500"], decimal=",")
    assert (values, dataset.notices) == ([1.234, 2.5], ())
    assert read_column(["1,234", "2,500"], ";")[0] == [1.234, 2.5]
    assert read_column(["1.234", "2.500"], ";")[0] == [1.234, 2.5]


def test_ambiguous_dates_name_the_option(read_column):
    values, dataset = read_column(["01/02/2024", "03/04/2024"])
    assert values[0] == pd.Timestamp("2024-02-01")
    assert "--month-first" in dataset.notices[0]
    assert read_column(["01/02/2024", "03/04/2024"], day_first=False)[0][0] == pd.Timestamp("2024-01-02")


def test_a_date_in_the_other_order_is_reported_not_swapped(read_column):
    values, dataset = read_column([*(f"{day}/01/2024" for day in range(13, 22)), "01/31/2024"])
    assert values[-1] is None
    assert "01/31/2024" in dataset.notices[0]


def test_times_of_day(read_column):
    values, _ = read_column(["1/31/2024 2:30 PM", "2/1/2024 9:05 AM"])
    assert values == [pd.Timestamp("2024-01-31 14:30"), pd.Timestamp("2024-02-01 09:05")]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (pd.Series([10, 2.5, None, 2.0]), Kind.NOMINAL, ["10", "2.5", None, "2"]),
        (pd.Series(["1", "x", None, "2,5"], dtype="category"), Kind.NUMERIC, [1, None, None, 2.5]),
        (pd.Series(["2024-01-31", "soon"], dtype="str"), Kind.DATE, [pd.Timestamp("2024-01-31"), None]),
        (pd.Series(["2024-01-31", None], dtype="M8[us]"), Kind.STRING, ["2024-01-31", None]),
        *((pd.Series([None], dtype=float), kind, [None]) for kind in Kind),
    ],
)
def test_convert(values, kind, expected):
    values.index += 5
    converted = convert(values, kind)
    assert converted.index.equals(values.index)
    assert converted.astype(object).where(converted.notna(), None).tolist() == expected


def test_convert_follows_the_marks_of_the_file():
    used = ReadOptions(decimal=",", day_first=False)
    assert convert(pd.Series(["9.500"]), Kind.NUMERIC, used)[0] == 9500
    assert convert(pd.Series(["01/02/2024"]), Kind.DATE, used)[0] == pd.Timestamp("2024-01-02")


def test_numbers_become_labels_in_numeric_order():
    assert list(convert(pd.Series([10.0, 2, -1]), Kind.NOMINAL).cat.categories) == ["-1", "2", "10"]


def test_a_data_frame_of_any_types():
    frame = pd.DataFrame(
        {
            "dose": pd.array([1, None, 3], "Int64"),
            "ratio": [0.5, float("inf"), 1],
            "smoker": [True, False, None],
            7: pd.Categorical([2, 1, 2], [2, 1]),
            "outcome": [0, 1, 0],
        },
        index=pd.Index(["a", "b", "c"], name="patient"),
    )
    dataset = from_frame(frame, "notebook")
    assert dataset.schema["patient"].role is Role.ID
    assert dataset.frame.isna().sum().tolist() == [0, 1, 1, 1, 0, 0]
    assert (dataset.schema["smoker"].labels, dataset.schema["7"].labels) == (("False", "True"), ("2", "1"))
    assert dataset.schema.target.was_numeric
    assert dataset.origin.path == ""


@pytest.fixture
def trained(read):
    rows = ["4.5,1,NA,ill", "5.5,2,EU,well", "6.5,3a,EU,well"]
    header = "@relation r\n@attribute Dose real\n@attribute stage {3a,2,1}\n@attribute region {NA,EU}\n"
    return read(header + "@attribute outcome {well,ill}\n@data\n" + "\n".join(rows)).schema


def test_one_new_patient(read, trained):
    new = read("MRN,region,stage,dose,weight\n77,NA,1.0,,80\n", like=trained)
    assert new.schema.names == ["MRN", "region", "stage", "Dose", "weight"]
    assert [column.role for column in new.schema.columns] == ["id", "input", "input", "input", "ignored"]
    assert new.frame.loc[0, ["region", "stage"]].tolist() == ["NA", "1"]
    assert new.schema["stage"] == trained["stage"]


def test_unseen_labels_follow_the_trained_ones(read, trained):
    new = read("stage,region\n3A,\n4,\n", like=trained)
    assert new.schema["stage"].labels == ("3a", "2", "1", "4")
    assert new.frame["stage"].tolist() == ["3a", "4"]
    assert new.schema["region"] == trained["region"]


def test_words_in_a_trained_numeric_column_are_refused(read, trained):
    with pytest.raises(Refusal, match="'dose' must hold numbers, but has 'high' on line 2"):
        read("dose,stage\nhigh,1\nlow,2\n", like=trained)
