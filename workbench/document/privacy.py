"""Keeping patients, and the user's folders, out of a file that is meant to be passed on."""

from dataclasses import replace
from pathlib import PureWindowsPath

from workbench.analyses.anonymous import QUOTING_EDITS, anonymous
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.results import Result
from workbench.data.dataset import Dataset
from workbench.data.edits import describe_edit, resolve
from workbench.data.notices import Notice
from workbench.data.schema import Column
from workbench.data.source import Source
from workbench.document.request import tables_of
from workbench.wording import count

FEWEST_ROWS = 5
"""A summary of fewer rows all but gives the rows."""


def names_rows(data: Dataset, column: Column) -> bool:
    """Whether an input's labels are so many that they may be names or free text."""
    return len(column.labels) > 2 and len(column.labels) > data.frame[column.name].count() / 3


def has_names(data: Dataset) -> bool:
    return any(names_rows(data, column) for column in data.schema.inputs)


def has_tiny_class(data: Dataset) -> bool:
    return any(0 < size < FEWEST_ROWS for size in data.class_counts.values())


def edit_words(data: Dataset, text: str, rows: bool) -> str:
    if rows or not _is_private(data, text):
        return describe_edit(text)
    return f"{resolve(text)[0].title} (values withheld)"


def command(result: Result, rows: bool) -> str:
    """The command that repeats a run from the folder that holds its files."""
    if isinstance(result, ImportedScores):
        return replace(result, path=file_name(result.path)).command()
    if isinstance(result, CompareResult):
        pairs = zip(result.analysis.sources, result.tables, strict=True)
        sources = tuple(_shareable(source, table.data, rows) for source, table in pairs)
        return replace(result.analysis, sources=sources).command()
    source = _shareable(result.analysis.source, result.data, rows)
    if isinstance(result, ClassifyResult) and (test := result.analysis.validation.test):
        validation = replace(result.analysis.validation, test=file_name(test))
        return replace(result.analysis, source=source, validation=validation).command()
    return replace(result.analysis, source=source).command()


def notices(result: Result, rows: bool) -> list[str]:
    """A run's notices. What the reader said of a file may quote its cells, so it is given in other words."""
    tables = [*tables_of(result), *([result.tested_data] if isinstance(result, ClassifyResult) else [])]
    if isinstance(result, CompareResult):
        # The reason that a file could not be read may name its folder, or quote a line of it.
        unread = "It could not be read or classified."
        own = (replace(table, error=unread) if table.data is None else table for table in result.tables)
        result = replace(result, tables=tuple(own))
    quoting = [] if rows else [notice for data in tables for notice in data.notices]
    said = [_without_cells(notice, quoting) for notice in dict.fromkeys(result.notices)]
    kept = list(dict.fromkeys(filter(None, said)))
    if withheld := said.count(""):
        kept.append(f"Not shown, in case cells are quoted: {count(withheld, 'notice')} on reading the data.")
    return kept


def _without_cells(notice: str, quoting: list[str]) -> str:
    """Return the notice in its shareable wording, if it ends in one that is `quoting`; empty if there is none."""
    for original in quoting:
        if notice.endswith(original):
            shareable = original.shareable if isinstance(original, Notice) else ""
            return shareable and notice.removesuffix(original) + shareable
    return notice


def file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it knows both kinds of slash, and projects travel between systems


def _shareable(source: Source, data: Dataset | None, rows: bool) -> Source:
    edits = [
        f"{resolve(text)[0].id}:WITHHELD" if not rows and _is_private(data, text) else text
        for text in source.edits
    ]
    return replace(source, path=file_name(source.path) or "FILE", edits=tuple(edits))


def _is_private(data: Dataset | None, text: str) -> bool:
    edit, settings = resolve(text)
    if edit.id not in QUOTING_EDITS:
        return False
    if data is None or text not in anonymous(data)[1]:
        return True
    column = data.schema.find(settings.get("column", ""))
    return column is not None and names_rows(data, column)
