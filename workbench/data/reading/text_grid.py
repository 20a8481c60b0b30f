"""Cells as text, before anything is known about where the table lies or what its columns hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.reading import limits

PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"
LIKE_THOUSANDS = r"-?[1-9]\d{0,2}\.\d{3}"
"""A stored number such as 1.234 is written with one more zero, so that it can be read only one way."""
_NOTHING = pa.scalar(None, pa.string())
_LONG_RUN = 1000
_TRIM = pc.TrimOptions(PADDING)

Row = list[str | None]


class Merge(NamedTuple):
    """Cells of a sheet that are merged into one. Lines count from 1, and columns are positions in the grid."""

    first_line: int
    last_line: int
    first_column: int
    last_column: int


@dataclass(frozen=True)
class TextGrid:
    """The cells of a file or a sheet, column by column, with where each row came from."""

    columns: list[pa.ChunkedArray]
    """Text, with null for an empty cell."""
    lines: np.ndarray
    """Where each row starts in the file, from 1."""
    widths: np.ndarray
    """How many fields each row had in the file."""
    unit: str = "line"
    """What a row is called in messages: a line of a text file, or a row of a sheet."""
    merges: tuple[Merge, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        """Return where a row lies in the file, as in "line 12"."""
        return f"{self.unit} {self.lines[row]}"

    def rows(self, start: int, stop: int) -> list[Row]:
        start = max(start, 0)
        return [
            list(row) for row in zip(*(cells[start:stop].to_pylist() for cells in self.columns), strict=True)
        ]

    def keep(self, wanted: np.ndarray) -> "TextGrid":
        """Return the grid of the rows where `wanted` is true."""
        edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).tolist()
        runs = list(zip(edges[::2], edges[1::2], strict=True))
        if len(runs) == 1:
            columns = [cells[slice(*runs[0])] for cells in self.columns]
        elif runs and len(self) / len(runs) > _LONG_RUN:  # slices share memory, which a filter would double
            columns = [_joined(cells[start:stop] for start, stop in runs) for cells in self.columns]
        else:
            mask = pa.array(wanted)
            columns = [cells.filter(mask) for cells in self.columns]
        return replace(self, columns=columns, lines=self.lines[wanted], widths=self.widths[wanted])

    def follows_gap(self, row: int) -> bool:
        """Return whether an empty row lay above this one, in a sheet or a file of one line a row."""
        if row < 1:
            return False
        usual_step = np.diff(self.lines[:20]).min()  # some programs leave a line empty after every row
        return bool(self.lines[row] - self.lines[row - 1] > usual_step)

    def unmerged(self) -> "TextGrid":
        """Return this grid with the value of each merged cell in all the cells that it covers."""
        columns = list(self.columns)
        cells_by_column: dict[int, list[str | None]] = {}
        for merge in self.merges:
            start, stop = self.lines.searchsorted([merge.first_line, merge.last_line + 1]).tolist()
            covered = range(merge.first_column, min(merge.last_column + 1, len(columns)))
            if start == stop or self.lines[start] != merge.first_line or not covered or covered.start < 0:
                continue
            value = columns[merge.first_column][start].as_py()
            for position in covered:
                if position not in cells_by_column:
                    cells_by_column[position] = columns[position].to_pylist()
                cells_by_column[position][start:stop] = [value] * (stop - start)
        for position, cells in cells_by_column.items():
            columns[position] = pa.chunked_array([cells], pa.string())
        return replace(self, columns=columns, merges=())

    def filled(self, start: int = 0) -> np.ndarray:
        """Return which rows hold anything from the column `start` on."""
        found = np.zeros(len(self), bool)
        for cells in self.columns[start:]:
            if cells.null_count < len(cells):
                found |= cells.is_valid().to_numpy()
            if found.all():
                break
        return found


def from_rows(rows: Sequence[Sequence[str | None]], lines: Iterable[int]) -> TextGrid:
    widths = np.array([len(row) for row in rows], np.int32)
    width = int(widths.max(initial=0))
    limits.check_shape(len(rows), width)
    columns = [
        pa.chunked_array(
            [pa.array([row[position] if position < len(row) else None for row in rows], pa.string())]
        )
        for position in range(width)
    ]
    return TextGrid(columns, np.fromiter(lines, np.int32), widths)


def from_columns(columns: list[pa.ChunkedArray], first_line: int) -> TextGrid:
    lines = np.arange(first_line, first_line + len(columns[0]), dtype=np.int32)
    return TextGrid(columns, lines, np.full(len(lines), len(columns), np.int32))


def stack(grids: Sequence[TextGrid]) -> TextGrid:
    """Return the grids one below the other, with the narrow ones padded."""
    width = max(len(grid.columns) for grid in grids)
    limits.check_shape(sum(map(len, grids)), width)

    def part(grid: TextGrid, position: int) -> pa.ChunkedArray:
        return grid.columns[position] if position < len(grid.columns) else empty_column(len(grid))

    return TextGrid(
        [_joined(part(grid, position) for grid in grids) for position in range(width)],
        np.concatenate([grid.lines for grid in grids]),
        np.concatenate([grid.widths for grid in grids]),
    )


def empty_column(rows: int) -> pa.ChunkedArray:
    return pa.chunked_array([pa.nulls(rows, pa.string())])


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the cells without padding. Most hold no byte that could be any, which is quicker to see."""
    texts = (chunk.buffers()[2] for chunk in cells.chunks)
    if all(np.frombuffer(text or b"", np.int8).min(initial=127) > ord(" ") for text in texts):
        return cells
    cells = pc.utf8_trim(cells, options=_TRIM)
    return pc.if_else(pc.binary_length(cells).cast(pa.bool_()), cells, _NOTHING)


def _joined(parts: Iterable[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
