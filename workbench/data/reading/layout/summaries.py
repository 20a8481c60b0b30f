"""Tell a row of statistics by its values, whatever language its label is in."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from workbench.data.reading.text_grid import Row, TextGrid
from workbench.data.values.conversion import encode, spread
from workbench.data.values.numerals import read_numbers

_COLUMNS_TRIED = 5
_FEWEST_ROWS = 5


@dataclass(frozen=True)
class StatisticMatches:
    """How the numbers of a row agree with the statistics of their columns."""

    tried: int = 0
    matching: int = 0
    """The numbers that equal some statistic."""
    telling: int = 0
    """Those of them that no patient has, as is usual for a mean or a total."""
    measurements: int = 0
    """The numbers tried whose columns have many values. Any patient is at an end of a 0/1 column."""
    statistic: int | None = None
    """Which statistic all of two or more numbers are, if they are all the same one and one is a measurement."""

    @property
    def is_mostly_matching(self) -> bool:
        return self.matching > 0 and 3 * self.matching >= 2 * self.tried


class Summaries:
    """Compares rows with the statistics of the patients above them."""

    def __init__(self, body: TextGrid, numeric_columns: list[int]) -> None:
        self._body = body
        self._numeric_columns = numeric_columns
        self._numbers: dict[int, np.ndarray] = {}

    def agreement(self, row: Row, patients: np.ndarray) -> StatisticMatches:
        """Return how `row` agrees with the statistics of the rows where `patients` is true."""
        cells = {column: cell for column in self._numeric_columns if (cell := row[column])}
        numbers = read_numbers(pa.array(cells.values(), pa.string())).values
        stated = [
            (column, number) for column, number in zip(cells, numbers, strict=True) if not np.isnan(number)
        ]
        equalities = []
        telling = 0
        measurements = 0
        for column, number in stated[:_COLUMNS_TRIED]:
            values = self._column(column)[patients]
            known = values[~np.isnan(values)]
            if len(known) < _FEWEST_ROWS:
                continue
            statistics = _statistics(known, gaps=len(values) - len(known))
            equal = np.abs(statistics - number) <= _rounding_error(cells[column]) + 1e-9 * abs(number)
            equalities.append(equal)
            if equal.any() and number not in known:
                telling += 1
            if len(np.unique(known[:100])) >= _FEWEST_ROWS:
                measurements += 1
        statistic = None
        if measurements and len(equalities) > 1:
            statistic = next(map(int, np.flatnonzero(np.all(equalities, axis=0))), None)
        return StatisticMatches(
            tried=len(equalities),
            matching=sum(bool(equal.any()) for equal in equalities),
            telling=telling,
            measurements=measurements,
            statistic=statistic,
        )

    def _column(self, column: int) -> np.ndarray:
        if column not in self._numbers:
            codes, texts = encode(self._body.columns[column])
            self._numbers[column] = spread(codes, read_numbers(texts).values)
        return self._numbers[column]


def _statistics(known: np.ndarray, gaps: int) -> np.ndarray:
    least, lower_quartile, median, upper_quartile, greatest = np.quantile(known, [0, 0.25, 0.5, 0.75, 1])
    deviation = known.std(ddof=1)
    centres = [known.mean(), median, lower_quartile, upper_quartile, least, greatest]
    spreads = [deviation, known.std(), deviation**2, deviation / np.sqrt(len(known))]
    ranges = [greatest - least, upper_quartile - lower_quartile]
    return np.array([*centres, *spreads, *ranges, known.sum(), len(known), gaps])


def _rounding_error(cell: str) -> float:
    """Return half a unit of the last digit that is not a trailing zero."""
    decimals = re.search(r"[.,](\d*?)0*%?$", cell)
    return 0.5 * 10.0 ** -len(decimals[1] if decimals else "")
