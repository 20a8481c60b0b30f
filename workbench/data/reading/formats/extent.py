"""How far an xlsx sheet's cells spread. The library would reserve the whole rectangle, and abort if it cannot."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import PurePosixPath
from typing import IO
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

from workbench.data.reading import limits
from workbench.data.reading.text import BLOCK

_LONGEST_TAG = 1000
_STATED = re.compile(rb'<dimension ref="A1:([A-Z]{1,3})(\d{1,9})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def check_extent(archive: ZipFile, sheet: str) -> None:
    """Refuse a sheet whose cells spread over too large a rectangle."""
    with suppress(LookupError, ParseError):  # another format, or damage that the library will name
        blocks = sheet_blocks(archive, sheet)
        first = next(blocks, b"")
        stated = _STATED.search(first)
        # A stated size that is too large may be due to mere formatting, so then the cells decide.
        if stated and column_number(stated[1]) * int(stated[2]) <= limits.SHEET_CELLS:
            return
        columns: set[int] = set()
        rows: list[int] = []
        for block in chain([first], blocks):
            if cells := _FILLED.findall(block):
                columns |= set(map(column_number, {letters for letters, _ in cells}))
                rows += int(cells[0][1]), int(cells[-1][1])
                spread = (max(columns) - min(columns) + 1) * (max(rows) - min(rows) + 1)
                limits.check(spread, limits.SHEET_CELLS, f"cells or more in the sheet '{sheet}'")


def sheet_blocks(archive: ZipFile, sheet: str) -> Iterator[bytes]:
    """Yield the XML of an xlsx sheet, in blocks that are cut between tags."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    ids = {entry.get("name"): id for entry in sheets for key, id in entry.items() if key.endswith("}id")}
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    links = {link.get("Id"): link.get("Target", "") for link in relations}
    with archive.open(str(PurePosixPath("/xl", links[ids[sheet]]))[1:]) as stream:
        while block := stream.read(BLOCK):
            yield block + _rest_of_tag(stream)


def _rest_of_tag(stream: IO[bytes]) -> bytes:
    rest = b""
    while not rest.endswith(b">") and len(rest) < _LONGEST_TAG and (byte := stream.read(1)):
        rest += byte
    return rest


def column_number(letters: bytes) -> int:
    """Return the number of a sheet's column: 1 for A, 27 for AA."""
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
