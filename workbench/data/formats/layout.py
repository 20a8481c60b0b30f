"""Find the table in a grid: its column names, and the rows that are data."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from workbench.data.formats.grid import Grid, Row
from workbench.data.formats.header import Top, filled, is_figure
from workbench.data.formats.spelling import GAPS, tidy
from workbench.data.options import ReadOptions
from workbench.data.schema import Schema
from workbench.errors import Refusal
from workbench.wording import count, quoted

_TOP_CELLS = 20_000
_BOTTOM_ROWS = 10
_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average|median|sd|mittelwert|moyenne)"
    r"\W*(\(.*\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Table:
    names: list[str]
    body: Grid
    used: ReadOptions
    notices: list[str]


def find_table(grid: Grid, options: ReadOptions, like: Schema | None) -> Table:
    grid = grid.keep(grid.filled() & (grid.lines > (options.skip or 0)))
    if not len(grid):
        raise Refusal(
            "It is empty." if not options.skip else f"Nothing lies below {grid.unit} {options.skip}."
        )
    top = Top(grid.rows(0, np.clip(_TOP_CELLS // len(grid.columns), 16, 80)))
    start, has_header = _start(top, options, like)
    header = top.rows[start] if has_header else None

    is_data = np.arange(len(grid)) >= start + has_header
    notices = []
    if start:
        notices.append(
            f"The table starts on {grid.place(start)}; what lies above ({quoted(filled(top.rows[0]), 2)}) "
            "was left out. To start elsewhere, use --skip or Reading options."
        )
    if header is None and options.header is None:
        notices.append(
            "The first row looks like data, so the columns are named V1, V2 and so on. "
            "If it holds their names, use --header or Reading options."
        )
    for row, what in _asides(grid, top, start, header).items():
        is_data[row] = False
        notices.append(f"{grid.place(row).capitalize()} was left out: it {what}.")
    body = grid.keep(is_data)
    if not len(body):
        raise Refusal("It has column names but no data rows.")

    if header is not None and _lacks_row_names(header, int(grid.widths[start]), body):
        header = [None, *header[:-1]]
        notices.append("Each row has one value more than there are names; the first was taken as its name.")
        _check_widths(body, len(header), len(header))
    elif header is not None:
        named = max(at for at, name in enumerate(header) if name) + 1
        _check_widths(body, named, int(grid.widths[start]))
        longer = body.widths > max(grid.widths[start], np.median(body.widths))
        if longer.any():
            notices.append(
                f"{body.place(int(longer.argmax())).capitalize()} has more separators than the other rows. "
                "Check that its values lie in the right columns."
            )
    else:
        usual = int(np.bincount(body.widths).argmax())
        _check_widths(body, usual - (not body.filled(usual - 1).any()), usual)
    names, body = _named_columns(header, body)
    return Table(names, body, replace(options, header=has_header, skip=int(grid.lines[start]) - 1), notices)


def check_names(names: list[str]) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise Refusal(f"More than one column is named {quoted(repeated)}. Give each a name of its own.")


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


def _asides(grid: Grid, top: Top, start: int, header: Row | None) -> dict[int, str]:
    """Rows within the table that are no data, each with the reason."""
    asides = {}
    first = start + (header is not None)
    if header is not None:
        if first + 1 < len(top.rows) and top.is_units(top.rows[first]):
            asides[first] = f"looks like units ({quoted(filled(top.rows[first]), 3)})"
        asides |= dict.fromkeys(_copies_of(header, grid, first), "repeats the column names")

    bottom = grid.rows(max(len(grid) - _BOTTOM_ROWS, first + 1), len(grid))
    for at, row in zip(range(len(grid) - 1, 0, -1), reversed(bottom), strict=False):
        label, *rest = filled(row)
        if not rest and top.usual_fill > 2 and _is_note(label):
            asides[at] = f"looks like a note ('{label}')"
        elif _SUMMARY.fullmatch(label) and all(
            cell in GAPS or cell == "-" or is_figure(cell) for cell in rest
        ):
            if pc.index(grid.columns[row.index(label)][first:at], label).as_py() >= 0:
                break  # a label like any other, as in "total" and "partial"
            asides[at] = f"looks like a summary of the rows above ('{label}')"
        else:
            break
    return dict(sorted(asides.items()))


def _is_note(cell: str) -> bool:
    return not is_figure(cell) and (len(cell.split()) > 2 or ":" in cell or cell[0] in "*#`(\x1a")


def _copies_of(header: Row, grid: Grid, first: int) -> list[int]:
    """The header rows that files pasted one below the other leave behind."""
    names = [(at, name) for at, name in enumerate(header) if name]
    if len(names) < 2 or all(is_figure(name) for _, name in names):
        return []
    same = np.arange(len(grid)) >= first
    for at, name in names:
        same &= pc.equal(grid.columns[at], name).fill_null(False).to_numpy()
        if not same.any():
            break
    return np.flatnonzero(same).tolist()


def _lacks_row_names(header: Row, width: int, body: Grid) -> bool:
    """R writes no header field over its row names."""
    if len(header) != width + 1 or len(body) < 3 or not (body.widths == width + 1).all():
        return False
    is_unique = pc.count_distinct(body.columns[0]).as_py() == len(body)
    return is_unique and 2 * body.columns[-1].null_count < len(body)


def _check_widths(body: Grid, least: int, most: int) -> None:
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


def _named_columns(header: Row | None, body: Grid) -> tuple[list[str], Grid]:
    """Drop the columns with neither name nor values, and name the rest."""
    titles = header or [None] * len(body.columns)
    kept = [at for at, cells in enumerate(body.columns) if titles[at] or cells.null_count < len(cells)]
    if header is None:
        kept = list(range(kept[0], kept[-1] + 1))  # here only its position names a column
    names = [
        tidy(titles[at] or "") or (f"(unnamed {number})" if header else f"V{number}")
        for number, at in enumerate(kept, 1)
    ]
    check_names(names)
    return names, replace(body, columns=[body.columns[at] for at in kept])
