"""Make new rows agree with the schema that a model was trained on."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from workbench.data.assembly import assemble
from workbench.data.dataset import Dataset
from workbench.data.guessing.identifiers import find_identifiers
from workbench.data.guessing.kinds.labels import is_genotype, loosely, meanings
from workbench.data.guessing.template import ID_ROLES
from workbench.data.notices import Notice, Severity
from workbench.data.schema import Column, Kind, Role, Schema
from workbench.data.values.conversion import convert, distinct_texts, kind_of, nominal, sorted_labels
from workbench.data.values.numerals import read_numbers
from workbench.data.values.spelling import tidy
from workbench.wording import count


def conform(dataset: Dataset, like: Schema) -> Dataset:
    """Return the table with the names, kinds, roles and labels of `like`. Other columns are no inputs.

    Labels that `like` lacks follow its own.
    """
    known = _known_columns(dataset.schema.names, like)
    extras = {old.name: dataset.frame[old.name] for old in dataset.schema.inputs if old.name not in known}
    identifiers = find_identifiers(extras)

    columns = []
    values = {}
    notices = list(dataset.notices)
    for old in dataset.schema.columns:
        cells = dataset.frame[old.name]
        if old.name not in known:
            is_id = old.name in identifiers or old.role in ID_ROLES
            column = replace(old, role=Role.ID if is_id else Role.IGNORED)
        else:
            column, cells = _as_known(known[old.name], cells, notices)
        columns.append(column)
        values[column.name] = cells
    frame = assemble(dataset.name, values).frame
    return replace(dataset, frame=frame, schema=Schema(tuple(columns), like.positive), notices=tuple(notices))


def _known_columns(names: list[str], like: Schema) -> dict[str, Column]:
    """Return the column of `like` that each name means. An exact name goes before one in another letter case."""
    taken = set(names)
    known = {}
    for name in names:
        column = like.find(name)
        if column and (column.name == name or column.name not in taken):
            known[name] = column
            taken.add(column.name)
    return known


def _as_known(column: Column, cells: pd.Series, notices: list[Notice]) -> tuple[Column, pd.Series]:
    """Return new cells as a known column holds them, and its description. Any loss is added to the notices."""
    if column.kind is Kind.NOMINAL:
        cells = _with_labels(cells, column.labels)
        return replace(column, labels=tuple(cells.cat.categories)), cells
    if column.role in ID_ROLES and kind_of(cells) is Kind.STRING:
        return replace(column, kind=Kind.STRING), cells
    if column.kind is kind_of(cells):
        return column, cells
    converted = convert(cells, column.kind)
    notices += loss_notices(column, cells, converted)
    return column, converted


def loss_notices(column: Column, before: pd.Series, after: pd.Series) -> list[Notice]:
    """Return a notice if giving cells the kind of `column` turned some into gaps."""
    lost = before[after.isna() & before.notna()]
    if not len(lost):
        return []
    finding = f"'{column.name}' must be {column.kind}, so {count(len(lost), 'cell')} became missing"
    example = f"'{lost.iloc[0]}' in row {lost.index[0] + 1}"
    return [Notice(f"{finding}, such as {example}.", f"{finding}.", severity=Severity.DOUBT)]


def _with_labels(values: pd.Series, labels: tuple[str, ...]) -> pd.Series:
    """Return the values as `labels`, where they match one by spelling, number or meaning. Others follow."""
    codes, texts = distinct_texts(values)
    matched = {label: label for label in labels}
    strangers = [text for text in texts if text not in matched]
    if strangers and labels:
        for keys_of in (_loose_keys, _numeric_keys, _meaning_keys):
            keys = keys_of([*labels, *strangers])
            labels_by_key = defaultdict(list)
            for key, label in zip(keys, labels, strict=False):
                labels_by_key[key].append(label)
            for key, text in zip(keys[len(labels) :], strangers, strict=True):
                if len(labels_by_key[key]) == 1:
                    matched.setdefault(text, labels_by_key[key][0])
    unseen = sorted_labels(text for text in strangers if text not in matched)
    cells = nominal(codes, [matched.get(text, text) for text in texts], [*labels, *unseen])
    return pd.Series(cells, values.index)


def _loose_keys(texts: list[str]) -> list[object]:
    return [text if is_genotype(text) else loosely(tidy(text)) for text in texts]


def _numeric_keys(texts: list[str]) -> list[object]:
    """Return each text's number. For a word it is NaN, which equals nothing."""
    return read_numbers(pa.array(texts, pa.string())).values.tolist()


def _meaning_keys(texts: list[str]) -> list[object]:
    meaning = meanings(texts, least_initials=1)
    return [meaning[text] for text in texts]
