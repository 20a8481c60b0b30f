"""Fitting a table to the page: text wraps, and columns that still do not fit go into a further table."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import LongTable

from workbench.display.chart import short
from workbench.display.theme import LIGHT
from workbench.document.blocks import INDENT, PrintedTable

SANS = "DejaVuSans"
BOLD = "DejaVuSans-Bold"
MONO = "DejaVuSansMono"

# These are in points.
SIZE = 7.2
PADDING = 4.5
WIDEST_WORD = 110
MOST_SLACK = 45
WIDEST_UNWRAPPED = 85
"""A column is never squeezed below this, or its longest cell."""
MOST_LETTERS = 400
"""In a cell, so that a row fits a page."""
_BREAK = re.compile(r" |(?<=_)")


@cache
def register_fonts() -> None:
    """Tell reportlab of the fonts that come with matplotlib, which cover far more scripts than its own."""
    for font in (SANS, BOLD, MONO):
        registerFont(TTFont(font, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")))


def fitted_tables(grid: PrintedTable, room: float) -> Iterator[LongTable]:
    register_fonts()
    least, most = np.transpose([_needs(grid, column) for column in range(len(grid.numeric))]) + 2 * PADDING
    for columns in _runs(least, room, naming=2 if grid.numeric[1:2] == [False] else 1):
        low = least[columns]
        high = most[columns]
        if high.sum() > room:
            widths = low + (high - low) * (room - low.sum()) / (high - low).sum()
        else:
            widths = high + min(MOST_SLACK, (room - high.sum()) / len(columns))
        yield _table(grid, columns, widths)


def _needs(grid: PrintedTable, column: int) -> tuple[float, float]:
    """Return the least width that is readable, and the width at which nothing wraps."""
    header, *cells = (row[column] for row in grid.cells)
    font = BOLD if grid.bold[1:, column].any() else SANS
    longest = max((stringWidth(cell, font, SIZE) for cell in set(cells)), default=0)
    words = [stringWidth(word, BOLD, SIZE) for word in _BREAK.split(header)]
    words += [stringWidth(word, font, SIZE) for cell in set(cells) for word in cell.split(" ")]
    least = max(min(max(words), WIDEST_WORD), min(longest, WIDEST_UNWRAPPED))
    most = max(least, longest, min(stringWidth(header, BOLD, SIZE), WIDEST_WORD))
    return least + 0.1, most + 0.1


def _runs(widths: np.ndarray, room: float, naming: int) -> list[list[int]]:
    """Return the fewest even runs of columns that fit, each behind the first columns, which name the row."""
    first, rest = np.split(np.arange(len(widths)), [naming])
    for parts in range(1, max(len(rest), 1) + 1):
        runs = [np.append(first, run).tolist() for run in np.array_split(rest, parts)]
        if all(widths[run].sum() <= room for run in runs):
            break
    return runs


def _table(grid: PrintedTable, columns: list[int], widths: np.ndarray) -> LongTable:
    bold = grid.bold[:, columns]
    rooms = widths - 2 * PADDING
    cells = [
        [
            _wrapped(row[column], BOLD if is_bold else SANS, room)
            for column, is_bold, room in zip(columns, marks, rooms, strict=True)
        ]
        for row, marks in zip(grid.cells, bold, strict=True)
    ]
    everywhere = ((0, 0), (-1, -1))
    header = ((0, 0), (-1, 0))
    style = [
        ("FONT", *everywhere, SANS, SIZE, SIZE * 1.25),
        ("TEXTCOLOR", *everywhere, LIGHT.text),
        ("VALIGN", *everywhere, "TOP"),
        ("VALIGN", *header, "BOTTOM"),
        *((f"{side}PADDING", *everywhere, PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *everywhere, 1.8) for side in ("TOP", "BOTTOM")),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, LIGHT.raised]),
        ("LINEABOVE", *header, 0.8, LIGHT.text),
        ("LINEBELOW", *header, 0.4, LIGHT.text),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, LIGHT.text),
        *(("ALIGN", (x, 0), (x, -1), "RIGHT") for x, column in enumerate(columns) if grid.numeric[column]),
        *(("FONTNAME", (x, y), (x, y), BOLD) for y, x in np.argwhere(bold).tolist()),
        # A line stays on the page of the indented line below it.
        *(("NOSPLIT", (0, y - 1), (0, y)) for y, row in enumerate(cells) if row[0].startswith(INDENT)),
    ]
    return LongTable(cells, widths.tolist(), style=style, repeatRows=1, hAlign="LEFT")


def _wrapped(text: str, font: str, room: float) -> str:
    """Return the text in lines that fit.

    Cells are plain strings, which hold no markup and are far quicker to set than paragraphs.
    """
    if len(text) > MOST_LETTERS:
        text = short(text, MOST_LETTERS)
    lines = []
    while len(text) > 1 and stringWidth(text, font, SIZE) > room:
        ends = np.cumsum([stringWidth(letter, font, SIZE) for letter in text])
        fitting = max(1, int(np.searchsorted(ends, room, "right")))
        at_space = text.rfind(" ", 1, fitting + 1)
        after_underscore = text.rfind("_", 1, fitting) + 1
        cut = at_space if at_space > 0 else after_underscore or fitting
        lines.append(text[:cut])
        text = text[cut:].lstrip(" ")
    return "\n".join([*lines, text])
