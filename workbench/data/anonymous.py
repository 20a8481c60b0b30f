"""What a model needs to know of its training table, without what could name a patient."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from workbench.data.dataset import Dataset
from workbench.data.edits import resolve
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.yes_no import is_yes_no

QUOTING_EDITS = ("keep", "recode", "missing")
"""These repeat values from the columns that they name."""


def anonymous(data: Dataset) -> tuple[Schema, tuple[str, ...], Schema]:
    """Return the schema as read, the edits, and the schema as trained.

    Only the inputs and the target keep their labels, and an edit that could name a patient is left out.
    """
    as_read = data.origin.schema if data.origin else data.schema
    trace = _trace_edits(as_read, data.edits)
    used = data.schema.columns_with_role(Role.INPUT, Role.TARGET)
    used_as_read = {trace.name_as_read(column) for column in used}

    private = {column.name for column in as_read.columns if _names_patients(column)}
    private |= {trace.name_as_read(column) for column in data.schema.columns if _names_patients(column)}
    private |= trace.made_identifiers
    private -= used_as_read
    # One exact date or number of an unused column, such as a birthday, can name a patient. A bound cannot.
    private_if_exact = {column.name for column in as_read.columns if column.kind is not Kind.NOMINAL}
    private_if_exact -= used_as_read

    edits = []
    for text, quotation in trace.quotations:
        withheld = private | private_if_exact if quotation and quotation.is_exact else private
        if quotation is None or quotation.columns - withheld:
            edits.append(text)
    trained = _with_labels_of(_with_yes_no_marked(data), {column.name for column in used})
    return _with_labels_of(as_read, used_as_read), tuple(edits), trained


class _Quotation(NamedTuple):
    """What an edit repeats of the table's values."""

    columns: set[str]
    is_exact: bool
    """Whether it gives values, and not just a bound."""


@dataclass
class _Trace:
    """What a table's edits did, with each column under the name that it was read with."""

    names_as_read: dict[str, str]
    """The key is the column's present name, in lower case."""
    quotations: list[tuple[str, _Quotation | None]] = field(default_factory=list)
    """Each edit, with what it quotes."""
    made_identifiers: set[str] = field(default_factory=set)

    def name_as_read(self, column: Column) -> str:
        return self.names_as_read.get(column.name.casefold(), column.name)


def _trace_edits(as_read: Schema, edits: Sequence[str]) -> _Trace:
    names = {name.casefold(): name for name in as_read.names}
    trace = _Trace(names)
    for text in edits:
        edit, settings = resolve(text)
        mentioned = settings.get("columns", [settings.get("column", "")])
        columns = {names.get(name.casefold(), "") for name in mentioned}
        quotation = None
        if edit.id in QUOTING_EDITS:
            quotation = _Quotation(columns, is_exact=settings.get("test", "is") in ("is", "is-not"))
        trace.quotations.append((text, quotation))
        if edit.id == "rename":
            names[settings["to"].strip().casefold()] = names.pop(settings["column"].casefold(), "")
        elif edit.id == "role" and settings["role"] in (Role.ID, Role.GROUP):
            trace.made_identifiers |= columns - {""}
    return trace


def _with_yes_no_marked(data: Dataset) -> Schema:
    columns = (
        replace(column, yes_no=True) if column.role is Role.INPUT and is_yes_no(column, values) else column
        for column, (_, values) in zip(data.schema.columns, data.frame.items(), strict=True)
    )
    return replace(data.schema, columns=tuple(columns))


def _names_patients(column: Column) -> bool:
    return column.role in (Role.ID, Role.GROUP) or column.kind is Kind.STRING


def _with_labels_of(schema: Schema, names: set[str]) -> Schema:
    """Return the schema without the labels of any but the named columns."""
    columns = (column if column.name in names else replace(column, labels=()) for column in schema.columns)
    return replace(schema, columns=tuple(columns))
