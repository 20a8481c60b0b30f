"""Find the table in a grid: its column names, and the rows that are data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.columns import read_cells
from workbench.data.notices import Fix, Notice, Severity, note
from workbench.data.options import ReadOptions
from workbench.data.reading.layout.descriptions import count_descriptions, declared_roles
from workbench.data.reading.layout.footers import find_footers
from workbench.data.reading.layout.header import TopRows, filled, is_figure
from workbench.data.reading.layout.names import joined, name_rows, told_apart
from workbench.data.reading.layout.resemblance import UsualRows
from workbench.data.reading.layout.side_notes import find_side_notes
from workbench.data.reading.text_grid import Row, TextGrid, empty_column
from workbench.data.schema import Role, Schema
from workbench.data.values.spelling import tidy
from workbench.errors import Refusal
from workbench.wording import count, quoted

_SAMPLE_CELLS = 20_000
_MOST_DESCRIPTIONS = 6
_MOST_PLACES = 5
_MOST_EXAMPLES = 4
_DESCRIPTION = "units or descriptions of the columns"
_COPY = "a repeat of the column names"


@dataclass(frozen=True)
class FoundTable:
    """A table's names and rows, still as text, with the choices that were made in finding them."""

    names: list[str]
    body: TextGrid
    used: ReadOptions
    notices: list[Notice]
    positions: list[int] = field(default_factory=list)
    """Where each column lay in the grid."""
    roles: dict[str, Role] = field(default_factory=dict)
    """The roles that the file itself declares."""


