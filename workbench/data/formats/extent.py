"""How far an xlsx sheet's cells spread. The library would reserve the whole rectangle, and abort if it cannot."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import PurePosixPath
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

from workbench.data.formats import limits
from workbench.data.formats.text import BLOCK

_STATED = re.compile(rb'<dimension ref="A1:([A-Z]{1,3})(\d{1,9})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def check_extent(archive: ZipFile, sheet: str) -> None:
    with suppress(LookupError, ParseError):  # another format, or damage that the library will name
        blocks = _blocks(archive, sheet)
        first = next(blocks, b"")
        stated = _STATED.search(first)
        # A stated size that is too large may be due to mere formatting, so then the cells decide.
        if stated and _number(stated[1]) * int(stated[2]) <= limits.SHEET_CELLS:
            return
        columns: set[int] = set()
        rows: list[int] = []
        for block in chain([first], blocks):
            if cells := _FILLED.findall(block):
                columns |= set(map(_number, {letters for letters, _ in cells}))
                rows += int(cells[0][1]), int(cells[-1][1])
                spread = (max(columns) - min(columns) + 1) * (max(rows) - min(rows) + 1)
                limits.check(spread, limits.SHEET_CELLS, f"cells or more in the sheet '{sheet}'")


def _blocks(archive: ZipFile, sheet: str) -> Iterator[bytes]:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    ids = {own.get("name"): id for own in sheets for key, id in own.items() if key.endswith("}id")}
    links = {
        own.get("Id"): own.get("Target", "") for own in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    with archive.open(str(PurePosixPath("/xl", links[ids[sheet]]))[1:]) as stream:
        while block := stream.read(BLOCK):
            yield block


def _number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
