"""Reading new patients with the schema that a model was trained on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.cells import convert
from workbench.data.dataset import Dataset
from workbench.data.edits import resolve
from workbench.data.formats import read_table
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.errors import Refusal
from workbench.parameters import Settings
from workbench.wording import count, quoted


def read_new_rows(
    path: str | Path, as_read: Schema, edits: Sequence[str], trained: Schema, options: ReadOptions
) -> Dataset:
    """Read a file as the training file was read, repeat the column edits, and match it to `trained`."""
    data = read_table(path, options, like=as_read)
    for edit, settings in map(resolve, edits):
        if edit.replayed:
            for name in settings.get("columns") or [settings["column"]]:
                if name in data.schema:
                    one = {"columns": [name]} if "columns" in settings else {}
                    data = _replay(data, data.schema[name], edit.apply, {**settings, **one})
    return conform(data, trained)


def _replay(data: Dataset, column: Column, apply: Callable[..., Dataset], settings: Settings) -> Dataset:
    # An edit may name labels that the training rows had and these rows lack.
    named = [*settings.get("labels", ()), *([settings["value"]] if "value" in settings else [])]
    if "labels" in settings and column.kind is not Kind.NOMINAL:
        data = _as_kind(data, column, Kind.NOMINAL)  # its role as the target made it nominal
        column = data.schema[column.name]
    if "kind" in settings:
        return _as_kind(data, column, Kind(settings["kind"]))
    if column.kind is Kind.NOMINAL:
        known = {label.casefold() for label in column.labels}
        absent = [label for label in dict.fromkeys(named) if label.casefold() not in known]
        values = data.frame[column.name].cat.add_categories(absent)
        data = data.with_column(column.name, replace(column, labels=(*column.labels, *absent)), values)
    return apply(data, **settings)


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
            data = _match(_as_kind(data, column, wanted.kind), column.name, wanted)
        else:
            data = data.with_column(column.name, replace(column, name=wanted.name, role=wanted.role))
    return replace(data, schema=replace(data.schema, positive=trained.positive))


def _as_kind(data: Dataset, column: Column, kind: Kind) -> Dataset:
    if column.kind is kind:
        return data
    values = convert(data.frame[column.name], kind)
    labels = tuple(values.cat.categories) if kind is Kind.NOMINAL else ()
    return data.with_column(column.name, replace(column, kind=kind, labels=labels), values)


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
