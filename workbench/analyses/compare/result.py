"""What a run of Compare leaves behind: each model's predictions on each table. It may be unfinished."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.compare.comparison import Absence, Comparison, Criterion
from workbench.analyses.models import ValidationAnalysis
from workbench.analyses.options import METRIC
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity, gravest_first
from workbench.data.source import Source
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import Medium, Option, Subject
from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.paired import check_metric
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.kinds import kind_of_outcome, outcome_of
from workbench.registry import Configured
from workbench.wording import count, distinct_names

UNREAD = "It could not be read or classified."
"""It stands in a report for the reader's own reason, which may name a folder or quote a line of the file."""


@dataclass(frozen=True, eq=False)
class TableResult:
    """One row of the grid."""

    name: str
    cells: tuple[ModelResult | None, ...]
    """Each model's result, which is `None` until it is finished."""
    data: Dataset | None = None
    tested: TestedRows | None = None
    notices: tuple[Notice, ...] = ()
    error: Notice | None = None
    """Why no model could run on it."""

    @cached_property
    def outcome(self) -> Outcome:
        """The outcome of a table that was not left out."""
        assert self.data is not None
        return outcome_of(self.data)

    def score(self, column: int, metric: str) -> float:
        """Return one model's score, or NaN if it has none."""
        cell = self.cells[column]
        if cell is None or cell.scores is None:
            return np.nan
        return self.outcome.metric(cell.scores, metric)

    def left_out_notice(self) -> Notice:
        assert self.error is not None
        opening = f"{self.name} was left out."
        shareable = self.error.shareable or UNREAD
        return Notice(f"{opening} {self.error}", f"{opening} {shareable}", severity=Severity.FAILURE)


@dataclass(frozen=True, eq=False)
class CompareResult(Comparison):
    analysis: ValidationAnalysis["CompareResult"]
    names: tuple[str, ...]
    """The models' SPECs, made distinct."""
    models: tuple[Configured, ...]
    tables: tuple[TableResult, ...]
    remarks: tuple[Notice, ...]
    """The notices that concern the whole run."""
    seconds: float

    @property
    def outcome(self) -> type[Outcome]:
        """The kind of outcome that its tables share. Each table has its own target."""
        return kind_of_outcome(next(iter(self.datasets), None))

    @property
    def title(self) -> str:
        datasets = self.datasets
        return f"Comparison on {datasets[0].name if len(datasets) == 1 else count(len(datasets), 'table')}"

    @property
    def caption(self) -> str:
        models = ", ".join(model.title for model in self.models)
        return f"{count(len(self.tables), 'table')} · {self.analysis.validation} · {models}"

    @property
    def datasets(self) -> Sequence[Dataset]:
        return [table.data for table in self.tables if table.data is not None]

    def tested_models(self) -> Iterator[tuple[Dataset, ModelResult]]:
        for table in self.tables:
            if table.data is not None:
                yield from ((table.data, cell) for cell in table.cells if cell)

    @property
    def table_count(self) -> int:
        return len(self.tables)

    @property
    def waiting(self) -> int:
        return sum(cell is None for table in self.tables if not table.error for cell in table.cells)

    @property
    def notices(self) -> tuple[Notice, ...]:  # type: ignore[override]
        left_out = [table.left_out_notice() for table in self.tables if table.error]
        of_tables = [notice.about(table.name) for table in self.tables for notice in table.notices]
        of_cells = [
            notice.about(table.name)
            for table in self.tables
            for cell in filter(None, table.cells)
            for notice in cell.notices
        ]
        return gravest_first([*self.remarks, *left_out, *of_tables, *of_cells])

    def notices_for(self, subject: Subject[Any]) -> Sequence[Notice]:
        notices = super().notices_for(subject)
        if subject.medium is not Medium.REPORT:
            return notices
        # Even a report with patients' rows names none of the user's folders.
        left_out = {table.left_out_notice() for table in self.tables if table.error}
        return [_as_shared(notice) if notice in left_out else notice for notice in notices]

    @property
    def criterion_option(self) -> Option[Any]:
        return METRIC

    def criterion(self, picks: Mapping[str, Any]) -> Criterion:
        outcome = self.outcome
        picked = picks.get(METRIC.id)
        name = str(picked) if picked in outcome.metrics else outcome.default_metric
        metric = outcome.metrics[name]
        return Criterion(
            metric=name,
            higher_is_better=metric.higher_is_better,
            heading=f"The {metric.in_sentence}",
            origin=f"{metric.title} by {self.analysis.validation}",
            has_units=metric.has_units,
        )

    def model_names(self, titles: bool = False) -> list[str]:
        return distinct_names(model.title for model in self.models) if titles else list(self.names)

    def scores(self, metric: str | None = None, titles: bool = False) -> pd.DataFrame:
        metric = metric or self.outcome.default_metric
        if self.datasets:
            check_metric(self.outcome, metric)
        names = self.model_names(titles)
        values = [[table.score(column, metric) for column in range(len(names))] for table in self.tables]
        return pd.DataFrame(values, index=[table.name for table in self.tables], columns=names)

    def absence(self, row: int, column: int) -> Absence | None:
        table = self.tables[row]
        cell = table.cells[column]
        if table.error:
            return Absence("left out", table.error)
        if cell is None:
            return Absence("…", "This cell is not finished.")
        return Absence("failed", cell.error) if cell.error else None

    def agreement(self, row: int, column: int) -> Table | Chart:
        if absence := self.absence(row, column):
            raise Refusal(absence.reason)
        table = self.tables[row]
        cell = table.cells[column]
        assert cell is not None
        shown = table.outcome.agreement_chart(cell.scores) or table.outcome.agreement_table(cell.scores)
        return replace(shown, note=f"{cell.configured.title} on {table.name}. {shown.note}")

    def classified(self, row: int) -> ClassifyResult | None:
        table = self.tables[row]
        cells = tuple(filter(None, table.cells))
        if table.data is None or table.tested is None or not cells:
            return None
        asked = self.analysis
        return ClassifyResult(
            analysis=Classify(Source.of(table.data), asked.models, asked.steps, asked.seed, asked.validation),
            data=table.data,
            tested_data=table.data,
            tested=table.tested,
            models=cells,
            baseline=replace(cells[0], scores=None),  # a comparison runs no baseline of its own
            notices=table.notices,
            seconds=self.seconds,
        )

    def figures(self) -> pd.DataFrame:
        grids = [self.scores(metric).add_suffix(f", {metric}") for metric in self.outcome.metrics]
        return pd.concat(grids, axis=1)

    def as_run(self) -> Self:
        return replace(self, analysis=self.analysis.with_settings_of(self.models))

    def check_positions(self) -> None:
        for row, table in enumerate(self.tables):
            if len(table.cells) != len(self.models):
                raise ValueError("a comparison does not fit its models")
            if classified := self.classified(row):
                classified.check_positions()


def _as_shared(notice: Notice) -> Notice:
    return Notice(notice.shareable, notice.shareable, severity=notice.severity)
