"""Find the table in a grid: its column names, and the rows that are data."""

from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.columns import read_cells
from workbench.data.notices import Fix, Notice
from workbench.data.options import ReadOptions
from workbench.data.reading.layout.descriptions import count_descriptions, declared_roles
from workbench.data.reading.layout.footers import find_footers
from workbench.data.reading.layout.header import Top, filled, is_figure
from workbench.data.reading.layout.names import joined, name_rows, told_apart
from workbench.data.reading.layout.resemblance import UsualRows
from workbench.data.reading.layout.side_notes import find_side_notes
from workbench.data.reading.text_grid import Row, TextGrid
from workbench.data.schema import Role, Schema
from workbench.data.values.spelling import tidy
from workbench.errors import Refusal
from workbench.wording import count, quoted

_SAMPLE_CELLS = 20_000
_MOST_DESCRIPTIONS = 6
_DESCRIPTION = "units or descriptions of the columns"
_COPY = "a repeat of the column names"


@dataclass(frozen=True)
class FoundTable:
    names: list[str]
    body: TextGrid
    used: ReadOptions
    notices: list[str]
    positions: list[int] = field(default_factory=list)
    """Where each column lay in the grid."""
    roles: dict[str, Role] = field(default_factory=dict)
    """The roles that the file itself declares."""


