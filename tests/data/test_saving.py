"""A saved table reads back the same."""

from dataclasses import replace

import arff
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.data.dataset import Dataset
from workbench.data.guessing.roles import with_roles
from workbench.data.reading import read_table, write_table
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role, Schema
from workbench.data.values.spelling import defuse
from workbench.errors import Refusal

SUFFIXES = [".arff", ".csv", ".tsv"]
AWKWARD = [
    "?",
    "NA",
    "None",
    "007",
    "1.0",
    "1",
    " a",
    "a",
    "A",
    "=A1",
    "'=A1",
    "'",
    "{x}",
    "a,b",
    "Total",
    "%",
]
TEXTS = st.sampled_from(AWKWARD) | st.text("ab 1,;\t\r\n'\"\\%{}?=-é\u0301β\xa0", max_size=5)
CELLS = {
    Kind.NUMERIC: (st.floats(allow_infinity=False, allow_nan=False) | st.integers(0, 3), float),
    Kind.DATE: (st.datetimes(pd.Timestamp("1900"), pd.Timestamp("2100")), "M8[us]"),
    Kind.STRING: (TEXTS, "str"),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 6))
    columns, values = [], {}
    for name in draw(st.lists(TEXTS, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(Kind))
        labels = draw(st.lists(TEXTS, min_size=1, max_size=4, unique=True)) if kind is Kind.NOMINAL else []
        cells, dtype = CELLS.get(kind) or (st.sampled_from(labels), pd.CategoricalDtype(labels))
        values[name] = pd.Series(draw(st.lists(cells | st.none(), min_size=rows, max_size=rows)), dtype=dtype)
        may_be_target = labels and not Schema(tuple(columns)).target
        role = draw(st.sampled_from([Role.TARGET] * 3 * bool(may_be_target) + [Role.INPUT, Role.ID]))
        columns.append(Column(name, kind, tuple(labels), role))
    if draw(st.booleans()):
        columns.append(Column(ROW_WEIGHT, Kind.NUMERIC, role=Role.WEIGHT))
        values[ROW_WEIGHT] = draw(st.lists(st.floats(0, 9), min_size=rows, max_size=rows))
    target = Schema(tuple(columns)).target
    positive = target and draw(st.none() | st.sampled_from(target.labels))
    return Dataset("table", pd.DataFrame(values), Schema(tuple(columns), positive))


def assert_reads_back(dataset, path):
    write_table(dataset, path)
    again = read_table(path)
    assert again.schema == dataset.schema
    pd.testing.assert_frame_equal(again.frame, dataset.frame, check_exact=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=100)
@given(dataset=tables())
def test_any_table_reads_back(tmp_path, suffix, dataset):
    assert_reads_back(dataset, tmp_path / f"table{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "name",
    ["arff_instance_weights.arff", "arff_date_string.arff", "csv_numeric_labels.csv", "csv_quotes.csv"],
)
def test_files_read_back(tmp_path, inputs, name, suffix):
    assert_reads_back(read_table(inputs / name), tmp_path / f"table{suffix}")


@pytest.mark.parametrize("name", ["arff_quoted_values.arff", "csv_missing_markers.csv", "tsv_utf16.txt"])
def test_liac_arff_reads_what_was_written(tmp_path, inputs, name):
    dataset = read_table(inputs / name)
    write_table(dataset, tmp_path / "table.arff")
    theirs = arff.loads((tmp_path / "table.arff").read_text(encoding="utf-8"))
    assert (
        theirs["data"] == dataset.frame.astype(object).where(dataset.frame.notna(), None).to_numpy().tolist()
    )


def test_a_schema_file_is_there_only_while_it_is_needed(tmp_path, inputs):
    path, beside = tmp_path / "table.csv", tmp_path / "table.csv.schema.json"
    plain = read_table(inputs / "csv_utf8_bom.csv")
    write_table(replace(plain, schema=replace(plain.schema, positive="well")), path)
    assert beside.exists()
    write_table(plain, path)
    assert not beside.exists()


def test_a_schema_file_holds_while_it_fits(tmp_path, inputs):
    path = tmp_path / "table.csv"
    write_table(with_roles(read_table(inputs / "csv_utf8_bom.csv"), {"age": Role.IGNORED}), path)
    path.write_text(path.read_text() + "50,5.5,no,ill\n")
    assert read_table(path).schema["age"].role is Role.IGNORED
    path.write_text(path.read_text() + "50,5.5,former,ill\n")
    changed = read_table(path)
    assert changed.schema["age"].role is Role.INPUT
    assert "no longer fits" in changed.notices[-1]


def test_formulas_are_written_harmless_and_read_back(read, tmp_path):
    assert [defuse(text) for text in ("=SUM(A1)", "+cmd", "@x", "-1", "-")] == [
        "'=SUM(A1)",
        "'+cmd",
        "'@x",
        "-1",
        "-",
    ]
    dataset = read("a,class\n=SUM(A1),x\n@x,y\n")
    assert_reads_back(dataset, tmp_path / "saved.csv")
    assert (tmp_path / "saved.csv").read_text() == "a,class\n'=SUM(A1),x\n'@x,y\n"


def test_other_endings_are_refused(read, tmp_path):
    with pytest.raises(Refusal, match=r"\.arff, \.csv or \.tsv"):
        write_table(read("a,b\n1,2\n"), tmp_path / "table.xlsx")
