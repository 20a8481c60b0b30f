"""Edits that select rows. They shape the study's cohort, and are never applied to new patients."""

import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits.edit import Edit, holds, typed
from workbench.data.notices import Notice, note
from workbench.data.schema import Kind, Role
from workbench.errors import Refusal
from workbench.notation.parameters import REQUIRED, Choice, ColumnName, Integer, Label
from workbench.wording import count, quoted

ORDERINGS = {"below": operator.lt, "at-most": operator.le, "above": operator.gt, "at-least": operator.ge}
TESTS_WITH_VALUES = ("is", "is-not", *ORDERINGS)
TESTS = (*TESTS_WITH_VALUES, "is-known", "is-missing")


def keep(data: Dataset, column: str, test: str, values: Sequence[str]) -> Dataset:
    """Return the rows whose `column` passes the `test` against the `values`."""
    declared = data.schema[column]
    cells = data.frame[declared.name]
    if test == "is-known":
        return _select(data, cells.notna())
    if test == "is-missing":
        return _select(data, cells.isna())
    if not values:
        raise Refusal(f"Give a value to compare '{declared.name}' with.")
    if test in ORDERINGS:
        if declared.kind not in (Kind.NUMERIC, Kind.DATE) or len(values) > 1:
            raise Refusal(f"The test '{test}' needs a numeric or date column and one value.")
        return _select(data, ORDERINGS[test](cells, typed(declared, values[0])))

    is_listed = holds(data, declared, values)
    meets = is_listed if test == "is" else ~is_listed
    data = _select(data, cells.notna() & meets)
    if declared.kind is not Kind.NOMINAL:
        return data
    # Labels that the user ruled out are no longer part of the study.
    cells = data.frame[declared.name].cat.remove_unused_categories()
    return data.with_column(declared.name, replace(declared, labels=tuple(cells.cat.categories)), cells)


def first(data: Dataset, n: int) -> Dataset:
    """Return the first `n` rows of each class."""
    if data.schema.target is None:
        raise Refusal("Choose a target first: this edit counts rows by class.")
    if data.schema.target.kind is Kind.NUMERIC:
        raise Refusal(
            f"This edit counts rows by class, and the target '{data.schema.target.name}' is a number."
        )
    classes = data.frame[data.schema.target.name]
    return _select(data, classes.groupby(classes).cumcount() < n)


def duplicated(data: Dataset, columns: Sequence[str] = ()) -> np.ndarray:
    """Return which rows repeat an earlier one in these columns, or else in every column."""
    if not columns and any(
        data.frame[column.name].is_unique for column in data.schema.columns_with_role(Role.ID)
    ):
        return np.zeros(len(data), bool)
    names = [data.schema[name].name for name in columns] or data.schema.names
    return data.frame[names].duplicated().to_numpy()


def drop_duplicates(data: Dataset, columns: Sequence[str]) -> Dataset:
    repeats = duplicated(data, columns)
    compared = quoted(columns) if columns else "every column"
    if not repeats.any():
        return data.with_notices(note(f"No row repeats another in {compared}, so none was dropped."))
    finding = f"Dropped {count(repeats.sum(), 'row')} that repeated an earlier one in {compared}"
    numbers = quoted(data.frame.index[repeats] + 1, 10).replace("'", "")
    return _select(data, ~repeats).with_notices(Notice(f"{finding}: {numbers}.", f"{finding}."))


def drop_incomplete(data: Dataset) -> Dataset:
    names = [column.name for column in data.schema.columns_with_role(Role.INPUT, Role.TARGET)]
    return _select(data, data.frame[names].notna().all(axis=1))


def _select(data: Dataset, chosen: np.ndarray) -> Dataset:
    return replace(data, frame=data.frame[chosen])


EDITS = (
    Edit(
        id="keep",
        title="Select rows by condition",
        help="Keep the rows that meet a condition. A gap meets none but 'is-missing'.",
        summary="Keep rows where {column} {test} {values}",
        apply=keep,
        parameters=(
            ColumnName("column", REQUIRED, "The column to test."),
            Choice("test", "is", "How the column is compared.", TESTS),
            Label("values", (), "What it is compared with.", many=True, when=("test", TESTS_WITH_VALUES)),
        ),
    ),
    Edit(
        id="first",
        title="First rows of each class",
        help="Keep the first rows of each class, in the file's order. Scores then hold for these class shares only.",
        summary="First {n} rows of each class",
        apply=first,
        parameters=(Integer("n", 100, "Rows to keep of each class.", title="Rows"),),
    ),
    Edit(
        id="drop-duplicates",
        title="Drop duplicate rows",
        help="Keep only the first of the rows that are the same in every column, ids and dates too.",
        summary=lambda settings: "Drop duplicate rows" + (" by {columns}" if settings["columns"] else ""),
        apply=drop_duplicates,
        parameters=(ColumnName("columns", (), "Compare only these columns.", many=True, title="Only by"),),
    ),
    Edit(
        id="drop-incomplete",
        title="Drop incomplete rows",
        help="Remove the rows that have a gap in an input or in the target.",
        summary="Drop incomplete rows",
        apply=drop_incomplete,
    ),
)
