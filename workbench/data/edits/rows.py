"""Edits that select rows. They shape the study's cohort, and are never applied to new patients."""

import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits.edit import Edit, holds, typed
from workbench.data.schema import Kind, Role
from workbench.errors import Refusal
from workbench.parameters import REQUIRED, Choice, ColumnName, Integer, Label

ORDERINGS = {"below": operator.lt, "at-most": operator.le, "above": operator.gt, "at-least": operator.ge}
TESTS = ("is", "is-not", *ORDERINGS, "is-known", "is-missing")


def keep(data: Dataset, column: str, test: str, values: Sequence[str]) -> Dataset:
    declared = data.schema[column]
    cells = data.frame[declared.name]
    if test in ("is-known", "is-missing"):
        return _select(data, cells.notna() == (test == "is-known"))
    if not values:
        raise Refusal(f"Give a value to compare '{declared.name}' with.")
    if test in ORDERINGS:
        if declared.kind not in (Kind.NUMERIC, Kind.DATE) or len(values) > 1:
            raise Refusal(f"The test '{test}' needs a numeric or date column and one value.")
        return _select(data, ORDERINGS[test](cells, typed(declared, values[0])))

    data = _select(data, cells.notna() & (holds(data, declared, values) == (test == "is")))
    if declared.kind is not Kind.NOMINAL:
        return data
    # Labels that the user ruled out are no longer part of the study.
    cells = data.frame[declared.name].cat.remove_unused_categories()
    return data.with_column(declared.name, replace(declared, labels=tuple(cells.cat.categories)), cells)


def first(data: Dataset, n: int) -> Dataset:
    if data.schema.target is None:
        raise Refusal("Choose a target first: this edit counts rows by class.")
    classes = data.frame[data.schema.target.name]
    return _select(data, classes.groupby(classes).cumcount() < n)


def duplicated(data: Dataset) -> np.ndarray:
    """Rows that repeat an earlier row's inputs, class and group."""
    names = [column.name for column in data.schema.having(Role.INPUT, Role.TARGET, Role.GROUP)]
    return data.frame[names].duplicated().to_numpy() if names else np.zeros(len(data), bool)


def drop_duplicates(data: Dataset) -> Dataset:
    return _select(data, ~duplicated(data))


def drop_incomplete(data: Dataset) -> Dataset:
    names = [column.name for column in data.schema.having(Role.INPUT, Role.TARGET)]
    return _select(data, data.frame[names].notna().all(axis=1))


def _select(data: Dataset, chosen: np.ndarray) -> Dataset:
    return replace(data, frame=data.frame[chosen])


EDITS = (
    Edit(
        "keep",
        "Select rows by condition",
        "Keep the rows that meet a condition. A gap meets none but 'is-missing'.",
        "Keep rows where {column} {test} {values}",
        keep,
        (
            ColumnName("column", REQUIRED, "The column to test."),
            Choice("test", "is", "How the column is compared.", TESTS),
            Label("values", (), "What it is compared with.", many=True, when=("test", TESTS[:-2])),
        ),
    ),
    Edit(
        "first",
        "First rows of each class",
        "Keep the first rows of each class, in the file's order. Scores then hold for these class shares only.",
        "First {n} rows of each class",
        first,
        (Integer("n", 100, "Rows to keep of each class.", title="Rows"),),
    ),
    Edit(
        "drop-duplicates",
        "Drop duplicate rows",
        "Keep only the first of the rows that have the same inputs, class and group.",
        "Drop duplicate rows",
        drop_duplicates,
    ),
    Edit(
        "drop-incomplete",
        "Drop incomplete rows",
        "Remove the rows that have a gap in an input or in the target.",
        "Drop incomplete rows",
        drop_incomplete,
    ),
)
