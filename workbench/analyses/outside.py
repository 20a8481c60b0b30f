"""Which new rows are unlike the training cohort. They are flagged, and scored all the same."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits import describe_edit, resolve
from workbench.data.edits.columns import as_kind
from workbench.data.edits.edit import holds
from workbench.data.edits.rows import ORDERINGS, keep
from workbench.data.matrix import numbers, to_matrix
from workbench.data.new_rows import NewRows
from workbench.data.notices import Notice, Severity, note
from workbench.data.schema import Column, Kind, Role
from workbench.errors import Refusal
from workbench.wording import count, quoted

Flags = dict[str, np.ndarray]
"""Each reason, with the rows that it holds for."""
_LEAST_FOR_UNITS = 3


def outside_cohort(rows: NewRows, inputs: list[Column], ranges: np.ndarray) -> Flags:
    """Return why rows are unlike the training cohort. `ranges` holds each input's lowest and highest value."""
    flags = Flags()
    for text, data in rows.before_edits:
        flags |= _unselected(data, text)
    flags |= {f"{name} has a new label": is_new for name, is_new in rows.new_labels.items()}
    for column, is_outside, bounds in _out_of_range(rows.data, inputs, ranges):
        flags[f"{column.name} is outside {bounds}"] = is_outside
    return {reason: holds for reason, holds in flags.items() if holds.any()}


def outside_notices(rows: NewRows, inputs: list[Column], ranges: np.ndarray) -> list[Notice]:
    """Return a notice for each input that seems to be in other units, and one that counts the unlike rows."""
    notices = _unit_notices(rows.data, inputs, ranges, "the predictions")
    flags = outside_cohort(rows, inputs, ranges)
    if not flags:
        return notices
    names = [name for name, is_new in rows.new_labels.items() if is_new.any()]
    names += [column.name for column, _, _ in _out_of_range(rows.data, inputs, ranges)]
    is_unlike = np.any(list(flags.values()), axis=0)
    unlike = count(int(is_unlike.sum()), "row")
    where = f" (in {quoted(names)})" if names else ""
    text = f"The training cohort does not cover {unlike}{where}. Each is predicted, but trust it less."
    return [*notices, note(text)]


def outcome_unit_notices(data: Dataset, test: Dataset) -> list[Notice]:
    """Return a notice if a test table's outcomes are numbers that seem to be in other units."""
    targets = test.schema.columns_with_role(Role.TARGET)
    return _unit_notices(test, targets, training_ranges(data, targets), "the scores")


def _unit_notices(data: Dataset, columns: list[Column], ranges: np.ndarray, at_stake: str) -> list[Notice]:
    """Return a notice for each numeric column that lies mostly outside its training range."""
    notices = []
    for column, is_outside, bounds in _out_of_range(data, columns, ranges):
        cells = data.frame[column.name].dropna()
        outside = int(is_outside.sum())
        if column.kind is not Kind.NUMERIC or outside < max(_LEAST_FOR_UNITS, len(cells) / 2):
            continue
        finding = (
            f"In '{column.name}', {outside:,} of {len(cells):,} new values lie outside the training range"
        )
        advice = f"They may be in other units, which would make {at_stake} wrong."
        new_bounds = range_text(column, cells.min(), cells.max())
        text = f"{finding}: {new_bounds} against {bounds}. {advice}"
        notices.append(Notice(text, f"{finding}. {advice}", severity=Severity.DOUBT))
    return notices


def training_ranges(data: Dataset, inputs: list[Column]) -> np.ndarray:
    """Return each input's lowest and highest value in the rows that have an outcome."""
    assert data.schema.target is not None
    X = to_matrix(data, inputs).X[data.frame[data.schema.target.name].notna().to_numpy()]
    return np.column_stack([np.fmin.reduce(X, initial=np.nan), np.fmax.reduce(X, initial=np.nan)])


def _unselected(data: Dataset, text: str) -> Flags:
    """Return the rows that this edit would have left out of the study, as far as their known values tell."""
    edit, settings = resolve(text)
    if edit.id != "keep":
        return {}
    column = data.schema.find(settings["column"])
    if column is None:
        return {}
    test = settings["test"]
    if test in ORDERINGS:  # a column of codes may have been read as the target's labels
        data = as_kind(data, column.name, Kind.DATE if column.kind is Kind.DATE else Kind.NUMERIC)
    if test == "is":
        meets = _has_one_of(data, column, settings["values"])
    elif test == "is-not":
        meets = ~_has_one_of(data, column, settings["values"])
    else:
        meets = data.frame.index.isin(keep(data, **settings).frame.index)
    is_known = data.frame[column.name].notna().to_numpy()
    return {f"fails the selection '{describe_edit(text)}'": is_known & ~meets}


def _has_one_of(data: Dataset, column: Column, values: Sequence[str]) -> np.ndarray:
    # One at a time, because the new file need not hold every label that the edit names.
    found = np.zeros(len(data), bool)
    for value in values:
        with suppress(Refusal):
            found |= holds(data, column, [value]).to_numpy()
    return found


def _out_of_range(
    data: Dataset, inputs: list[Column], ranges: np.ndarray
) -> Iterator[tuple[Column, np.ndarray, str]]:
    """Yield each input that has values beyond its training range, with those rows and the range in words."""
    for column, (low, high) in zip(inputs, ranges, strict=True):
        if column.kind is not Kind.NOMINAL:
            values = numbers(data, column)
            is_outside = (values < low) | (values > high)
            if is_outside.any():
                yield column, is_outside, range_text(column, low, high)


def range_text(column: Column, low: float, high: float) -> str:
    if column.kind is Kind.DATE:
        return " to ".join(str(np.datetime64(int(np.floor(days)), "D")) for days in (low, high))
    return f"{low:.7g} to {high:.7g}"
