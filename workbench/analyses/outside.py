"""Which new rows are unlike the training cohort. They are flagged, and scored all the same."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits import describe_edit, resolve
from workbench.data.edits.columns import as_kind
from workbench.data.edits.rows import ORDERINGS, keep
from workbench.data.schema import Column, Kind
from workbench.errors import Refusal

Flags = dict[str, np.ndarray]
"""Each reason, with the rows that it holds for."""


def unselected(data: Dataset, text: str) -> Flags:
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


def unseen_labels(data: Dataset, inputs: list[Column]) -> Flags:
    """`data` is as it was read, before such labels become gaps."""
    flags = Flags()
    for column in inputs:
        if column.kind is Kind.NOMINAL:
            name = data.schema[column.name].name
            cells = as_kind(data, name, Kind.NOMINAL).frame[name]
            flags[f"{column.name} has a new label"] = (cells.notna() & ~cells.isin(column.labels)).to_numpy()
    return flags


def out_of_range(X: np.ndarray, inputs: list[Column], ranges: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    for column, values, (low, high) in zip(inputs, X.T, ranges, strict=True):
        if column.kind is not Kind.NOMINAL:
            yield (
                f"{column.name} is outside {range_text(column, low, high)}",
                (values < low) | (values > high),
            )


def range_text(column: Column, low: float, high: float) -> str:
    if column.kind is Kind.DATE:
        return " to ".join(str(np.datetime64(int(np.floor(days)), "D")) for days in (low, high))
    return f"{low:.7g} to {high:.7g}"
