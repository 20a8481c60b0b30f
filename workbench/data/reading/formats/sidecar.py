"""The small file beside a saved CSV that holds what CSV cannot say: kinds, label order and roles."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.data.assembly import Values, assemble
from workbench.data.dataset import Dataset
from workbench.data.guessing.roles import with_roles
from workbench.data.reading.text_grid import TextGrid
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.values.conversion import encode, nominal, spread, strings
from workbench.data.values.dates import parse_dates
from workbench.data.values.spelling import undefuse
from workbench.system.field_types import check_fields
from workbench.system.files import atomic_write


def path_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.schema.json")


def write_sidecar(schema: Schema, path: Path) -> None:
    with atomic_write(path_beside(path)) as stream:
        stream.write(json.dumps(asdict(schema), ensure_ascii=False).encode())


def read_with_sidecar(grid: TextGrid, path: Path) -> Dataset | None:
    """Return the table exactly as it was saved, or `None` if the sidecar is damaged or no longer fits."""
    try:
        saved = json.loads(path_beside(path).read_bytes())
        schema = Schema(tuple(map(_column, saved["columns"])), saved["positive"])
        check_fields(schema, deep=True)
        grid = grid.keep(grid.widths > 0)
        names = [undefuse(name or "") for name in grid.rows(0, 1)[0]]
        if names != schema.names or len(grid) < 2 or (grid.widths != len(names)).any():
            return None
        values = {
            column.name: _values(cells[1:], column)
            for cells, column in zip(grid.columns, schema.columns, strict=True)
        }
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
    return with_roles(replace(assemble(path.stem, values), schema=schema), {})


def _column(saved: dict) -> Column:
    labels = tuple(map(str, saved["labels"]))
    return Column(saved["name"], Kind(saved["kind"]), labels, Role(saved["role"]), bool(saved["was_numeric"]))


def _values(cells: pa.ChunkedArray, column: Column) -> Values:
    """Return the cells as the kind that their column was saved as, or raise ValueError if one is not."""
    if column.kind is Kind.NUMERIC:
        numbers = cells.cast(pa.float64()).to_numpy()
        if np.isinf(numbers).any():
            raise ValueError("an infinite number")
        return numbers
    codes, distinct = encode(cells)
    if column.kind is Kind.DATE:
        dates = parse_dates(distinct, "ISO8601")
        if np.isnat(dates).any():
            raise ValueError("not a date")
        return spread(codes, dates)
    texts = list(map(undefuse, distinct.to_pylist()))
    if column.kind is Kind.STRING:
        return strings(codes, pa.array(texts, pa.string()))
    if not set(texts) <= set(column.labels):
        raise ValueError("a new label")
    return nominal(codes, texts, column.labels)
