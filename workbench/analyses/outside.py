"""Which new rows are unlike the training cohort. They are flagged, and scored all the same."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits import describe_edit, resolve
from workbench.data.edits.columns import as_kind
from workbench.data.edits.rows import ORDERINGS, keep
from workbench.data.matrix import numbers, to_matrix
from workbench.data.new_rows import NewRows
from workbench.data.notices import Notice, Severity
from workbench.data.schema import Column, Kind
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
    notices = []
    names = [name for name, is_new in rows.new_labels.items() if is_new.any()]
    for column, is_outside, bounds in _out_of_range(rows.data, inputs, ranges):
        names.append(column.name)
        cells = rows.data.frame[column.name].dropna()
        outside = int(is_outside.sum())
        if column.kind is Kind.NUMERIC and outside >= max(_LEAST_FOR_UNITS, len(cells) / 2):
            finding = (
                f"In '{column.name}', {outside:,} of {len(cells):,} new values lie outside the training range"
            )
            advice = "They may be in other units, which would make the predictions wrong."
            found = range_text(column, cells.min(), cells.max())
            text = f"{finding}: {found} against {bounds}. {advice}"
            notices.append(Notice(text, f"{finding}. {advice}", severity=Severity.DOUBT))
    if flags := outside_cohort(rows, inputs, ranges):
        unlike = count(int(np.any(list(flags.values()), axis=0).sum()), "row")
        where = f" (in {quoted(names)})" if names else ""
        text = f"The training cohort does not cover {unlike}{where}. Each is predicted, but trust it less."
        notices.append(Notice(text, text))
    return notices


def training_ranges(data: Dataset, inputs: list[Column]) -> np.ndarray:
    """Return each input's lowest and highest value in the rows that have an outcome."""
    assert data.schema.target is not None
    X = to_matrix(data, inputs).X[data.frame[data.schema.target.name].notna().to_numpy()]
    return np.column_stack([np.fmin.reduce(X, initial=np.nan), np.fmax.reduce(X, initial=np.nan)])


def _unselected(data: Dataset, text: str) -> Flags:
    """The rows that this edit would have left out of the study, as far as their known values tell."""
    edit, settings = resolve(text)
    if edit.id != "keep" or (column := data.schema.find(settings["column"])) is None:
        return {}
    if settings["test"] in ORDERINGS:  # a column of codes may have been read as the target's labels
        data = as_kind(data, column.name, Kind.DATE if column.kind is Kind.DATE else Kind.NUMERIC)
    if settings["test"] in ("is", "is-not"):
        # One at a time, because the new file need not hold every label that the edit names.
        meets = np.zeros(len(data), bool)
        for value in settings["values"]:
            with suppress(Refusal):
                meets |= data.frame.index.isin(keep(data, column.name, "is", [value]).frame.index)
        meets ^= settings["test"] == "is-not"
    else:
        meets = data.frame.index.isin(keep(data, **settings).frame.index)
    return {
        f"fails the selection '{describe_edit(text)}'": ~meets & data.frame[column.name].notna().to_numpy()
    }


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
