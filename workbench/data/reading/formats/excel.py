"""Workbooks: xlsx, xlsb, xls and ods."""

import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from workbench.data.notices import Fix, Notice, note
from workbench.data.options import ReadOptions
from workbench.data.reading import limits, text_grid
from workbench.data.reading.formats import appearance
from workbench.data.reading.formats.appearance import Appearance, Area
from workbench.data.reading.formats.extent import check_extent
from workbench.data.reading.layout.table import FoundTable
from workbench.data.reading.signatures import Format, recognise
from workbench.data.reading.text_grid import LIKE_THOUSANDS, PADDING, Merge, TextGrid
from workbench.errors import Refusal
from workbench.wording import count, number_text, quoted, suggestion

_LIKE_THOUSANDS = re.compile(LIKE_THOUSANDS)
_MOST_FIXES = 3


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    """The names of all the workbook's sheets."""
    grid: TextGrid
    first_column: int
    """The sheet's column, from 0, at which the grid begins."""
    appearance: Appearance | None
    """None if the formats of the cells could not be read."""


def read_sheet(stream: BinaryIO, options: ReadOptions) -> Sheet:
    """Return the sheet that `options` names, or else the first with a table."""
    wanted = options.sheet
    try:
        archive = zipfile.ZipFile(stream) if recognise(stream) is Format.ZIP else None
        if archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check(unpacked, limits.UNPACKED_BYTES, "bytes when unpacked")
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            cells = _first_table(archive, book) if wanted is None else _named(archive, book, wanted)
            limits.check(cells.height * cells.width, limits.SHEET_CELLS, f"cells in the sheet '{cells.name}'")
            shown = _appearance(stream, archive, cells)
            first_column = cells.start[1] if cells.start else 0
            percent_rows = shown.percent_rows if shown and options.percent != "fraction" else {}
            merges = tuple(
                Merge(top + 1, bottom + 1, left - first_column, right - first_column)
                for (top, left), (bottom, right) in _merged_areas(archive, cells, shown)
            )
            grid = replace(_as_text(cells, percent_rows), merges=merges)
            return Sheet(cells.name, tuple(book.sheet_names), grid, first_column, shown)
    except PasswordError as error:
        raise Refusal("It is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise Refusal(f"It is damaged, too large or not a workbook ({error}).") from error


def _merged_areas(
    archive: zipfile.ZipFile | None, cells: CalamineSheet, shown: Appearance | None
) -> list[Area]:
    if shown:
        return shown.merged
    return cells.merged_cell_ranges if _is_xlsb(archive) else []


def choice_notice(sheet: Sheet) -> Notice:
    """Return the notice that one of several sheets was chosen, which offers the others."""
    others = [name for name in sheet.all_names if name != sheet.name]
    return Notice(
        f"The sheet '{sheet.name}' was read. For another, use --sheet or Reading options.",
        f"One of the workbook's {len(sheet.all_names)} sheets was read.",
        tuple(Fix(f"Read '{name}'", reading=ReadOptions(sheet=name)) for name in others[:_MOST_FIXES]),
    )


def as_shown(sheet: Sheet, table: FoundTable) -> FoundTable:
    """Return the table with notices of its percentages and hidden cells, and without the latter if so asked."""
    shown = sheet.appearance
    if shown is None:
        unread = (
            "The formats of this workbook's cells could not be read, so a cell that shows 40% is 0.4, and any "
            "hidden rows and columns were read too. Saved as .xlsx, it is read as it is shown."
        )
        return replace(table, notices=[*table.notices, note(unread)])

    columns = {
        name: sheet.first_column + column for name, column in zip(table.names, table.positions, strict=True)
    }
    percentages = [
        name for name, column in columns.items() if _among(table, shown.percent_rows.get(column, [])).any()
    ]
    if percentages:
        table = replace(table, notices=[*table.notices, _percent_notice(percentages, table.used)])
    is_hidden = _among(table, shown.hidden_rows)
    hidden_names = [
        name for name, column in columns.items() if any(column in run for run in shown.hidden_columns)
    ]
    if not hidden_names and not is_hidden.any():
        return table
    table = replace(table, notices=[*table.notices, _hidden_notice(table, is_hidden, hidden_names)])
    return _visible_part(table, is_hidden, hidden_names) if table.used.hidden == "skip" else table


def _percent_notice(names: list[str], options: ReadOptions) -> Notice:
    if options.percent == "fraction":
        scale = f"Percentages in {quoted(names)} were read as fractions: 40% is 0.4."
        return Notice(scale, scale, (Fix("Read 40% as 40", reading=ReadOptions(percent="shown")),))
    scale = f"Percentages in {quoted(names)} were read as the sheet shows them: 40% is 40."
    return Notice(scale, scale, (Fix("Read 40% as 0.4", reading=ReadOptions(percent="fraction")),))


def _hidden_notice(table: FoundTable, is_hidden: np.ndarray, names: list[str]) -> Notice:
    parts = []
    if is_hidden.any():
        first_place = table.body.place(int(is_hidden.argmax()))
        parts.append(f"{count(int(is_hidden.sum()), 'row')} (from {first_place})")
    if names:
        parts.append(f"{count(len(names), 'column')} ({quoted(names)})")
    if table.used.hidden == "skip":
        finding = f"Left out as hidden or filtered out in the sheet: {' and '.join(parts)}."
        return note(finding)
    finding = f"Read, though hidden or filtered out in the sheet: {' and '.join(parts)}."
    return Notice(finding, finding, (Fix("Leave out what is hidden", reading=ReadOptions(hidden="skip")),))


def _visible_part(table: FoundTable, is_hidden: np.ndarray, hidden_names: list[str]) -> FoundTable:
    kept = [column for column, name in enumerate(table.names) if name not in hidden_names]
    if not kept or is_hidden.all():
        raise Refusal("The whole table is hidden.")
    return replace(
        table,
        names=[table.names[column] for column in kept],
        body=replace(table.body, columns=[table.body.columns[column] for column in kept]).keep(~is_hidden),
        positions=[table.positions[column] for column in kept],
        roles={name: role for name, role in table.roles.items() if name not in hidden_names},
    )


def _among(table: FoundTable, runs: list[range]) -> np.ndarray:
    """Return which of the table's rows lie in these runs of the sheet's rows."""
    if not runs:
        return np.zeros(len(table.body), bool)
    in_sheet = np.zeros(table.body.lines[-1], bool)
    for run in runs:
        in_sheet[run.start : run.stop] = True
    return in_sheet[table.body.lines - 1]


def _is_xlsb(archive: zipfile.ZipFile | None) -> bool:
    return archive is not None and "xl/workbook.bin" in archive.namelist()


def _load(archive: zipfile.ZipFile | None, book: CalamineWorkbook, name: str) -> CalamineSheet:
    if archive:
        check_extent(archive, name)
    # For merged cells the library reads the sheet twice. In other formats they come with the appearance.
    return book.get_sheet_by_name(name, load_merged_cells=_is_xlsb(archive))


def _named(archive: zipfile.ZipFile | None, book: CalamineWorkbook, wanted: str) -> CalamineSheet:
    for name in book.sheet_names:
        if name.casefold() == wanted.casefold():
            return _load(archive, book, name)
    raise Refusal(f"It has no sheet '{wanted}'. {suggestion(wanted, book.sheet_names)}")


def _first_table(archive: zipfile.ZipFile | None, book: CalamineWorkbook) -> CalamineSheet:
    """Return the first visible sheet that is not small beside the largest, as notes and code lists are."""
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    sheets = [_load(archive, book, name) for name in shown or book.sheet_names]
    if not sheets:
        raise Refusal("It has no sheets.")
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 4 * size >= max(sizes))


