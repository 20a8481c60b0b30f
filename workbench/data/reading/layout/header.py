"""Tell the row of column names from the titles above it and the data below."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from workbench.data.reading.text_grid import Row
from workbench.data.schema import Schema
from workbench.data.values.dates import ANY_DATE
from workbench.data.values.spelling import GAPS, NO_NUMBER

_FIGURE = re.compile(rf"[-+−(<>≤≥$€£ ]*[.,]?\d[\d.,'\s]*(e[-+]?\d+)?[-)%€ ]*|{ANY_DATE}", re.IGNORECASE)
_NO_NUMBER = re.compile(NO_NUMBER, re.IGNORECASE)
MOST_DISTINCT_LABELS = 0.7
"""Where a greater share of a column's texts are distinct, they are no labels."""


def is_figure(cell: str) -> bool:
    """Return whether a cell looks like a number or a date."""
    return bool(_FIGURE.fullmatch(cell))


def are_mostly_figures(cells: list[str]) -> bool:
    return sum(map(is_figure, cells)) > len(cells) / 2


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


class _Evidence(NamedTuple):
    """How a row's cells compare with those below them."""

    numbers: list[str]
    """Its figures, where figures belong."""
    words: int
    """How many words it has where figures belong."""
    familiar: int
    """How many of its labels other rows have too."""
    strange: int
    """How many of its labels no other row has."""


class TopRows:
    """The first rows of a grid, and what the lower of them say that data looks like."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        lower = rows[len(rows) // 2 :]
        self.usual_fill = median(len(filled(row)) for row in lower)
        self._figure_columns: list[int] = []
        self._labels_by_column: dict[int, Counter[str]] = {}
        for column, cells in enumerate(zip(*rows, strict=True)):
            stated = [cell for cell in cells[-len(lower) :] if says_something(cell)]
            if are_mostly_figures(stated):
                self._figure_columns.append(column)
                continue
            labels = Counter(cell.casefold() for cell in cells if cell)
            if stated and len(labels) < MOST_DISTINCT_LABELS * labels.total():
                self._labels_by_column[column] = labels

    def header(self, like: Schema | None) -> int | None:
        """Return the position of the row of column names, if there is one."""
        if like is not None:
            known = [sum(cell in like for cell in filled(row)) for row in self.rows]
            if max(known) >= min(2, len(like.columns)):
                return known.index(max(known))
        candidates = []
        for position, row in enumerate(self.rows):
            fill = len(filled(row))
            if not self.is_data(row):
                is_a_title = fill <= 1 and self.usual_fill >= 3
                if fill >= self.usual_fill / 2 and not is_a_title:
                    candidates.append(position)
            elif fill >= self.usual_fill:
                break
        if len(self.rows) > 1 and len(self.rows) - 1 in candidates:
            candidates.pop()  # the last row has nothing below it to name
        return max(candidates, key=self._names_in, default=None)

    def first_data(self) -> int:
        """Return the row at which a table without column names starts."""
        starts = (
            position for position, row in enumerate(self.rows) if self.is_data(row) or len(filled(row)) > 1
        )
        return next(starts, 0) if self.usual_fill > 1 else 0

    def is_data(self, row: Row) -> bool:
        """Return whether a row looks like the lower ones, and not like a title or names."""
        numbers, words, familiar, strange = self._evidence(row)
        if familiar:
            return len(numbers) + familiar > words + strange
        if words or not numbers:
            return False
        # Years or positions can be column names too.
        if not all(number.isdecimal() for number in numbers):
            return True
        steps = {int(after) - int(before) for before, after in pairwise(numbers)}
        is_series = len(steps) == 1 and min(steps) > 0
        if strange:
            are_visits_or_years = is_series and (len(numbers) >= 3 or int(numbers[0]) >= 1900)
            return not are_visits_or_years
        count_from_zero = steps == {1} and len(numbers) >= 3 and numbers[0] == "0"
        return not count_from_zero

    def _evidence(self, row: Row) -> _Evidence:
        among_figures = filled([row[column] for column in self._figure_columns])
        among_figures = list(filter(says_something, among_figures))
        numbers = list(filter(is_figure, among_figures))
        recurs = [
            labels[cell.casefold()] > 1
            for column, labels in self._labels_by_column.items()
            if (cell := row[column])
        ]
        return _Evidence(
            numbers,
            words=len(among_figures) - len(numbers),
            familiar=recurs.count(True),
            strange=recurs.count(False),
        )

    def _names_in(self, position: int) -> tuple[int, int]:
        """Return how many names a row has, and how many are words. `From: | 01/01/2020` has fewer than a header."""
        row = self.rows[position]
        names = set(filled(row))
        if row[0] is None and self.rows[-1][0] is not None:
            names.add("")  # pandas leaves its index unnamed
        return len(names), sum(not is_figure(name) for name in names)


def says_something(cell: str | None) -> bool:
    """Return whether a cell holds anything but a gap or a stand-in for one."""
    return cell is not None and cell not in GAPS and not _NO_NUMBER.fullmatch(cell)
