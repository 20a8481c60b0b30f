"""Keys and notes that are written beside a table."""

from itertools import groupby

import numpy as np
import pyarrow.compute as pc

from workbench.data.reading.layout.header import is_figure
from workbench.data.reading.layout.resemblance import is_note
from workbench.data.reading.text_grid import Row, TextGrid

_LONGEST_NOTES = 200


def find_side_notes(header: Row, body: TextGrid) -> list[int]:
    """Return the columns that hold no patients' values: a few lines, one below the other, at the table's side."""
    sizes = [len(cells) - cells.null_count for cells in body.columns]
    runs = groupby(range(len(sizes)), key=lambda column: bool(sizes[column] or header[column]))
    blocks = [list(columns) for is_used, columns in runs if is_used]
    table = max(blocks, key=lambda columns: sum(sizes[column] for column in columns))

    suspects = [block for block in blocks if block is not table]
    # With no empty column to set it apart, it takes a heading such as Key or lines such as "1 = fit".
    last_columns = table[2:][-3:]
    for column in last_columns:
        if sizes[column] and _is_key(header[column], body, column):
            suspects.append(table[table.index(column) :])
            break

    longest = min(0.75 * max(sizes[column] for column in table), _LONGEST_NOTES)
    notes = []
    for columns in suspects:
        is_short = max(sizes[column] for column in columns) <= longest
        if is_short and _are_notes(columns, header, body):
            notes += columns
    return sorted(notes)


def _is_key(name: str | None, body: TextGrid, column: int) -> bool:
    if name and name.casefold().removesuffix(":") in ("key", "legend"):
        return True
    cells = body.columns[column]
    if len(cells) - cells.null_count > _LONGEST_NOTES:
        return False
    return pc.mean(pc.match_substring(cells, "=")).as_py() > 0.5


def _are_notes(columns: list[int], header: Row, body: TextGrid) -> bool:
    rows = np.flatnonzero(np.any([body.columns[column].is_valid().to_numpy() for column in columns], axis=0))
    if not len(rows):
        return all(is_note(header[column] or "*") for column in columns)
    if rows[-1] - rows[0] >= 2 * len(rows):
        return False  # remarks on patients are scattered
    texts = [body.columns[column].drop_null().to_pylist() for column in columns]
    is_named = all(header[column] and not is_note(header[column] or "") for column in columns)
    # Values that only the first patients have are figures, or labels that recur.
    has_prose = any(
        cells and len(set(cells)) > 0.7 * len(cells) and not any(map(is_figure, cells)) for cells in texts
    )
    has_meanings = any("=" in cell for cells in texts for cell in cells)
    return has_meanings or (has_prose and (not is_named or rows[0] <= 2))
