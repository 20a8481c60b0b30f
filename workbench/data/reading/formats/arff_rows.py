"""The rows of an ARFF or KEEL file: dense or sparse, with or without weights."""

import io
import re
from collections.abc import Sequence
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.reading import limits, text_grid
from workbench.data.reading.formats.arff_header import (
    QUOTED,
    Header,
    composed,
    split_values,
    unquote,
    without_comment,
)
from workbench.data.reading.formats.blocks import parse_block
from workbench.data.reading.text import count_lines, read_blocks
from workbench.data.reading.text_grid import Row
from workbench.data.schema import ROW_WEIGHT, Column, Kind
from workbench.data.threads import map_ahead
from workbench.data.values.conversion import PLAIN_NUMBER
from workbench.data.values.dates import parse_dates
from workbench.errors import Refusal
from workbench.wording import count, quoted

_GAPS = ["?", "<null>"]
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*([^\s{}']*)\s*\}$")
_IRREGULAR = r"""(?m)[{ \t'"]|,,|^,|,\r?$|[^,\r\n]\x01|\x01[^,\r\n]"""
_SPARSE_ROW = re.compile(r"(?<![^\r\n])[ \t]*\{")
_SPARSE_ENTRY = re.compile(rf"\s*(\d{{1,9}})\s+({QUOTED}|[^,]*[^,\s])\s*(?:,|$)")


class _Misfit(Exception):
    """A cell is not what its column declares. The arguments are its row and the complaint."""


def read_rows(stream: TextIO, header: Header) -> dict[str, pa.ChunkedArray]:
    """Return each column's numbers, dates, strings or label positions, and the weights if any row has one."""
    _check_sparse_size(stream, len(header.columns))
    parts: list[list[pa.Array]] = [[] for _ in header.columns]
    weights = []
    line = header.lines + 1
    rows = 0
    blocks = map_ahead(lambda block: (block, _parse_regular(block, header)), read_blocks(stream))
    for block, arrays in blocks:
        if arrays is None:
            arrays, block_weights = _parse_any(block, line, header)
        else:
            block_weights = pa.nulls(len(arrays[0]), pa.float64())
        for part, array in zip(parts, arrays, strict=True):
            part.append(array)
        weights.append(block_weights)
        line += count_lines(block)
        rows += len(block_weights)
        limits.check_shape(rows, len(parts))
    if not rows:
        raise Refusal("It declares columns but has no data rows.")
    columns = {
        column.name: pa.chunked_array(part) for column, part in zip(header.columns, parts, strict=True)
    }
    if any(block_weights.null_count < len(block_weights) for block_weights in weights):
        columns[ROW_WEIGHT] = pa.chunked_array(weights).fill_null(1.0)
    return columns


def _check_sparse_size(stream: TextIO, width: int) -> None:
    """Refuse too many sparse rows before any is made, since one of a few bytes fills every column."""
    start = stream.tell()
    rows = 0
    for block in read_blocks(stream):
        if "{" not in block:
            break
        rows += len(_SPARSE_ROW.findall(block))
        limits.check_shape(rows, width)
    stream.seek(start)


def _parse_regular(block: str, header: Header) -> list[pa.Array] | None:
    """Return the columns of dense rows with commas, the quick way; `None` for anything unusual."""
    quotes = [quote for quote in "'\"" if quote in block]
    if "\\" in block or len(quotes) > 1:
        return None
    if " " in block and not quotes:
        block = block.replace(", ", ",")
    # A misread cell fails its column's type, except that any text passes for a string.
    has_strings = any(column.kind is Kind.STRING for column in header.columns)
    if has_strings and pc.match_substring_regex(_unquoted_part(block), _IRREGULAR).as_py():
        return None
    if "%" in block and "%" in _unquoted_part(block).as_py():
        return None
    quote = quotes[0] if quotes else "'"
    table = parse_block(block, len(header.columns), _GAPS, quoted_gaps=False, quote_char=quote)
    if not table:
        return None
    try:
        return [
            _typed(cells.chunk(0), column, header)
            for cells, column in zip(table.columns, header.columns, strict=True)
        ]
    except _Misfit:
        return None


def _unquoted_part(block: str) -> pa.Scalar:
    """Return the block with the control character 1 for each quoted value."""
    return pc.replace_substring_regex(block, r"""'[^'\r\n]*'|"[^"\r\n]*\"""", "\1")


def _parse_any(block: str, first_line: int, header: Header) -> tuple[list[pa.Array], pa.Array]:
    """Return the columns of a block of rows of any form, and the rows' weights."""
    width = len(header.columns)
    omitted = [_omitted(column) for column in header.columns]
    rows: list[Row] = []
    lines = []
    weights = []
    for line, raw in enumerate(io.StringIO(block, newline=""), first_line):
        text = without_comment(raw)
        if not text:
            continue
        weight = _WEIGHT.search(text) if text.endswith("}") else None
        if weight:
            text = text[: weight.start()].rstrip(", \t")
        weights.append(_weight(weight[1], line) if weight else None)
        limits.check_shape(len(rows), width)
        rows.append(_sparse(text, omitted, line) if text.startswith("{") else _dense(text, width, line))
        lines.append(line)

    texts = text_grid.from_rows(rows, lines).columns or [pa.chunked_array([[]], pa.string())] * width
    arrays = []
    for cells, column in zip(texts, header.columns, strict=True):
        try:
            arrays.append(_typed(cells.chunk(0), column, header))
        except _Misfit as misfit:
            row, complaint = misfit.args
            raise Refusal(f"Line {lines[row]} has '{cells[row]}' in '{column.name}', {complaint}.") from None
    return arrays, pa.array(weights, pa.float64())


def _omitted(column: Column) -> str | None:
    """Return what a sparse row means by leaving a column out."""
    return "0" if column.kind is Kind.NUMERIC else next(iter(column.labels), None)


def _weight(text: str, line: int) -> float:
    if not PLAIN_NUMBER.fullmatch(text) or not 0 <= float(text) < np.inf:
        raise Refusal(f"Line {line} has the weight '{text}', which is not a number of zero or more.")
    return float(text)


def _value(text: str) -> str | None:
    return None if text in _GAPS else unquote(text)


def _dense(text: str, width: int, line: int) -> Row:
    values = split_values(text, width)
    if len(values) != width:
        raise Refusal(f"Line {line} has {count(len(values), 'value')} for {count(width, 'declared column')}.")
    return list(map(_value, values))


def _sparse(text: str, omitted: Sequence[str | None], line: int) -> Row:
    if not text.endswith("}"):
        raise Refusal(f"Line {line} opens a sparse row with {{ but does not close it.")
    row = list(omitted)
    inner = text[1:-1].strip()
    offset = 0
    while offset < len(inner):
        entry = _SPARSE_ENTRY.match(inner, offset)
        if not entry or int(entry[1]) >= len(row):
            raise Refusal(
                f"Line {line} has '{inner[offset:].partition(',')[0].strip()}' where a column number from 0 to "
                f"{len(row) - 1} and a value must be."
            )
        row[int(entry[1])] = _value(entry[2])
        offset = entry.end()
    return row


def _typed(cells: pa.Array, column: Column, header: Header) -> pa.Array:
    if column.kind is Kind.STRING:
        return cells
    if column.kind is Kind.NUMERIC:
        typed = _numbers(cells)
        complaint = "which is not a number"
    elif column.kind is Kind.DATE:
        dates = parse_dates(cells, header.date_patterns[column.name])
        typed = pa.array(dates, from_pandas=True)
        complaint = "which is not a date in the declared pattern"
    else:
        typed = _positions(cells, column.labels)
        complaint = "which is not among its declared labels"
    if typed.null_count > cells.null_count:
        row = pc.index(pc.and_(typed.is_null(), cells.is_valid()), True).as_py()
        raise _Misfit(row, f"{complaint} ({quoted(column.labels)})" if column.labels else complaint)
    return typed


def _numbers(cells: pa.Array) -> pa.Array:
    try:
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        valid = pc.match_substring_regex(cells, f"(?i)^({PLAIN_NUMBER.pattern}|nan|[-+]?inf(inity)?)$")
        return pc.if_else(valid, cells, None).cast(pa.float64())


def _positions(cells: pa.Array, labels: tuple[str, ...]) -> pa.Array:
    """Return each cell's position among the labels, with null for one that is none of them."""
    positions = pc.index_in(cells, pa.array(labels, pa.string()))
    if positions.null_count > cells.null_count and not all(map(str.isascii, labels)):
        # An accent may be one character in the declaration and two in a row.
        alike = pa.array([text and composed(text) for text in cells.to_pylist()], pa.string())
        return pc.coalesce(positions, pc.index_in(alike, pa.array(list(map(composed, labels)))))
    return positions
