"""Keeping patients, and the user's folders, out of a file that is meant to be passed on."""

from dataclasses import replace
from pathlib import PureWindowsPath

from workbench.data.anonymous import QUOTING_EDITS, anonymous
from workbench.data.dataset import Dataset
from workbench.data.edits import describe_edit, resolve
from workbench.data.schema import Column
from workbench.data.source import Source
from workbench.data.yes_no import is_yes_no

FEWEST_ROWS = 5
"""A summary of fewer rows all but gives the rows."""


def is_few(rows: int) -> bool:
    """Return whether there are rows, but too few to be summed up."""
    return 0 < rows < FEWEST_ROWS


def names_rows(data: Dataset, column: Column) -> bool:
    """Return whether an input's labels are so many that they may be names or free text."""
    return len(column.labels) > 2 and len(column.labels) > data.frame[column.name].count() / 3


def has_names(data: Dataset) -> bool:
    return any(names_rows(data, column) for column in data.schema.inputs)


def inputs_with_rare_labels(data: Dataset) -> list[Column]:
    """Return the inputs of which only a few of the rows with an outcome have some label, or some answer."""
    target = data.schema.target
    has_outcome = data.frame[target.name].notna() if target else slice(None)
    return [
        column
        for column in data.schema.inputs
        if column.labels or is_yes_no(column, data.frame[column.name])
        if any(map(is_few, data.frame[column.name][has_outcome].value_counts()))
    ]


def edit_words(data: Dataset, text: str, *, is_private: bool) -> str:
    """Return an edit in words, without the cells that it quotes if it `is_private`."""
    if is_private and _quotes_patients(data, text):
        return f"{resolve(text)[0].title} (values withheld)"
    return describe_edit(text)


def file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it knows both kinds of slash, and projects travel between systems


def shareable_source(source: Source, data: Dataset | None, *, is_private: bool) -> Source:
    """Return the source as it would be given in its own folder. `data` is its table, if that could be read."""
    edits = [
        f"{resolve(text)[0].id}:WITHHELD" if is_private and _quotes_patients(data, text) else text
        for text in source.edits
    ]
    return replace(source, path=file_name(source.path) or "FILE", edits=tuple(edits))


def _quotes_patients(data: Dataset | None, text: str) -> bool:
    edit, settings = resolve(text)
    if edit.id not in QUOTING_EDITS:
        return False
    if data is None or text not in anonymous(data)[1]:
        return True
    column = data.schema.find(settings.get("column", ""))
    return column is not None and names_rows(data, column)
