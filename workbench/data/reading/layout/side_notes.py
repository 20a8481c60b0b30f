"""Keys and notes that are written beside a table."""

from itertools import groupby

import numpy as np
import pyarrow.compute as pc

from workbench.data.reading.layout.header import is_figure
from workbench.data.reading.layout.resemblance import is_note
from workbench.data.reading.text_grid import Row, TextGrid

_LONGEST_NOTES = 200


def find_side_notes(header: Row, body: TextGrid) -> list[int]:
    """The columns that hold no patients' values: a few lines, one below the other, at the table's side."""
    sizes = [len(cells) - cells.null_count for cells in body.columns]
    runs = groupby(range(len(sizes)), key=lambda at: bool(sizes[at] or header[at]))
    blocks = [list(columns) for is_used, columns in runs if is_used]
    table = max(blocks, key=lambda columns: sum(sizes[at] for at in columns))
    # With no empty column to set it apart, it takes a heading such as Key or lines such as "1 = fit".
    adjoining = next(
        (table[table.index(at) :] for at in table[2:][-3:] if sizes[at] and _is_key(header[at], body, at)), []
    )
    longest = min(0.75 * max(sizes[at] for at in table), _LONGEST_NOTES)
    notes = []
    for columns in [*blocks, adjoining]:
        is_short = columns and max(sizes[at] for at in columns) <= longest
        if columns is not table and is_short and _are_notes(columns, header, body):
            notes += columns
    return sorted(notes)


def _is_key(name: str | None, body: TextGrid, at: int) -> bool:
    if name and name.casefold().removesuffix(":") in ("key", "legend"):
        return True
    cells = body.columns[at]
    if len(cells) - cells.null_count > _LONGEST_NOTES:
        return False
    return pc.mean(pc.match_substring(cells, "=")).as_py() > 0.5


def _are_notes(columns: list[int], header: Row, body: TextGrid) -> bool:
    rows = np.flatnonzero(np.any([body.columns[at].is_valid().to_numpy() for at in columns], axis=0))
    if not len(rows):
        return all(is_note(header[at] or "*") for at in columns)
    if rows[-1] - rows[0] >= 2 * len(rows):
        return False  # remarks on patients are scattered
    texts = [body.columns[at].drop_null().to_pylist() for at in columns]
    is_named = all(header[at] and not is_note(header[at] or "") for at in columns)
    # Values that only the first patients have are figures, or labels that recur.
    has_prose = any(
        cells and len(set(cells)) > 0.7 * len(cells) and not any(map(is_figure, cells)) for cells in texts
    )
    has_meanings = any("=" in cell for cells in texts for cell in cells)
    return has_meanings or (has_prose and (not is_named or rows[0] <= 2))
