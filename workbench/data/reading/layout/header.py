"""Tell the row of column names from the titles above it and the data below."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from workbench.data.reading.text_grid import Row
from workbench.data.schema import Schema
from workbench.data.values.dates import ANY_DATE
from workbench.data.values.spelling import GAPS, NO_NUMBER

_FIGURE = re.compile(rf"[-+−(<>≤≥$€£ ]*[.,]?\d[\d.,'\s]*(e[-+]?\d+)?[-)%€ ]*|{ANY_DATE}", re.IGNORECASE)
_NO_NUMBER = re.compile(NO_NUMBER, re.IGNORECASE)


def is_figure(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return bool(_FIGURE.fullmatch(cell))


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


class Top:
    """The first rows of a grid, and what the lower of them say that data looks like."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        lower = rows[len(rows) // 2 :]
        self.usual_fill = median(len(filled(row)) for row in lower)
        self.figures: dict[int, None] = {}  # an ordered set of column positions
        self.labels: dict[int, Counter[str]] = {}
        for at, cells in enumerate(zip(*rows, strict=True)):
            known = [cell for cell in cells[-len(lower) :] if says_something(cell)]
            if 2 * sum(map(is_figure, known)) > len(known):
                self.figures[at] = None
                continue
            seen = Counter(cell.casefold() for cell in cells if cell)
            if known and len(seen) < 0.7 * seen.total():
                self.labels[at] = seen

    def header(self, like: Schema | None) -> int | None:
        """The row of column names, if there is one."""
        if like is not None:
            known = [sum(cell in like for cell in filled(row)) for row in self.rows]
            if max(known) >= min(2, len(like.columns)):
                return known.index(max(known))
        candidates = []
        for at, row in enumerate(self.rows):
            fill = len(filled(row))
            if not self.is_data(row):
                if 2 * fill >= self.usual_fill and (fill > 1 or self.usual_fill < 3):
                    candidates.append(at)
            elif fill >= self.usual_fill:
                break
        if len(self.rows) > 1 and len(self.rows) - 1 in candidates:
            candidates.pop()
        return max(candidates, key=self._names_in, default=None)

    def first_data(self) -> int:
        """Where a table without column names starts."""
        starts = (at for at, row in enumerate(self.rows) if self.is_data(row) or len(filled(row)) > 1)
        return next(starts, 0) if self.usual_fill > 1 else 0

    def is_data(self, row: Row) -> bool:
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
            return not (is_series and (len(numbers) >= 3 or int(numbers[0]) >= 1900))
        return not (steps == {1} and len(numbers) >= 3 and numbers[0] == "0")

    def _evidence(self, row: Row) -> tuple[list[str], int, int, int]:
        """The figures and words where figures belong, and the familiar and strange labels elsewhere."""
        among_figures = [cell for at in self.figures if (cell := row[at]) and says_something(cell)]
        numbers = list(filter(is_figure, among_figures))
        recurs = [seen[cell.casefold()] > 1 for at, seen in self.labels.items() if (cell := row[at])]
        return numbers, len(among_figures) - len(numbers), sum(recurs), len(recurs) - sum(recurs)

    def _names_in(self, at: int) -> tuple[int, int]:
        """How many names a row has, and how many are words. `From: | 01/01/2020` has fewer than a true header."""
        row = self.rows[at]
        over_index = row[0] is None and self.rows[-1][0] is not None  # pandas leaves its index unnamed
        names = set(filled(row))
        return len(names) + over_index, sum(not is_figure(name) for name in names) + over_index


def says_something(cell: str | None) -> bool:
    return cell is not None and cell not in GAPS and not _NO_NUMBER.fullmatch(cell)