def read_columns(table: FoundTable, name: str, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    """Return the typed table and the choices made. It empties `table`, to free each text as soon as it is read."""
    dataset, used = read_cells(
        name, table.names, table.body.columns, asked=table.used, like=like, place=table.body.place
    )
    return replace(dataset, notices=(*table.notices, *dataset.notices)), used


def find_table(grid: TextGrid, options: ReadOptions, like: Schema | None) -> FoundTable:
    """Return the table in a grid, without the titles, descriptions, notes and totals round it."""
    grid = grid.keep(grid.filled() & (grid.lines > (options.skip or 0)))
    if not len(grid):
        raise Refusal(f"Nothing lies below {grid.unit} {options.skip}." if options.skip else "It is empty.")
    top = TopRows(grid.rows(0, _sample_size(grid)))
    start, has_header = _start(top, options, like)
    header_rows = name_rows(top, start, grid) if has_header else range(start, start)
    headings = top.rows[header_rows.start : header_rows.stop]
    notices = _start_notices(grid, top, header_rows, options)
    used = replace(options, header=has_header, skip=int(grid.lines[header_rows.start]) - 1)
    body = grid.keep(np.arange(len(grid)) >= header_rows.stop)
    if not len(body):
        raise Refusal("It has column names but no data rows.")

    if not has_header:
        body, _ = _patients(body, [], notices)
        usual_width = int(np.bincount(body.widths).argmax())
        ends_with_a_separator = not body.filled(usual_width - 1).any()
        least_width = usual_width - 1 if ends_with_a_separator else usual_width
        _check_widths(body, least_width, usual_width)
        return _unnamed_table(body.unmerged(), used, notices)

    header, body = _without_side_notes(joined(headings), body, notices)
    body, descriptions = _patients(body, headings, notices)
    header = _fitted(header, int(grid.widths[header_rows.start : header_rows.stop].max()), body, notices)
    return _named_table(header, body.unmerged(), used, notices, declared_roles(descriptions))


def _sample_size(grid: TextGrid) -> int:
    return int(np.clip(_SAMPLE_CELLS // len(grid.columns), 16, 80))


def _start(top: TopRows, options: ReadOptions, like: Schema | None) -> tuple[int, bool]:
    """Return the table's first row, and whether it holds the names."""
    header = top.header(like)
    if options.skip is not None:
        start = 0
        looks_named = header == 0 or not top.is_data(top.rows[0])
    elif header is None or options.header is False:
        start = top.first_data()
        looks_named = False
    else:
        start = header
        looks_named = True
    has_header = looks_named if options.header is None else options.header
    return start, has_header


def _start_notices(grid: TextGrid, top: TopRows, header_rows: range, options: ReadOptions) -> list[Notice]:
    notices: list[Notice] = []
    if header_rows.start:
        place = grid.place(header_rows.start)
        notices.append(
            Notice(
                f"The table starts on {place}; what lies above ({quoted(filled(top.rows[0]), 2)}) "
                "was left out. To start elsewhere, use --skip or Reading options.",
                f"Left out as titles above the table: {count(header_rows.start, 'row')}.",
                (Fix("Start at the top", reading=ReadOptions(skip=0)),),
            )
        )
    if len(header_rows) > 1:
        sources = (
            f"The column names were put together from {_places(grid, header_rows.start, header_rows[-1])}."
        )
        notices.append(note(sources))
    if not header_rows and options.header is None:
        finding = "The first row looks like data, so the columns are named V1, V2 and so on."
        notices.append(
            Notice(
                f"{finding} If it holds their names, use --header or Reading options.",
                finding,
                (Fix("The first row holds names", reading=ReadOptions(header=True)),),
            )
        )
    return notices


def _places(grid: TextGrid, first: int, last: int) -> str:
    if first == last:
        return grid.place(first)
    return f"{grid.unit}s {grid.lines[first]} to {grid.lines[last]}"


def _without_side_notes(header: Row, body: TextGrid, notices: list[Notice]) -> tuple[Row, TextGrid]:
    """Return the names and the rows with any notes beside them blanked, so that no column moves."""
    notes = find_side_notes(header, body)
    if not notes:
        return header, body
    texts = []
    for column in notes:
        texts += filled([header[column], *body.columns[column].drop_null().to_pylist()])
    finding = f"Left out as a note or a key beside the table: {count(len(notes), 'column')}"
    notices.append(Notice(f"{finding} ({quoted(texts, 3)}).", f"{finding}."))
    blank = empty_column(len(body))
    body = replace(
        body, columns=[blank if column in notes else cells for column, cells in enumerate(body.columns)]
    )
    return [None if column in notes else name for column, name in enumerate(header)], body.keep(body.filled())


def _patients(body: TextGrid, headings: list[Row], notices: list[Notice]) -> tuple[TextGrid, list[Row]]:
    """Return the rows that are data, and the rows that describe the columns. All that is left out is noted."""
    body = _without(body, dict.fromkeys(sorted(_copies_of(headings, body)), _COPY), notices)
    size = _sample_size(body)
    first_rows = body.rows(0, size)
    further_rows = body.rows(max(len(body) - size, len(first_rows)), len(body))
    usual = UsualRows(first_rows + further_rows)

    descriptions = []
    if headings:
        descriptions = first_rows[: count_descriptions(first_rows[: _MOST_DESCRIPTIONS + 1], usual)]
    describing = {*range(len(descriptions)), *_copies_of(descriptions, body)}
    body = _without(body, dict.fromkeys(sorted(describing), _DESCRIPTION), notices)

    # The first row is left alone, so that there is always one.
    last_rows = body.rows(max(len(body) - size, 1), len(body))
    footers = find_footers(body, last_rows, usual)
    return _without(body, footers, notices), descriptions


def _without(body: TextGrid, reasons: Mapping[int, str], notices: list[Notice]) -> TextGrid:
    """Return the body without the rows that have a reason to be left out. Rows of one reason share a notice."""
    if not reasons:
        return body
    if len(reasons) == len(body):
        raise Refusal("It has column names but no data rows.")
    for reason in dict.fromkeys(reasons.values()):
        rows = [row for row in reasons if reasons[row] == reason]
        notices.append(_left_out_notice(body, rows, reason))
    is_kept = np.ones(len(body), bool)
    is_kept[list(reasons)] = False
    return body.keep(is_kept)


def _left_out_notice(body: TextGrid, rows: list[int], reason: str) -> Notice:
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
    places = ", ".join(_places(body, run[0], run[-1]) for run in runs[:_MOST_PLACES])
    if len(runs) > _MOST_PLACES:
        places += " and others"
    cells_by_row = [filled(body.rows(row, row + 1)[0]) for row in rows[:_MOST_EXAMPLES]]
    first_cells = [cells[0] for cells in cells_by_row]
    examples = first_cells if len(rows) > 1 else cells_by_row[0][:_MOST_EXAMPLES]
    finding = f"Left out as {reason}: {count(len(rows), 'row')}, on {places}"
    return Notice(f"{finding} ({quoted(dict.fromkeys(examples))}).", f"{finding}.")


def _copies_of(headings: list[Row], grid: TextGrid) -> list[int]:
    """Return the rows that repeat one of these, as files pasted one below the other leave behind."""
    return [row for heading in headings for row in _rows_equal_to(heading, grid)]


def _rows_equal_to(header: Row, grid: TextGrid) -> list[int]:
    names = [(column, name) for column, name in enumerate(header) if name]
    if len(names) < 2 or all(is_figure(name) for _, name in names):
        return []
    same = np.ones(len(grid), bool)
    for column, name in names:
        same &= pc.equal(grid.columns[column], name).fill_null(False).to_numpy()
        if not same.any():
            break
    return np.flatnonzero(same).tolist()


def _fitted(header: Row, width: int, body: TextGrid, notices: list[Notice]) -> Row:
    """Return the names in line with the rows' values. `width` is the number of fields that they had in the file."""
    if _lacks_row_names(header, width, body):
        shift = "Each row has one value more than there are names; the first was taken as its name."
        notices.append(note(shift))
        _check_widths(body, len(header), len(header))
        return [None, *header[:-1]]
    named = max((column for column, name in enumerate(header) if name), default=0) + 1
    _check_widths(body, named, width)
    longer = body.widths > max(width, np.median(body.widths))
    if longer.any():
        finding = f"{body.place(int(longer.argmax())).capitalize()} has more separators than the other rows."
        notices.append(
            Notice(
                f"{finding} Check that its values lie in the right columns.", finding, severity=Severity.DOUBT
            )
        )
    return header


def _lacks_row_names(header: Row, width: int, body: TextGrid) -> bool:
    """Return whether the first column has no field in the header, as R writes its row names."""
    if len(header) != width + 1 or len(body) < 3 or not (body.widths == width + 1).all():
        return False
    is_unique = pc.count_distinct(body.columns[0]).as_py() == len(body)
    return is_unique and 2 * body.columns[-1].null_count < len(body)


def _check_widths(body: TextGrid, least: int, most: int) -> None:
    """Refuse a row whose values may have slipped into the wrong columns."""
    usual = np.bincount(body.widths).argmax()
    is_unusually_wide = body.widths > max(usual, least)
    overfull = body.filled(most) | (is_unusually_wide & body.filled(least))
    wrong = overfull | (body.widths < least)
    if wrong.any():
        row = int(wrong.argmax())
        if overfull[row]:
            cause = "A value that holds the separator must be in double quotes"
        else:
            cause = "A missing value still needs its separator"
        raise Refusal(
            f"{body.place(row).capitalize()} has {count(body.widths[row], 'value')}, but the table has "
            f"{count(least, 'column')}. {cause}. "
            "If the separator is wrong, use --separator or Reading options."
        )


def _named_table(
    header: Row, body: TextGrid, used: ReadOptions, notices: list[Notice], roles: dict[int, Role]
) -> FoundTable:
    """Return the table without the columns that have neither a name nor values."""
    kept = [
        column for column, cells in enumerate(body.columns) if header[column] or cells.null_count < len(cells)
    ]
    body = replace(body, columns=[body.columns[column] for column in kept])
    names = [tidy(header[column] or "") or f"(unnamed {number})" for number, column in enumerate(kept, 1)]
    names = told_apart(names, body, notices)
    roles_by_name = {name: roles[column] for name, column in zip(names, kept, strict=True) if column in roles}
    return FoundTable(names, body, used, notices, positions=kept, roles=roles_by_name)


def _unnamed_table(body: TextGrid, used: ReadOptions, notices: list[Notice]) -> FoundTable:
    """Return the table without its empty margins. Empty columns within it stay, as position names a column."""
    in_use = [column for column, cells in enumerate(body.columns) if cells.null_count < len(cells)]
    kept = list(range(in_use[0], in_use[-1] + 1))
    names = [f"V{number}" for number in range(1, len(kept) + 1)]
    return FoundTable(
        names, replace(body, columns=[body.columns[column] for column in kept]), used, notices, positions=kept
    )
