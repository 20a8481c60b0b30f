"""What is in a table: its columns, its classes, which inputs matter, and what the steps make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.analyses.checks import leak_notices, table_notices
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, numbers, to_matrix
from workbench.data.notices import fixes_of
from workbench.data.sampling import sampled
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.engine import StopFlag
from workbench.errors import exit_refused
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Ranker, Registry, Step

BARS = 16
PREVIEW_ROWS = 20_000
"""Rankings and previews of a larger table are made from a sample of this size."""


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    column: Column
    missing: int
    distinct: int
    histogram: np.ndarray
    """Rows in each bar by class, with a last column for rows without a class."""
    mean: float = np.nan
    deviation: float = np.nan
    quartiles: tuple[float, ...] = ()
    """From the minimum to the maximum; dates are days since 1970."""
    label_counts: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Profile:
    data: Dataset
    columns: tuple[ColumnProfile, ...]
    notices: tuple[str, ...]

    @property
    def imbalance_ratio(self) -> float:
        """The largest class over the smallest that has rows."""
        sizes = [rows for rows in self.data.class_counts.values() if rows]
        return max(sizes) / min(sizes) if sizes else np.nan


def profile(data: Dataset) -> Profile:
    matrix = to_matrix(data)
    shade = np.where(matrix.y < 0, len(matrix.classes), matrix.y)
    columns = tuple(_column(data, column, shade, len(matrix.classes) + 1) for column in data.schema.columns)
    # The window shows only the first few, so those that offer a fix come before the other remarks.
    remarks = sorted([*data.notices, *table_notices(data, matrix)], key=lambda notice: not fixes_of(notice))
    return Profile(data, columns, (*leak_notices(data, matrix), *remarks))


def _column(data: Dataset, column: Column, shade: np.ndarray, shades: int) -> ColumnProfile:
    def histogram(bar: np.ndarray, bars: int) -> np.ndarray:
        cells = bar.astype(np.intp) * shades + shade[known]
        return np.bincount(cells, minlength=bars * shades).reshape(bars, shades)

    nothing = np.zeros((0, shades), int)
    if column.kind is Kind.STRING:
        cells = data.frame[column.name]
        return ColumnProfile(column, int(cells.isna().sum()), cells.nunique(), nothing)
    values = numbers(data, column)
    known = ~np.isnan(values)
    values, missing = values[known], int((~known).sum())
    if not len(values):
        return ColumnProfile(column, missing, 0, nothing, label_counts=(0,) * len(column.labels))

    if column.kind is Kind.NOMINAL:
        counts = np.bincount(values.astype(np.intp), minlength=len(column.labels))
        bars = histogram(values, len(counts)) if len(counts) <= 3 * BARS else nothing
        return ColumnProfile(
            column, missing, int((counts > 0).sum()), bars, label_counts=tuple(counts.tolist())
        )
    ordered = np.sort(values)
    levels = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    if len(levels) <= BARS:
        bars = histogram(np.searchsorted(levels, values), len(levels))
    else:
        bars = histogram(np.minimum((values - levels[0]) / np.ptp(levels) * BARS, BARS - 1), BARS)
    quartiles = np.interp(np.linspace(0, len(ordered) - 1, 5), np.arange(len(ordered)), ordered)
    deviation = values.std(ddof=1) if len(values) > 1 else np.nan
    return ColumnProfile(column, missing, len(levels), bars, values.mean(), deviation, tuple(quartiles))


def rank_inputs(data: Dataset, ranker: str, registry: Registry, stop: StopFlag | None = None) -> pd.Series:
    """The inputs' scores, best first. They come from the whole table, so they are for looking at only."""
    matrix = cohort_of(sampled(data)).matrix
    configured, fold = registry.configure(Ranker.kind, ranker), _whole(matrix, stop)
    estimator = configured.make(fold.context(matrix))
    with exit_refused():
        estimator.fit(matrix.X, matrix.y, **fold.fit_arguments(configured.plugin.takes, matrix))
    scores = pd.Series(estimator.feature_importances_, [feature.name for feature in matrix.features])
    return scores.sort_values(ascending=False, kind="stable")


def preview_steps(
    data: Dataset, steps: Sequence[str], registry: Registry, stop: StopFlag | None = None
) -> Dataset:
    """The table after its steps. It is for looking at only: evaluation refits them on each training part."""
    configured, data = [registry.configure(Step.kind, step) for step in steps], sampled(data)
    supervised = any(
        isinstance(step.plugin, Step) and step.plugin.uses_classes(step.settings) for step in configured
    )
    matrix = _whole(cohort_of(data).matrix if supervised else to_matrix(data), stop).after(configured).train

    columns = [Column(f.name, Kind.NOMINAL if f.labels else Kind.NUMERIC, f.labels) for f in matrix.features]
    values = list(matrix.X.T)
    if data.schema.target:
        columns.append(replace(data.schema.target, role=Role.TARGET))
        values.append(matrix.y)
    frame = pd.DataFrame(
        {column.name: _cells(column, own) for column, own in zip(columns, values, strict=True)}
    )
    return Dataset(data.name, frame, Schema(tuple(columns)))


def _cells(column: Column, values: np.ndarray) -> np.ndarray | pd.Categorical:
    if column.kind is Kind.NUMERIC:
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(np.intp), list(column.labels))


def _whole(matrix: Matrix, stop: StopFlag | None) -> Preparer:
    return Preparer(matrix, matrix.X[:0], seed=1, stop=stop or StopFlag())
