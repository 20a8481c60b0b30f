"""CSV and its relatives: values with a separator between them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO, TextIO

import pyarrow as pa

from workbench.data.dataset import Dataset
from workbench.data.options import ReadOptions
from workbench.data.reading import limits, text_grid
from workbench.data.reading.formats.blocks import as_fields, parse_block, write_rows
from workbench.data.reading.formats.quotes import with_double_quotes
from workbench.data.reading.text import count_lines, read_blocks, read_line
from workbench.data.reading.text_grid import PADDING, TextGrid
from workbench.data.threads import map_ahead
from workbench.data.values.spelling import defuse
from workbench.errors import Refusal

_SEPARATORS = "\t;|,"  # on a tie the comma loses, as it is also a decimal mark
_HEAD_LINES = 100
_FEWEST_HEAD_LINES = 10
_HEAD_CHARACTERS = 200_000
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
"""Excel's first line, as in `sep=;`."""


def read_grid(
    stream: TextIO, options: ReadOptions, *, verbatim: bool = False
) -> tuple[TextGrid, ReadOptions]:
    """Return every cell of the file, trimmed unless `verbatim`, and the options with the separator filled in."""
    head = _read_head(stream)
    declared = _DECLARED_SEPARATOR.fullmatch(head[0]) if head else None
    skip = options.skip or 0
    if declared:
        skip = max(skip, 1)
    line = 1
    while line <= skip:
        head = head or _read_head(stream)
        if not head:
            break
        del head[0]
        line += 1
    if skip:
        head += _read_head(stream)
    separator = options.separator or (declared[1] if declared else _guess_separator(head))

    texts: Iterator[str] = filter(None, chain(["".join(head)], read_blocks(stream)))
    if not verbatim:
        texts = (with_double_quotes(text, separator) for text in texts)
    blocks = map_ahead(lambda block: (block, _parse_regular(block, separator, verbatim)), texts)
    parts = [text_grid.from_rows([], [])]
    for block, columns in blocks:
        if columns is None:
            later_blocks = (later for later, _ in blocks)
            part, lines = _parse_any(block, later_blocks, line, separator, verbatim)
        else:
            part = text_grid.from_columns(columns, line)
            lines = len(part)
        parts.append(part)
        line += lines
        limits.check_shape(line - 1, len(part.columns))
    return text_grid.stack(parts), replace(options, separator=separator)


def write_delimited(dataset: Dataset, stream: BinaryIO, separator: str) -> None:
    def field(text: str) -> str:
        text = defuse(text) or "'"  # an empty field would be a gap
        needs_quotes = re.search(r'[",;|\t\r\n]|^ | $', text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    names = dataset.schema.names
    texts = chain(names, *(column.labels for column in dataset.schema.columns))
    mark = "" if all(map(str.isascii, texts)) else "\ufeff"  # without it Excel garbles accents
    stream.write(f"{mark}{separator.join(map(field, names))}\n".encode())
    columns = [as_fields(dataset.frame[name], field) for name in names]
    write_rows(stream, columns, separator, gap="" if len(names) > 1 else '""')


def _read_head(stream: TextIO) -> list[str]:
    head: list[str] = []
    size = 0
    while len(head) < _HEAD_LINES and (size < _HEAD_CHARACTERS or len(head) < _FEWEST_HEAD_LINES):
        if not (line := read_line(stream)):
            break
        head.append(line)
        size += len(line)
    return head


def _guess_separator(head: list[str]) -> str:
    """Return the separator that cuts the most lines into the same number of fields."""

    def agreement(separator: str) -> float:
        lines = io.StringIO(with_double_quotes("".join(head), separator), newline="")
        try:
            rows = csv.reader(map(str.strip, lines) if separator == " " else lines, **_dialect(separator))
            widths = Counter(len(row) for row in rows if "".join(row).strip())
        except csv.Error:
            return 0
        return max((rows / widths.total() for width, rows in widths.items() if width > 1), default=0)

    present = [separator for separator in _SEPARATORS if any(separator in line for line in head)]
    if len(present) == 1 and present != [","]:
        return present[0]
    best = max(present, key=agreement, default=",")
    return " " if agreement(best) < 0.5 and agreement(" ") > 0.9 else best


def _dialect(separator: str) -> dict:
    return {"delimiter": separator, "skipinitialspace": True}


def _parse_regular(block: str, separator: str, verbatim: bool) -> list[pa.ChunkedArray] | None:
    """Return the columns of a block with one row a line and even rows, the quick way; `None` for any other."""
    if separator == " " or not separator.isascii():
        return None
    if '"' in block and (f'{separator} "' in block or block.startswith(' "') or '\n "' in block):
        return None  # Arrow sees no quote after a space
    first_line = re.split("[\r\n]", block, maxsplit=1)[0]
    try:
        width = len(next(csv.reader([first_line], delimiter=separator)))
    except csv.Error:
        return None
    limits.check_shape(1, width)
    table = parse_block(block, width, gaps=[""], delimiter=separator)
    if table is None or len(table) != count_lines(block):
        return None
    if (table.columns[-1][-1].as_py() or "").endswith(("\n", "\r")):
        return None  # the block ends inside quotes
    return table.columns if verbatim else list(map(text_grid.trimmed, table.columns))


def _parse_any(
    block: str, later: Iterator[str], line: int, separator: str, verbatim: bool
) -> tuple[TextGrid, int]:
    """Return the rows of `block`, and of `later` ones while a quote is open, and the number of lines they take."""
    lines: list[str] = []

    def source() -> Iterator[str]:
        for text in chain([block], later):
            more = list(io.StringIO(text, newline=""))
            lines.extend(more)
            if separator == " ":
                more = [row.strip(" \r\n") + "\n" for row in more]
            yield from more

    reader = csv.reader(source(), **_dialect(separator))
    rows = []
    starts = []
    while reader.line_num < len(lines) or not lines:
        start = reader.line_num
        try:
            row = next(reader)
            if reader.line_num > start + 1:  # a stray quote would swallow the rows below it
                list(csv.reader(lines[start : reader.line_num], strict=True, **_dialect(separator)))
        except csv.Error as error:
            raise Refusal(
                f"Line {line + start} opens a double quote that is not closed, or has an overlong value."
            ) from error
        if not verbatim:
            row = [cell.strip(PADDING) for cell in row]
        rows.append([cell or None for cell in row])
        starts.append(line + start)
    return text_grid.from_rows(rows, starts), reader.line_num
