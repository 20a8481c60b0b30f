"""Some of a table's rows as one array of numbers, which is enough to judge its columns by."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.schema import Column, Kind
from workbench.data.values.conversion import kind_of

MOST_ROWS = 20_000
FEWEST_ROWS = 500
MOST_CELLS = 200_000
"""A wide table gives fewer rows, down to `FEWEST_ROWS`."""
MEASUREMENT_VALUES = 10


@dataclass(frozen=True, eq=False)
class SampledRows:
    """Some rows of some columns. Indexing it by a column's name gives that column's numbers."""

    names: list[str]
    kinds: list[Kind]
    X: np.ndarray
    """Labels and texts are numbered, dates count days, and a gap is NaN."""

    @classmethod
    def of(cls, columns: Mapping[str, pd.Series], rows: np.ndarray) -> "SampledRows":
        """Return the sample of these rows, in the order given."""
        X = np.empty((len(rows), len(columns)), order="F")
        for position, values in enumerate(columns.values()):
            X[:, position] = _numbers(values, rows)
        return cls(list(columns), [kind_of(values) for values in columns.values()], X)

    @classmethod
    def of_table(cls, data: Dataset, columns: list[Column], rows: np.ndarray) -> "SampledRows":
        """Return the same as `of`. It takes the numeric columns at one go, since a table may have thousands."""
        names = [column.name for column in columns]
        are_numeric = np.array([column.kind is Kind.NUMERIC for column in columns], bool)
        X = np.empty((len(rows), len(columns)), order="F")
        X[:, are_numeric] = data.frame[list(compress(names, are_numeric))].take(rows).to_numpy(float)
        for position in np.flatnonzero(~are_numeric):
            X[:, position] = _numbers(data.frame[names[position]], rows)
        return cls(names, [column.kind for column in columns], X)

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.X[:, self._positions[name]]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def distinct(self) -> dict[str, int]:
        """The number of different values in each column."""
        return dict(zip(self.names, count_distinct(self.X).tolist(), strict=True))

    @cached_property
    def are_measurements(self) -> np.ndarray:
        """Which columns hold numbers or dates with many different values."""
        are_ordered = np.array([kind in (Kind.NUMERIC, Kind.DATE) for kind in self.kinds], bool)
        return are_ordered & (count_distinct(self._thinned) >= MEASUREMENT_VALUES)

    def distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return how far apart pairs of rows are in each column, from 0 to 1. With a gap it is NaN."""
        return np.minimum(np.abs(self.X[first] - self.X[second]) / self._spreads, 1)

    @cached_property
    def _spreads(self) -> np.ndarray:
        """The span of each measurement's middle 80%. In any other column, values are simply equal or not."""
        ordered = np.sort(self._thinned, axis=0)
        last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)
        low, high = (ordered[(share * last).astype(int), np.arange(len(last))] for share in (0.1, 0.9))
        return np.where(self.are_measurements & (high > low), high - low, 1e-12)

    @property
    def _thinned(self) -> np.ndarray:
        return self.X[:: 1 + len(self) // 2_000]


def sample_size(columns: int) -> int:
    """Return the most rows to look at in a table of this width."""
    return int(np.clip(MOST_CELLS // max(columns, 1), FEWEST_ROWS, MOST_ROWS))


def count_distinct(X: np.ndarray) -> np.ndarray:
    """Return the number of different values in each column. A gap is no value."""
    rises = np.diff(np.sort(X, axis=0), axis=0) > 0
    return rises.sum(axis=0) + (~np.isnan(X)).any(axis=0)


def _numbers(values: pd.Series, rows: np.ndarray) -> np.ndarray:
    kind = kind_of(values)
    if kind is Kind.NUMERIC:
        return values.to_numpy()[rows]
    if kind is Kind.DATE:
        return (values.to_numpy()[rows] - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    codes = values.array.codes[rows] if kind is Kind.NOMINAL else pd.factorize(values.iloc[rows])[0]
    return np.where(codes < 0, np.nan, codes)
