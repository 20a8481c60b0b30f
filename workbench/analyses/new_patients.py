"""Patients whom a model has not seen, whether in a test file or under Predict."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.outside import outcome_unit_notices, outside_notices, training_ranges
from workbench.data.dataset import Dataset
from workbench.data.guessing.template import units_of
from workbench.data.new_rows import Recipe, middle_years, options_for_new_file
from workbench.data.notices import Notice, note
from workbench.data.options import ReadOptions
from workbench.data.schema import Role
from workbench.display.table import Table, data_table, score_format
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.tested import TestedRows
from workbench.wording import count

NAMING_ROLES = (Role.ID, Role.GROUP)


def read_test_file(data: Dataset, path: str, sheet: str | None) -> Dataset:
    """Return the patients of a test file, read as the training table was, with notices of how they differ."""
    as_read = data.origin.schema if data.origin else data.schema
    recipe = Recipe(
        options_for_new_file(data), as_read, data.edits, data.schema, units_of(data), middle_years(data)
    )
    rows = recipe.read_file(path, ReadOptions(sheet=sheet))
    inputs = data.schema.inputs
    notices = outside_notices(rows, inputs, training_ranges(data, inputs))
    return rows.data.with_notices(*notices, *outcome_unit_notices(data, rows.data))


def outcome_notices(test: Dataset, tested: TestedRows) -> list[Notice]:
    """Return the notices of reading the new patients, and one on those who cannot be scored."""
    notices = list(test.notices)
    if not len(tested.scored):
        notices.append(note(f"'{test.name}' has no outcomes, so there are predictions but no scores."))
    elif unknown := len(test) - len(tested.scored):
        notices.append(
            note(
                f"{count(unknown, 'test row')} with no known outcome, or a weight of 0, could not be scored."
            )
        )
    return notices


def prediction_table(
    outcome: Outcome,
    data: Dataset,
    scores: Any,
    *,
    chosen: np.ndarray | None = None,
    remarks: pd.DataFrame | None = None,
    values: bool = True,
) -> Table:
    """Return each prediction between the ids of its row and, with `values`, the row's other cells.

    `chosen` is a mask of the entries to list, and `remarks` has further columns with a line for each of those.
    """
    tested = scores.tested
    entries = np.argsort(tested.rows, kind="stable")
    if chosen is not None:
        entries = entries[chosen[entries]]
    rows = data_table(replace(data, frame=data.frame.iloc[tested.rows[entries]]))
    roles = pd.Series(
        [Role.ID, *(column.role for column in data.schema.columns)]
    )  # the first is the row's number
    naming = rows.frame.loc[:, roles.isin(NAMING_ROLES).to_numpy()]
    predicted = outcome.prediction_columns(scores, entries)
    if not len(tested.scored):
        predicted = predicted.dropna(axis=1, how="all")  # there is no truth to show
    parts = [naming, predicted] if remarks is None else [naming, predicted, remarks]
    if values:
        parts.append(rows.frame.loc[:, roles.isin([Role.INPUT, Role.IGNORED, Role.WEIGHT]).to_numpy()])

    numeric = predicted.select_dtypes("number")
    digits = score_format(numeric.to_numpy().ravel())
    formats = dict.fromkeys(range(naming.shape[1], naming.shape[1] + predicted.shape[1]), digits)
    frame = pd.concat(parts, axis=1)
    return replace(
        rows, title="Predictions", frame=frame, note=count(len(entries), "prediction"), formats=formats
    )
