"""Make new rows agree with the schema that a model was trained on."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from workbench.data.cells import column_of, convert, distinct_texts, nominal, sorted_labels
from workbench.data.dataset import Dataset
from workbench.data.formats.frames import assemble
from workbench.data.formats.spelling import loosely, tidy
from workbench.data.identifiers import find_identifiers
from workbench.data.numerals import read_numbers
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.wording import count


def conform(dataset: Dataset, like: Schema) -> Dataset:
    """Columns of `like` take its spelling, kind, role and labels; the others are no inputs."""
    names = set(dataset.schema.names)
    known: dict[str, Column] = {}
    for name in dataset.schema.names:
        column = like.find(name)
        if column and (column.name == name or column.name not in names):
            known[name] = column
            names.add(column.name)
    extras = {name: dataset.frame[name] for name in dataset.schema.names if name not in known}
    identifiers = find_identifiers(extras)

    columns, values, notices = [], {}, list(dataset.notices)
    for name in dataset.schema.names:
        old = dataset.frame[name]
        if name in extras:
            column = replace(column_of(name, old), role=Role.ID if name in identifiers else Role.IGNORED)
            new = old
        elif (column := known[name]).kind is Kind.NOMINAL:
            new = _with_labels(old, column.labels)
            column = replace(column, labels=tuple(new.cat.categories))
        else:
            new = convert(old, column.kind)
            if new is not old and len(lost := old[new.isna() & old.notna()]):
                notices.append(
                    f"'{name}' must be {column.kind}, so {count(len(lost), 'cell')} became missing, "
                    f"such as '{lost.iloc[0]}' in row {lost.index[0] + 1}."
                )
        columns.append(column)
        values[column.name] = new
    return replace(assemble(dataset.name, values, notices), schema=Schema(tuple(columns), like.positive))


def _with_labels(values: pd.Series, labels: tuple[str, ...]) -> pd.Series:
    codes, texts = distinct_texts(values)
    matched = {label: label for label in labels}
    if strangers := [text for text in texts if text not in matched]:
        for keys in (_loose_keys, _numeric_keys):
            by_key: dict[object, list[str]] = {}
            for key, label in zip(keys(list(labels)), labels, strict=True):
                by_key.setdefault(key, []).append(label)
            for key, text in zip(keys(strangers), strangers, strict=True):
                if len(by_key.get(key, ())) == 1:
                    matched.setdefault(text, by_key[key][0])
    unseen = sorted_labels(text for text in strangers if text not in matched)
    return pd.Series(nominal(codes, [matched.get(text, text) for text in texts], [*labels, *unseen]))


def _loose_keys(texts: list[str]) -> list[str]:
    return [loosely(tidy(text)) for text in texts]


def _numeric_keys(texts: list[str]) -> list[float]:
    """NaN, which equals nothing, for a word."""
    return read_numbers(pa.array(texts, pa.string())).values.tolist()
