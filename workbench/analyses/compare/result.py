"""A grid of tables by models. It may be unfinished, or hold only scores from elsewhere."""

import shlex
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.registry import Configured
from workbench.wording import distinct_names

if TYPE_CHECKING:
    from workbench.analyses.compare.request import Compare

DEFAULT_METRIC = "balanced_accuracy"


@dataclass(frozen=True, eq=False)
class TableResult:
    name: str
    cells: tuple[ModelResult | None, ...]
    """One for each model; `None` until it is finished."""
    data: Dataset | None = None
    tested: TestedRows | None = None
    notices: tuple[str, ...] = ()
    error: str | None = None
    """Why no model could run on it."""

    def score(self, place: int, metric: str) -> float:
        cell, data = self.cells[place], self.data
        if cell is None or cell.scores is None or data is None:
            return np.nan
        return cell.scores.metric(
            metric, None if data.positive is None else list(data.class_counts).index(data.positive)
        )


@dataclass(frozen=True, eq=False)
class CompareResult:
    analysis: "Compare"
    names: tuple[str, ...]
    """Of the models, by their SPECs."""
    models: tuple[Configured, ...]
    tables: tuple[TableResult, ...]
    remarks: tuple[str, ...]
    seconds: float

    @property
    def waiting(self) -> int:
        return sum(cell is None for table in self.tables if not table.error for cell in table.cells)

    @property
    def notices(self) -> list[str]:
        """What concerns the whole run, then failures, then each table's own."""
        failures = [f"{table.name} was left out. {table.error}" for table in self.tables if table.error]
        cells = [(table.name, cell) for table in self.tables for cell in table.cells if cell]
        failures += [f"{name}: {cell.notices[0]}" for name, cell in cells if cell.error]
        own = [f"{table.name}: {notice}" for table in self.tables for notice in table.notices]
        return [
            *self.remarks,
            *failures,
            *own,
            *(f"{name}: {each}" for name, cell in cells if not cell.error for each in cell.notices),
        ]

    def scores(self, metric: str, titles: bool = False) -> pd.DataFrame:
        """A row for each table and a column for each model, with NaN where there is no score."""
        names = distinct_names([model.title for model in self.models]) if titles else list(self.names)
        values = [[table.score(place, metric) for place in range(len(names))] for table in self.tables]
        return pd.DataFrame(values, [table.name for table in self.tables], names)

    def classified(self, position: int) -> ClassifyResult | None:
        """One table's finished cells as the Classify tab would have them, for its tables and paired tests."""
        table, asked = self.tables[position], self.analysis
        cells = tuple(cell for cell in table.cells if cell)
        if table.data is None or table.tested is None or not cells:
            return None
        analysis = Classify(Source.of(table.data), asked.models, asked.steps, asked.seed, asked.validation)
        no_baseline = replace(cells[0], scores=None)
        return ClassifyResult(
            analysis, table.data, table.data, table.tested, cells, no_baseline, table.notices, self.seconds
        )


@dataclass(frozen=True, eq=False)
class ImportedScores:
    """A grid of scores from elsewhere, which can only be tested."""

    path: str
    frame: pd.DataFrame
    seconds: float = 0.0

    kind = "scores"

    @property
    def notices(self) -> list[str]:
        return self.frame.attrs.get("notices", [])

    @property
    def analysis(self) -> "ImportedScores":
        return self

    def command(self) -> str:
        return shlex.join(["workbench", "compare", "--scores", self.path])

    def scores(self, metric: str, titles: bool = False) -> pd.DataFrame:
        return self.frame
