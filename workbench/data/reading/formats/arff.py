"""Weka's ARFF, and KEEL's dialect of it."""

import json
from dataclasses import replace
from typing import BinaryIO, TextIO

import arff as liac_arff
import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.assembly import Values, assemble, finite
from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.codes import gap_code_notices
from workbench.data.guessing.roles import guess_roles, with_roles
from workbench.data.notices import Notice
from workbench.data.reading.formats.arff_header import ROLES_COMMENT, Header, read_header
from workbench.data.reading.formats.arff_rows import read_rows
from workbench.data.reading.formats.blocks import as_fields, write_rows
from workbench.data.schema import ROW_WEIGHT, Column, Kind, Role, Schema
from workbench.data.values.conversion import convert, nominal
from workbench.data.values.dates import finest_unit
from workbench.errors import Refusal
from workbench.system.field_types import check_fields
from workbench.wording import quoted

_TIME_PATTERNS = {"D": "", "s": " HH:mm:ss", "ms": " HH:mm:ss.SSS", "us": " HH:mm:ss.SSSSSS"}


def read_arff(stream: TextIO, name: str, *, with_guesses: bool) -> Dataset:
    """Return the table in an ARFF or KEEL file. Only `with_guesses` does it get roles, and notices of gap codes."""
    header = read_header(stream)
    declared = {column.name: column for column in header.columns}
    arrays = read_rows(stream, header)
    notices: list[Notice] = []
    values = {
        title: _values(arrays.pop(title), declared.get(title, Column(title, Kind.NUMERIC)), notices)
        for title in list(arrays)
    }
    if not with_guesses:
        return assemble(name, values, notices)
    for column in header.columns:
        if column.kind is Kind.NUMERIC:
            notices += gap_code_notices(column.name, np.asarray(values[column.name]))
    dataset = assemble(name, values, notices)
    return _with_saved_roles(dataset, header.roles) or _with_declared_roles(dataset, header)


def write_arff(dataset: Dataset, stream: BinaryIO) -> None:
    frame = dataset.frame
    columns = dataset.schema.columns
    weights = []
    if _has_row_weights(dataset):
        columns = columns[:-1]
        weights.append(as_fields(convert(frame[ROW_WEIGHT], Kind.NOMINAL), "{{{}}}".format))
    lines = [
        *_roles_comment(dataset),
        f"@relation {_quote(dataset.name)}\n",
        *(f"@attribute {_quote(column.name)} {_type(column, frame[column.name])}" for column in columns),
        "\n@data\n",
    ]
    stream.write("\n".join(lines).encode())
    fields = [as_fields(frame[column.name], _quote) for column in columns]
    write_rows(stream, fields + weights, ",", gap="?")


def _has_row_weights(dataset: Dataset) -> bool:
    """Return whether the last column would come back as it is if written as `{w}`."""
    *others, last = dataset.schema.columns
    is_weight = (last.name, last.kind, last.role) == (ROW_WEIGHT, Kind.NUMERIC, Role.WEIGHT)
    return bool(others and is_weight and (dataset.frame[ROW_WEIGHT] >= 0).all())


def _values(cells: pa.ChunkedArray, column: Column, notices: list[Notice]) -> Values:
    if column.kind is Kind.NOMINAL:
        return nominal(cells.fill_null(-1).to_numpy(), column.labels, column.labels)
    if column.kind is Kind.STRING:
        return pd.array(cells, dtype="str")
    values = cells.to_numpy()
    return finite(column.name, values, notices) if column.kind is Kind.NUMERIC else values


def _with_declared_roles(dataset: Dataset, header: Header) -> Dataset:
    """Return the table with the inputs and outputs that KEEL names. In plain ARFF all is guessed."""
    schema = dataset.schema
    if unknown := [name for name in header.outputs if name not in schema]:
        raise Refusal(f"@outputs names {quoted(unknown)}, which no @attribute declares.")
    outputs = [schema[name].name for name in header.outputs]
    unused = set(outputs[1:])
    if header.inputs and outputs and all(name in schema for name in header.inputs):
        inputs = {schema[name].name for name in header.inputs}
        unused |= set(schema.names) - inputs - {outputs[0], ROW_WEIGHT}
    dataset = guess_roles(dataset, ordered=True, target=next(iter(outputs), None))
    ignored = [column.name for column in dataset.schema.inputs if column.name in unused]
    return with_roles(dataset, dict.fromkeys(ignored, Role.IGNORED))


def _with_saved_roles(dataset: Dataset, comment: str | None) -> Dataset | None:
    """Return the table with the roles in its comment, or `None` if it has none that still fits the file."""
    try:
        saved = json.loads(comment or "")
        roles = {name: Role(role) for name, role in saved["columns"].items()}
        columns = [
            replace(
                column, role=roles.pop(column.name, Role.INPUT), was_numeric=column.name in saved["numbered"]
            )
            for column in dataset.schema.columns
        ]
        schema = Schema(tuple(columns), saved["positive"])
        check_fields(schema)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if roles:  # some are for columns that the file no longer has
        return None
    return with_roles(replace(dataset, schema=schema), {})


def _roles_comment(dataset: Dataset) -> list[str]:
    """Return the line that keeps the table's roles, unless guessing would give them back."""
    schema = dataset.schema
    bare = Schema(tuple(Column(column.name, column.kind, column.labels) for column in schema.columns))
    if guess_roles(replace(dataset, schema=bare), ordered=True).schema == schema:
        return []
    saved = {
        "columns": {column.name: column.role for column in schema.columns if column.role is not Role.INPUT},
        "numbered": [column.name for column in schema.columns if column.was_numeric],
        "positive": schema.positive,
    }
    return [ROLES_COMMENT + json.dumps(saved)]


def _type(column: Column, values: pd.Series) -> str:
    if column.kind is Kind.NOMINAL:
        return "{" + ",".join(map(_quote, column.labels)) + "}"
    if column.kind is Kind.DATE:
        return f"date 'yyyy-MM-dd{_TIME_PATTERNS[finest_unit(values.to_numpy())]}'"
    return column.kind.value


def _quote(text: str) -> str:
    """Return the text as liac-arff quotes it, or in quotes if it leaves the text bare though it means something."""
    encoded = liac_arff.encode_string(text)
    if encoded == text and (text in ("", "?", "<null>") or "{" in text or "}" in text or "\ufeff" in text):
        return f"'{text}'"
    return encoded
