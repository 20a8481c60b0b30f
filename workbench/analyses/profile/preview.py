"""What the steps make of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.tables import overview
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.sampling import SAMPLE_ROWS, sampled
from workbench.data.schema import Column, Kind, Schema
from workbench.display.table import Table, data_table
from workbench.display.view import Medium, Reported, Subject, View
from workbench.engine import StopFlag
from workbench.errors import Refusal
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.kinds import cohort_of, outcome_in
from workbench.registry import Configured, Registry, Step

SEED = 1


def suited_steps(data: Dataset, steps: Sequence[str], registry: Registry) -> list[Configured]:
    """Return the steps, or refuse one that the table's outcome cannot have."""
    configured = [registry.configure(Step.kind, step) for step in steps]
    if outcome := outcome_in(data.schema):
        for step in configured:
            outcome.check_step(step)
    return configured


def preview_steps(
    data: Dataset, steps: Sequence[str], registry: Registry, stop: StopFlag | None = None
) -> Dataset:
    """Return the table after its steps. It is for looking at only: a run refits them on each training part."""
    configured = suited_steps(data, steps, registry)
    data = sampled(data)
    outcome = outcome_in(data.schema)
    if any(step.uses_classes for step in configured):
        table = cohort_of(data).matrix
    elif outcome:
        table = outcome.encode(data)
    else:
        table = to_matrix(data)
    as_classes = outcome.as_classes if outcome else lambda unchanged: unchanged
    whole = Preparer(table, table.X[:0], seed=SEED, stop=stop or StopFlag(), as_classes=as_classes)
    return _as_dataset(whole.after(configured).train, data)


def _as_dataset(table: Matrix, original: Dataset) -> Dataset:
    """Return a matrix as a table of its features, followed by the original's target."""
    columns = [
        Column(feature.name, Kind.NOMINAL if feature.labels else Kind.NUMERIC, feature.labels)
        for feature in table.features
    ]
    cells = {column.name: _cells(column, values) for column, values in zip(columns, table.X.T, strict=True)}
    if target := original.schema.target:
        columns.append(target)
        cells[target.name] = _cells(target, table.y)
    return Dataset(original.name, pd.DataFrame(cells), Schema(tuple(columns)))


def _cells(column: Column, values: np.ndarray) -> np.ndarray | pd.Categorical:
    if column.kind is Kind.NUMERIC:
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(np.intp), list(column.labels))


def _preview(subject: Subject[Profile]) -> Table:
    profile = subject.result
    if not profile.steps:
        where = "on the left" if subject.medium is Medium.WINDOW else "with --step"
        raise Refusal(f"Add a step {where} to see what it makes of the table.")
    after = preview_steps(profile.data, profile.steps, subject.plugins, subject.control.stop)
    source = f"a sample of {SAMPLE_ROWS:,} rows" if len(profile.data) > SAMPLE_ROWS else "the whole table"
    note = f"{overview(after)}. A preview from {source}; in a run, each fold learns its own."
    return replace(data_table(after), title="After the steps", note=note, number_format=".4g")


AFTER_THE_STEPS: View[Profile] = View(
    id="after-steps",
    title="After the steps",
    content=_preview,
    reported=Reported.IF_OPENED,
    shows_rows=True,
)