def _appearance(stream: BinaryIO, archive: zipfile.ZipFile | None, cells: CalamineSheet) -> Appearance | None:
    """Return how a sheet is shown, or `None` if its formats cannot be read."""
    if _is_xlsb(archive):
        return None
    try:
        if archive is None:
            return appearance.of_xls(stream, cells.name)
        if "content.xml" in archive.namelist():
            return appearance.of_ods(archive, cells.name, cells.end[1] + 1 if cells.end else 0)
        return appearance.of_xlsx(archive, cells.name)
    except MemoryError:
        raise
    except Exception:  # xlrd raises any kind on a file that bends the format, whose values are still good
        return None


def _as_text(cells: CalamineSheet, percent_rows: dict[int, list[range]]) -> TextGrid:
    if not cells.start:
        return replace(text_grid.from_rows([], []), unit="row")
    top, left = cells.start
    limits.check_shape(cells.height, cells.width)
    columns = []
    for column, values in enumerate(zip(*cells.to_python(empty_as_none=True), strict=True), left):
        texts = list(map(_text, values))
        for run in percent_rows.get(column, []):
            for row in range(max(run.start - top, 0), min(run.stop - top, len(values))):
                if isinstance(values[row], float | int) and not isinstance(values[row], bool):
                    texts[row] = _percent_text(values[row])
        columns.append(pa.chunked_array([texts], pa.string()))
    return replace(text_grid.from_columns(columns, top + 1), unit="row")


def _percent_text(fraction: float) -> str:
    percent = float(f"{100 * fraction:.15g}")  # rounded, since 0.29 × 100 is 28.999999999999996
    return f"{_text(percent)}%"


def _text(cell: object) -> str | None:
    if isinstance(cell, float):
        text = number_text(cell)
        return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(cell, bool):
        return str(cell).upper()  # as the sheet shows it and saves it in CSV
    return None if cell is None else str(cell).strip(PADDING) or None
