"""Workbooks: xlsx, xls and ods."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from workbench.data.formats import grid, limits
from workbench.data.formats.extent import check_extent
from workbench.data.formats.grid import PADDING, Grid
from workbench.errors import Refusal
from workbench.wording import number_text, suggestion

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def is_workbook(path: Path) -> bool:
    """By content, since many a `.xls` export is text."""
    with path.open("rb") as stream:
        return stream.read(4) in _SIGNATURES


def read_sheet(path: Path, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells and name of the sheet `wanted`, or of the first with a table, and all the sheets' names."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            limits.check(unpacked, limits.UNPACKED_WORKBOOK_BYTES, "bytes when unpacked")
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheet = _first_table(path, book) if wanted is None else _named(path, book, wanted)
            return _cells(sheet), sheet.name, tuple(book.sheet_names)
    except PasswordError as error:
        raise Refusal("It is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise Refusal(f"It is damaged, too large or not a workbook ({error}).") from error


def _load(path: Path, book: CalamineWorkbook, name: str) -> CalamineSheet:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_extent(archive, name)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _named(path: Path, book: CalamineWorkbook, wanted: str) -> CalamineSheet:
    for name in book.sheet_names:
        if name.casefold() == wanted.casefold():
            return _load(path, book, name)
    raise Refusal(f"It has no sheet '{wanted}'. {suggestion(wanted, book.sheet_names)}")


def _first_table(path: Path, book: CalamineWorkbook) -> CalamineSheet:
    """Notes, code lists and summaries are small beside the data."""
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    sheets = [_load(path, book, name) for name in shown or book.sheet_names]
    if not sheets:
        raise Refusal("It has no sheets.")
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 4 * size >= max(sizes))


def _cells(sheet: CalamineSheet) -> Grid:
    limits.check(sheet.height * sheet.width, limits.SHEET_CELLS, f"cells in the sheet '{sheet.name}'")
    rows = [list(map(_text, row)) for row in sheet.iter_rows()] if sheet.end else []
    last = sheet.end[0] + 1 if sheet.end else 0
    return replace(grid.from_rows(rows, range(last - len(rows) + 1, last + 1)), unit="row")


def _text(cell: object) -> str | None:
    if isinstance(cell, float):
        text = number_text(cell)
        return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text  # 1.2340 can be read only one way
    if isinstance(cell, bool):
        return str(cell).upper()  # as the sheet shows it and saves it in CSV
    return str(cell).strip(PADDING) or None
