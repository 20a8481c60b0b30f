"""The figures that a study printed, each with the address of ours that answers to it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

USUAL_DECIMALS = 3


class Address(NamedTuple):
    """Names one number of a run. A figure of all tables, or of all models, leaves that field empty."""

    analysis: str = ""
    table: str = ""
    model: str = ""
    metric: str = ""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Address":
        return cls(*(str(record.get(field, "")) for field in cls._fields))

    def __str__(self) -> str:
        return ", ".join(filter(None, self))


@dataclass(frozen=True)
class Figure:
    address: Address
    value: float | None
    """It is `None` where the paper has none, and ours stands alone."""


@dataclass(frozen=True)
class Line:
    title: str
    figures: tuple[Figure, ...]
    remark: str


@dataclass(frozen=True)
class Published:
    """A grid of figures. Each takes its address from the grid, its row and its column together."""

    title: str
    note: str
    heading: str
    """What stands above the lines' titles."""
    columns: tuple[str, ...]
    lines: tuple[Line, ...]
    decimals: int

    @classmethod
    def from_json(cls, grid: dict[str, Any]) -> Self:
        first_row = grid["rows"][0]
        rows_differ_in = next((field for field in Address._fields if field in first_row), "")
        return cls(
            title=grid["title"],
            note=grid.get("note", ""),
            heading=rows_differ_in.capitalize(),
            columns=tuple(_title(column) for column in grid["columns"]),
            lines=tuple(_line(grid, row) for row in grid["rows"]),
            decimals=int(grid.get("decimals", USUAL_DECIMALS)),
        )


def _line(grid: dict[str, Any], row: dict[str, Any]) -> Line:
    columns = grid["columns"]
    values = row.get("values", [None] * len(columns))
    figures = tuple(
        Figure(Address.from_json(grid | row | column), None if value is None else float(value))
        for column, value in zip(columns, values, strict=True)
    )
    return Line(_title(row), figures, row.get("remark", ""))


def _title(row_or_column: dict[str, Any]) -> str:
    return row_or_column.get("title") or str(Address.from_json(row_or_column))
