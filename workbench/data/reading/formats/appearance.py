"""What a sheet shows beyond the values that it stores: percentages, hidden rows and columns, merged cells.

The library that reads the values knows no cell formats. Rows and columns count from 0 here, as it counts them.
"""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from workbench.data.reading.formats.extent import column_number, sheet_blocks

Area = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its top left cell, and of its bottom right."""

_BUILT_IN_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')
_HIDDEN = re.compile(rb""" hidden=["'](?:1|true)["']""")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})""")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_ADDRESS = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,9})""")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_ODS_MARKS = re.compile(rb'"percentage"|table:visibility|-spanned')


@dataclass
class Appearance:
    percent_rows: defaultdict[int, list[range]] = field(default_factory=lambda: defaultdict(list))
    """For each column, the rows whose numbers are shown as percentages."""
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)


def of_xlsx(archive: ZipFile, sheet: str) -> Appearance:
    """Return a sheet's appearance. Its XML is only searched, as parsing it would double the time to read it."""
    appearance = Appearance()
    styles = "|".join(map(str, _percent_styles(archive))).encode()
    percent_style = re.compile(rb""" s=["'](?:%s)["']""" % styles)
    for block in sheet_blocks(archive, sheet):
        for mark in percent_style.finditer(block) if styles else ():
            if address := _ADDRESS.search(_tag_around(mark)):
                row = int(address[2]) - 1
                appearance.percent_rows[column_number(address[1]) - 1].append(range(row, row + 1))
        for mark in _HIDDEN.finditer(block):
            attributes = dict(_ATTRIBUTE.findall(_tag_around(mark)))
            if b"min" in attributes:
                appearance.hidden_columns.append(range(int(attributes[b"min"]) - 1, int(attributes[b"max"])))
            elif attributes.get(b"r", b"").isdigit():
                appearance.hidden_rows.append(range(int(attributes[b"r"]) - 1, int(attributes[b"r"])))
        for left, top, right, bottom in _MERGED.findall(block):
            top_left = int(top) - 1, column_number(left) - 1
            bottom_right = int(bottom) - 1, column_number(right) - 1
            appearance.merged.append((top_left, bottom_right))
    return appearance


def of_xls(stream: BinaryIO, sheet: str) -> Appearance:
    import xlrd  # most tables are read without it

    stream.seek(0)
    book = xlrd.open_workbook(
        file_contents=stream.read(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    cells = book.sheet_by_name(sheet)
    formats = {key for key, shown in book.format_map.items() if _shows_percent(shown.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in formats}
    appearance = Appearance()
    for row in range(cells.nrows if styles else 0):
        for column in range(cells.row_len(row)):
            if cells.cell_xf_index(row, column) in styles:
                appearance.percent_rows[column].append(range(row, row + 1))
    appearance.hidden_rows = [
        range(index, index + 1) for index, row in cells.rowinfo_map.items() if row.hidden
    ]
    appearance.hidden_columns = [
        range(index, index + 1) for index, column in cells.colinfo_map.items() if column.hidden
    ]
    appearance.merged = [
        ((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in cells.merged_cells
    ]
    return appearance


def of_ods(archive: ZipFile, sheet: str, width: int) -> Appearance:
    """Return the appearance of the first `width` columns of a sheet."""
    appearance = Appearance()
    content = archive.read("content.xml")
    if not _ODS_MARKS.search(content):
        return appearance
    rows = range(0)
    columns = range(0)
    for _, element in iterparse(io.BytesIO(content)):
        is_hidden = element.get(f"{_ODS_TABLE}visibility", "visible") != "visible"
        if element.tag == f"{_ODS_TABLE}table-column":
            columns = range(columns.stop, columns.stop + _ods_number(element, "columns-repeated"))
            if is_hidden:
                appearance.hidden_columns.append(columns)
        elif element.tag == f"{_ODS_TABLE}table-row":
            rows = range(rows.stop, rows.stop + _ods_number(element, "rows-repeated"))
            if is_hidden:
                appearance.hidden_rows.append(rows)
            _add_ods_cells(appearance, element, rows, width)
            element.clear()
        elif element.tag == f"{_ODS_TABLE}table":
            if element.get(f"{_ODS_TABLE}name") == sheet:
                break
            appearance = Appearance()
            rows = range(0)
            columns = range(0)
    return appearance


def _add_ods_cells(appearance: Appearance, row: Element, rows: range, width: int) -> None:
    start = 0
    for cell in row:
        stop = start + _ods_number(cell, "columns-repeated")
        if cell.get(_ODS_TYPE) == "percentage":
            for column in range(start, min(stop, width)):
                appearance.percent_rows[column].append(rows)
        top_left = rows.start, start
        bottom_right = (
            rows.start + _ods_number(cell, "rows-spanned") - 1,
            start + _ods_number(cell, "columns-spanned") - 1,
        )
        if bottom_right != top_left:
            appearance.merged.append((top_left, bottom_right))
        start = stop


def _ods_number(element: Element, name: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{name}", 1))


def _percent_styles(archive: ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = fromstring(archive.read("xl/styles.xml"))
    formats = dict(_BUILT_IN_PERCENT_FORMATS)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        formats[custom.get("numFmtId", "")] = custom.get("formatCode", "")
    return [
        number
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if _shows_percent(formats.get(style.get("numFmtId", ""), ""))
    ]


def _shows_percent(number_format: str) -> bool:
    """Return whether a format multiplies by 100. A percent sign in quotes, as in `0"%"`, is only printed."""
    return "%" in _LITERALS.sub("", number_format)


def _tag_around(mark: re.Match[bytes]) -> bytes:
    block = mark.string
    return block[block.rfind(b"<", 0, mark.start()) : block.find(b">", mark.end())]
