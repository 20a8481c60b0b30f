"""What a model needs to know of its training table, without what could name a patient."""

from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.data.edits import resolve
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.yes_no import is_yes_no

QUOTING_EDITS = ("keep", "recode", "missing")
"""These repeat values from the columns that they name."""


def anonymous(data: Dataset) -> tuple[Schema, tuple[str, ...], Schema]:
    """The schema as read, the edits, and the schema as trained. Only columns that matter keep their labels."""
    as_read = data.origin.schema if data.origin else data.schema
    # Columns are followed through their renamings by the name that they were read with.
    first = {name.casefold(): name for name in as_read.names}
    private = {column.name for column in as_read.columns if _names_patients(column)}
    quoting: list[tuple[str, set[str | None]]] = []
    exact: set[str] = set()
    for text in data.edits:
        edit, settings = resolve(text)
        named = {first.get(name.casefold()) for name in settings.get("columns", [settings.get("column", "")])}
        quoting.append((text, named if edit.id in QUOTING_EDITS else {None}))
        if edit.id in QUOTING_EDITS and settings.get("test", "is") in ("is", "is-not"):
            exact.add(text)
        if edit.id == "rename":
            first[settings["to"].strip().casefold()] = first.pop(settings["column"].casefold(), "")
        elif edit.id == "role" and settings["role"] in (Role.ID, Role.GROUP):
            private |= set(filter(None, named))

    def read_as(column: Column) -> str:
        return first.get(column.name.casefold(), column.name)

    used = data.schema.columns_with_role(Role.INPUT, Role.TARGET)
    private |= {read_as(column) for column in data.schema.columns if _names_patients(column)}
    private -= set(map(read_as, used))
    # One exact date or number of an unused column, such as a birthday, can name a patient. A bound cannot.
    telling = {column.name for column in as_read.columns if column.kind is not Kind.NOMINAL}
    telling -= set(map(read_as, used))
    edits = tuple(text for text, named in quoting if named - private - (telling if text in exact else set()))
    return (
        _with_labels_of(as_read, set(map(read_as, used))),
        edits,
        _with_labels_of(_with_yes_no_marked(data), {column.name for column in used}),
    )


def _with_yes_no_marked(data: Dataset) -> Schema:
    columns = (
        replace(column, yes_no=True) if column.role is Role.INPUT and is_yes_no(column, values) else column
        for column, (_, values) in zip(data.schema.columns, data.frame.items(), strict=True)
    )
    return replace(data.schema, columns=tuple(columns))


def _names_patients(column: Column) -> bool:
    return column.role in (Role.ID, Role.GROUP) or column.kind is Kind.STRING


def _with_labels_of(schema: Schema, names: set[str]) -> Schema:
    columns = (column if column.name in names else replace(column, labels=()) for column in schema.columns)
    return replace(schema, columns=tuple(columns))
