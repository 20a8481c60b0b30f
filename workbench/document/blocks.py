"""What a report is a list of. All their text is plain; a renderer escapes it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.display.chart import Chart
from workbench.display.table import Table

WIDTH = 6.7
"""Of the text, in inches."""
SHRINK = 0.8
"""Figures are drawn larger than they are shown, so that their letters match the tables'."""
INDENT = "\N{EM SPACE}"

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = re.compile(r"[-−–]?(\d[\d.,e+-]*%?( ([(\[].*[)\]]|± \S+))?)?")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "body"
    """Or byline, notice, command or reference."""
    lead: str = ""
    """Words in bold before the text."""


@dataclass(frozen=True)
class Plot:
    chart: Chart
    height: float = 3.0
    label: str = ""

    def encoded(self, format: str) -> bytes:
        return self.chart.encoded(format, (WIDTH / SHRINK, self.height / SHRINK))


@dataclass(frozen=True)
class PrintedTable:
    """A table as it is shown."""

    label: str
    title: str
    note: str
    cells: list[list[str]]
    """The header, and then the rows."""
    bold: np.ndarray
    numeric: list[bool]

    @classmethod
    def of(cls, table: Table, label: str) -> "PrintedTable":
        body = [
            [printable(table.text(value, column)) for column, value in enumerate(row)]
            for row in table.frame.itertuples(index=False, name=None)
        ]
        header = [printable(str(name)) for name in table.frame.columns]
        bold = np.zeros(table.frame.shape, bool) if table.bold is None else table.bold
        # A number with its interval or share is set like a number.
        numeric = [
            table.is_numeric(column) or (column > 0 and all(_NUMBER.fullmatch(row[column]) for row in body))
            for column in range(len(header))
        ]
        bold = np.pad(bold, [(1, 0), (0, 0)], constant_values=True)
        return cls(label, table.title, table.note, [header, *body], bold, numeric)


Block = Heading | Text | PrintedTable | Plot
Part = Heading | Text | Table | Plot | Chart | str
"""What sections yield, before tables and figures have their numbers."""


def numbered(parts: Iterable[Part]) -> Iterator[Block]:
    seen = Counter[str]()

    def label(kind: str) -> str:
        seen[kind] += 1
        return f"{kind} {seen[kind]}."

    for part in parts:
        if isinstance(part, Table):
            yield PrintedTable.of(part, label("Table"))
        elif isinstance(part, Plot | Chart):
            yield replace(part if isinstance(part, Plot) else Plot(part, part.height), label=label("Figure"))
        else:
            yield Text(part) if isinstance(part, str) else part


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def capped(table: Table, most: int) -> Table:
    if len(table.frame) <= most:
        return table
    note = f"The first {most:,} of {len(table.frame):,} rows. {table.note}"
    return replace(
        table, frame=table.frame[:most], note=note, bold=None if table.bold is None else table.bold[:most]
    )