def read_columns(table: FoundTable, name: str, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    """Return the typed table and the choices made. It empties `table`, to free each text as soon as it is read."""
    dataset, used = read_cells(name, table.names, table.body.columns, table.used, like, table.body.place)
    return replace(dataset, notices=(*table.notices, *dataset.notices)), used


def find_table(grid: TextGrid, options: ReadOptions, like: Schema | None) -> FoundTable:
    grid = grid.keep(grid.filled() & (grid.lines > (options.skip or 0)))
    if not len(grid):
        raise Refusal(
            "It is empty." if not options.skip else f"Nothing lies below {grid.unit} {options.skip}."
        )
    top = Top(grid.rows(0, _sample_size(grid)))
    start, has_header = _start(top, options, like)
    naming = name_rows(top, start, grid) if has_header else range(start, start)
    heading_rows = top.rows[naming.start : naming.stop]
    notices = _start_notices(grid, top, naming, options)
    used = replace(options, header=has_header, skip=int(grid.lines[naming.start]) - 1)
    body = grid.keep(np.arange(len(grid)) >= naming.stop)
    if not len(body):
        raise Refusal("It has column names but no data rows.")

    if not has_header:
        body, _ = _patients(body, [], notices)
        usual = int(np.bincount(body.widths).argmax())
        _check_widths(body, usual - (not body.filled(usual - 1).any()), usual)
        return _unnamed_table(body.unmerged(), used, notices)

    header, body = _without_side_notes(joined(heading_rows), body, notices)
    body, descriptions = _patients(body, heading_rows, notices)
    header = _fitted(header, int(grid.widths[naming.start : naming.stop].max()), body, notices)
    return _named_table(header, body.unmerged(), used, notices, declared_roles(descriptions))


def _sample_size(grid: TextGrid) -> int:
    return int(np.clip(_SAMPLE_CELLS // len(grid.columns), 16, 80))


def _start(top: Top, options: ReadOptions, like: Schema | None) -> tuple[int, bool]:
    """The table's first row, and whether it holds the names."""
    header = top.header(like)
    if options.skip is not None:
        start, looks_named = 0, header == 0 or not top.is_data(top.rows[0])
    elif header is None or options.header is False:
        start, looks_named = top.first_data(), False
    else:
        start, looks_named = header, True
    return start, looks_named if options.header is None else options.header


def _start_notices(grid: TextGrid, top: Top, naming: range, options: ReadOptions) -> list[str]:
    notices: list[str] = []
    if naming.start:
        place = grid.place(naming.start)
        notices.append(
            Notice(
                f"The table starts on {place}; what lies above ({quoted(filled(top.rows[0]), 2)}) "
                "was left out. To start elsewhere, use --skip or Reading options.",
                f"Left out as titles above the table: {count(naming.start, 'row')}.",
                (Fix("Start at the top", reading=ReadOptions(skip=0)),),
            )
        )
    if len(naming) > 1:
        sources = f"The column names were put together from {_places(grid, naming.start, naming[-1])}."
        notices.append(Notice(sources, sources))
    if not naming and options.header is None:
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


def _without_side_notes(header: Row, body: TextGrid, notices: list[str]) -> tuple[Row, TextGrid]:
    """The names and the rows with any notes beside them blanked, which keeps the columns where they are."""
    notes = find_side_notes(header, body)
    if not notes:
        return header, body
    cells = [cell for at in notes for cell in filled([header[at], *body.columns[at].drop_null().to_pylist()])]
    finding = f"Left out as a note or a key beside the table: {count(len(notes), 'column')}"
    notices.append(Notice(f"{finding} ({quoted(cells, 3)}).", f"{finding}."))
    blank = pa.chunked_array([pa.nulls(len(body), pa.string())])
    body = replace(body, columns=[blank if at in notes else cells for at, cells in enumerate(body.columns)])
    return [None if at in notes else name for at, name in enumerate(header)], body.keep(body.filled())


def _patients(body: TextGrid, heading_rows: list[Row], notices: list[str]) -> tuple[TextGrid, list[Row]]:
    """The rows that are data, and the rows that describe the columns. All that is left out is noted."""
    copies = [at for row in heading_rows for at in _copies_of(row, body)]
    body = _without(body, dict.fromkeys(sorted(copies), _COPY), notices)
    size = _sample_size(body)
    first_rows = body.rows(0, size)
    last_rows = body.rows(len(body) - size, len(body))
    usual = UsualRows(first_rows + last_rows[max(len(first_rows) + len(last_rows) - len(body), 0) :])

    descriptions = first_rows[: count_descriptions(first_rows[: _MOST_DESCRIPTIONS + 1], usual)]
    if not heading_rows:
        descriptions = []
    described = {*range(len(descriptions)), *(at for row in descriptions for at in _copies_of(row, body))}
    body = _without(body, dict.fromkeys(sorted(described), _DESCRIPTION), notices)

    # The first row is left alone, so that there is always one.
    last_rows = body.rows(max(len(body) - size, 1), len(body))
    return _without(body, dict(find_footers(body, last_rows, usual)), notices), descriptions


def _without(body: TextGrid, reasons: dict[int, str], notices: list[str]) -> TextGrid:
    """`body` without the rows that have a reason to be left out. Rows of one reason share a notice."""
    if not reasons:
        return body
    if len(reasons) == len(body):
        raise Refusal("It has column names but no data rows.")
    for reason in dict.fromkeys(reasons.values()):
        rows = [at for at in reasons if reasons[at] == reason]
        # Within a run of rows, the row and its place in the list grow alike.
        runs = [[at for _, at in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
        places = ", ".join(_places(body, run[0], run[-1]) for run in runs[:5])
        if len(runs) > 5:
            places += " and others"
        examples = filled(body.rows(rows[0], rows[0] + 1)[0])
        if len(rows) > 1:
            examples = [filled(body.rows(at, at + 1)[0])[0] for at in rows[:4]]
        finding = f"Left out as {reason}: {count(len(rows), 'row')}, on {places}"
        notices.append(Notice(f"{finding} ({quoted(dict.fromkeys(examples[:4]))}).", f"{finding}."))
    is_kept = np.ones(len(body), bool)
    is_kept[list(reasons)] = False
    return body.keep(is_kept)


def _copies_of(header: Row, grid: TextGrid) -> list[int]:
    """The header rows that files pasted one below the other leave behind."""
    names = [(at, name) for at, name in enumerate(header) if name]
    if len(names) < 2 or all(is_figure(name) for _, name in names):
        return []
    same = np.ones(len(grid), bool)
    for at, name in names:
        same &= pc.equal(grid.columns[at], name).fill_null(False).to_numpy()
        if not same.any():
            break
    return np.flatnonzero(same).tolist()


def _fitted(header: Row, width: int, body: TextGrid, notices: list[str]) -> Row:
    """The names in line with the rows' values. `width` is the number of fields that they had in the file."""
    if _lacks_row_names(header, width, body):
        shift = "Each row has one value more than there are names; the first was taken as its name."
        notices.append(Notice(shift, shift))
        _check_widths(body, len(header), len(header))
        return [None, *header[:-1]]
    named = max((at for at, name in enumerate(header) if name), default=0) + 1
    _check_widths(body, named, width)
    longer = body.widths > max(width, np.median(body.widths))
    if longer.any():
        finding = f"{body.place(int(longer.argmax())).capitalize()} has more separators than the other rows."
        notices.append(Notice(f"{finding} Check that its values lie in the right columns.", finding))
    return header


def _lacks_row_names(header: Row, width: int, body: TextGrid) -> bool:
    """R writes no header field over its row names."""
    if len(header) != width + 1 or len(body) < 3 or not (body.widths == width + 1).all():
        return False
    is_unique = pc.count_distinct(body.columns[0]).as_py() == len(body)
    return is_unique and 2 * body.columns[-1].null_count < len(body)


def _check_widths(body: TextGrid, least: int, most: int) -> None:
    """Refuse a row whose values may have slipped into the wrong columns."""
    usual = np.bincount(body.widths).argmax()
    overfull = body.filled(most) | ((body.widths > max(usual, least)) & body.filled(least))
    wrong = overfull | (body.widths < least)
    if wrong.any():
        row = int(wrong.argmax())
        cause = (
            "A value that holds the separator must be in double quotes"
            if overfull[row]
            else "A missing value still needs its separator"
        )
        raise Refusal(
            f"{body.place(row).capitalize()} has {count(body.widths[row], 'value')}, but the table has "
            f"{count(least, 'column')}. {cause}. "
            "If the separator is wrong, use --separator or Reading options."
        )


def _named_table(
    header: Row, body: TextGrid, used: ReadOptions, notices: list[str], roles: dict[int, Role]
) -> FoundTable:
    """The table without the columns that have neither a name nor values."""
    kept = [at for at, cells in enumerate(body.columns) if header[at] or cells.null_count < len(cells)]
    body = replace(body, columns=[body.columns[at] for at in kept])
    names = [tidy(header[at] or "") or f"(unnamed {number})" for number, at in enumerate(kept, 1)]
    names = told_apart(names, body, notices)
    roles_by_name = {name: roles[at] for name, at in zip(names, kept, strict=True) if at in roles}
    return FoundTable(names, body, used, notices, kept, roles_by_name)


def _unnamed_table(body: TextGrid, used: ReadOptions, notices: list[str]) -> FoundTable:
    """The table without its empty margins. Empty columns within it stay, as only its position names a column."""
    in_use = [at for at, cells in enumerate(body.columns) if cells.null_count < len(cells)]
    kept = list(range(in_use[0], in_use[-1] + 1))
    names = [f"V{number}" for number in range(1, len(kept) + 1)]
    return FoundTable(names, replace(body, columns=[body.columns[at] for at in kept]), used, notices, kept)
