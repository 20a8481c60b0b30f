"""Reading new patients with the schema that a model was trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import resolve
from workbench.data.edits.columns import as_kind
from workbench.data.formats import read_table
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.errors import Refusal
from workbench.wording import count, quoted


def read_new_rows(
    path: str | Path, as_read: Schema, edits: Sequence[str], trained: Schema, options: ReadOptions
) -> Dataset:
    """Read a file as the training file was read, repeat the column edits, and match it to `trained`."""
    data = read_table(path, options, like=as_read)
    for edit, settings in map(resolve, edits):
        if edit.replay:
            data = edit.replay(data, **settings)
    return conform(data, trained)


def conform(data: Dataset, trained: Schema) -> Dataset:
    """Give `data` the kinds, roles and labels of `trained`, matching columns by name and labels by text."""
    if absent := [column.name for column in trained.inputs if column.name not in data.schema]:
        raise Refusal(f"'{data.name}' lacks {quoted(absent, 20)}, which the model needs.")
    for column in data.schema.columns:
        wanted = trained.find(column.name)
        if wanted is None:
            role = Role.ID if column.role in (Role.ID, Role.GROUP) else Role.IGNORED
            data = data.with_column(column.name, replace(column, role=role))
        elif wanted.role in (Role.INPUT, Role.TARGET):
            data = _match(as_kind(data, column.name, wanted.kind), column.name, wanted)
        else:
            data = data.with_column(column.name, replace(column, name=wanted.name, role=wanted.role))
    return replace(data, schema=replace(data.schema, positive=trained.positive))


def _match(data: Dataset, name: str, wanted: Column) -> Dataset:
    values = data.frame[name]
    if wanted.kind is Kind.NOMINAL:
        codes = np.append(pd.Index(wanted.labels).get_indexer(data.schema[name].labels), -1)[data.codes(name)]
        if len(unseen := values[values.notna() & (codes < 0)]):
            fate = "predicted but not scored" if wanted.role is Role.TARGET else "treated as a gap"
            data = data.with_notices(
                f"In {count(len(unseen), 'row')} of '{data.name}', '{wanted.name}' has a label that the "
                f"training data lacks: {quoted(unseen.unique())}. That is {fate}."
            )
        values = pd.Series(pd.Categorical.from_codes(codes, list(wanted.labels)), values.index)
    return data.with_column(name, wanted, values)
