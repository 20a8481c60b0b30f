"""What a sheet shows: merged cells, percentages, and hidden rows and columns."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlwt

from workbench.api import Registry
from workbench.cli.main import main
from workbench.data.options import ReadOptions
from workbench.data.reading import read_table
from workbench.store.model_file import load_model

# The table begins at B2. Its fractions are shown as percentages, but for the last, which was typed as 55.
NAMES = ["age", "fraction", "spare", "outcome"]
ROWS = [
    [41, 0.29, 1, "ill"],
    [52, 0.575, 2, None],
    [63, 0.07, 4, None],
    [74, 1, 3, "well"],
    [85, 55, 9, None],
]


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def as_xlsx():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [[], *([None, *row] for row in [NAMES, *ROWS])]:
        sheet.append(row)
    for cell, shown in {"C3": "0%", "C4": "0.0%", "C5": "0.00%", "C6": "0%", "C7": '0"%"'}.items():
        sheet[cell].number_format = shown
    sheet.merge_cells("E3:E5")
    sheet.merge_cells("E6:E7")
    sheet.row_dimensions[4].hidden = True
    sheet.row_dimensions[40].hidden = True
    sheet.column_dimensions["D"].hidden = True
    return saved(book)


def as_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for at, name in enumerate(NAMES, 1):
        sheet.write(1, at, name)
    for at, (age, fraction, spare, _) in enumerate(ROWS, 2):
        sheet.write(at, 1, age)
        sheet.write(at, 2, fraction, xlwt.easyxf(num_format_str="0.0%" if fraction <= 1 else "0\\%"))
        sheet.write(at, 3, spare)
    sheet.write_merge(2, 4, 4, 4, "ill")
    sheet.write_merge(5, 6, 4, 4, "well")
    sheet.row(3).hidden = True
    sheet.col(3).hidden = True
    return saved(book)


def as_ods():
    def cell(value, kind="float"):
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            span = {"ill": 3, "well": 2}.get(value, 1)
            kinds = f'office:value-type="string" table:number-rows-spanned="{span}"'
            return f"<table:table-cell {kinds}><text:p>{value}</text:p></table:table-cell>"
        return f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'

    rows = ["<table:table-row><table:table-cell/></table:table-row>"]
    for age, fraction, spare, outcome in [NAMES, *ROWS]:
        cells = [
            cell(age),
            cell(fraction, "float" if fraction == 55 else "percentage"),
            cell(spare),
            cell(outcome),
        ]
        visibility = ' table:visibility="filter"' if age == 52 else ""
        rows.append(f"<table:table-row{visibility}><table:table-cell/>{''.join(cells)}</table:table-row>")
    columns = '<table:table-column table:number-columns-repeated="3"/><table:table-column table:visibility="collapse"/>'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="data">'
            f"{columns}{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


@pytest.fixture(params=[as_xlsx, as_xls, as_ods])
def dataset(request, read):
    return read(request.param())


def test_percentages_are_on_the_scale_shown(dataset, read):
    as_csv = read("fraction,outcome\n29%,ill\n57.5%,ill\n7%,ill\n100%,well\n55,well\n")
    assert dataset.frame["fraction"].tolist() == as_csv.frame["fraction"].tolist() == [29, 57.5, 7, 100, 55]
    assert any("'fraction'" in notice and "40% is 40" in notice for notice in dataset.notices)


def test_a_cell_merged_down_holds_for_all_its_patients(dataset):
    assert dataset.frame["outcome"].tolist() == ["ill", "ill", "ill", "well", "well"]


def test_hidden_rows_and_columns_are_read_and_can_be_left_out(dataset):
    (notice,) = [notice for notice in dataset.notices if "hidden" in notice]
    assert "1 row (from row 4) and 1 column ('spare')" in notice.shareable
    visible = read_table(dataset.origin.path, notice.fixes[0].reading)
    assert visible.schema.names == ["age", "fraction", "outcome"]
    assert visible.frame["age"].tolist() == [41, 63, 74, 85]


def test_percentages_can_be_read_as_fractions(dataset, capsys):
    stored = read_table(dataset.origin.path, ReadOptions(percent="fraction"))
    assert stored.frame["fraction"].tolist() == [row[1] for row in ROWS]
    assert main(["describe", dataset.origin.path, "--percent=fraction", "--hidden=skip", "--json"]) == 0
    assert "40% is 0.4" in capsys.readouterr().out


def test_merges_in_the_header_and_across_a_patient(read):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Audit of the ward"])
    sheet.append(["age", "cough", "fever", "outcome"])
    sheet.append([])
    for at in range(10):
        sheet.append([40 + at, "yes", "no", ["ill", "well"][at % 2]])
    for area in ("A1:D1", "A2:A3", "B2:B3", "C2:C3", "D2:D3", "B4:C4"):
        sheet.merge_cells(area)
    dataset = read(saved(book))
    assert dataset.schema.names == ["age", "cough", "fever", "outcome"]
    assert dataset.frame["fever"].tolist() == ["yes", *["no"] * 9]


def test_a_model_that_learned_fractions_still_gets_them():
    """Version 0.1 saved this logistic model of the workbook, and gave these risks."""
    stem = Path(__file__).with_name("percent-version-1")
    predictor, _ = load_model(stem.with_suffix(".wbmodel"), Registry.discover())
    prediction = predictor.predict_file(stem.with_suffix(".xlsx")).scores.prediction
    assert prediction.probabilities[:2, 0] == pytest.approx([0.071286, 0.654674], abs=1e-5)
