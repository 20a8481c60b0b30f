"""Edits of columns: their names, kinds, roles and values."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits.edit import Edit, holds, typed
from workbench.data.guessing.classes import numbers_are_classes
from workbench.data.notices import Notice, note
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Role
from workbench.data.values.conversion import column_of, convert
from workbench.errors import Refusal
from workbench.notation.parameters import REQUIRED, Choice, ColumnName, Label, Parameter
from workbench.wording import count, quoted

MOST_CLASSES = 1_000


def drop(data: Dataset, columns: Sequence[str]) -> Dataset:
    names = {data.schema[name].name for name in columns}
    for group in [group for group in data.schema.groups if group.name in names]:
        data = _keep_group(data, group)
        names.remove(group.name)
    if len(names) == len(data.schema.columns):
        raise Refusal("At least one column must stay.")
    return _without(data, names)


def rename(data: Dataset, column: str, to: str) -> Dataset:
    old = data.schema[column]
    to = to.strip()
    if not to:
        raise Refusal("A column needs a name.")
    if data.schema.find(to) not in (None, old):
        raise Refusal(f"There is already a column '{to}'.")
    return data.with_column(old.name, replace(old, name=to))


def retype(data: Dataset, column: str, kind: str) -> Dataset:
    """Return the table with a column of another kind. For the target, this chooses between classes and a number."""
    old = data.schema[column]
    data = _change_kind(data, column, Kind(kind))
    new = data.schema[column]
    is_target_made_classes = old.role is Role.TARGET and (old.kind, new.kind) == (Kind.NUMERIC, Kind.NOMINAL)
    new = replace(new, was_numeric=is_target_made_classes, stays_numeric=new.kind is Kind.NUMERIC)
    return data.with_column(new.name, new)


def _change_kind(data: Dataset, column: str, kind: Kind) -> Dataset:
    old = data.schema[column]
    before = data.frame[old.name]
    after = _converted(data, old.name, kind)
    lost = before[before.notna() & after.isna()]
    if len(lost):
        examples = quoted(lost.unique()[:3])
        if after.isna().all():
            raise Refusal(f"'{old.name}' cannot be {kind}: it holds values such as {examples}.")
        finding = f"{count(len(lost), 'value')} of '{old.name}' became gaps"
        data = data.with_notices(Notice(f"{finding}: {examples}.", f"{finding}."))

    new = replace(old, kind=kind, labels=column_of(old.name, after).labels, was_numeric=False)
    misfit = _misfit(new)
    if old.role is Role.TARGET and kind is not old.kind:
        data = data.with_positive(None)
        if misfit and kind is Kind.NOMINAL:
            raise Refusal(f"The target '{old.name}' cannot hold classes: {misfit}.")
    if misfit:
        new = replace(new, role=Role.IGNORED if kind is Kind.STRING else Role.INPUT)
    elif old.role is Role.IGNORED and old.kind is Kind.STRING:
        new = replace(new, role=Role.INPUT)  # it was left out only for being free text
    return data.with_column(old.name, new, after)


def set_role(data: Dataset, column: str, role: str) -> Dataset:
    """Return the table with a column in another role. A target of codes holds labels for as long as it is one."""
    old = data.schema[column]
    new_role = Role(role)
    if old.role is new_role:
        return data.with_column(old.name, replace(old, chosen=True))
    if old.role is Role.GROUP and new_role is Role.IGNORED:
        return _keep_group(data, old)

    if new_role in (Role.TARGET, Role.TIME, Role.WEIGHT):  # only one column can have each
        for holder in data.schema.columns_with_role(new_role):
            data = _displace(data, holder)
    if Role.TARGET in (old.role, new_role):
        data = data.with_positive(None)
    becomes_classes = new_role is Role.TARGET and _needs_labels_as_target(old, data.frame[old.name])
    if becomes_classes:
        data = _change_kind(data, old.name, Kind.NOMINAL)
    elif old.was_numeric:
        data = _change_kind(data, old.name, Kind.NUMERIC)

    new = replace(
        data.schema[old.name],
        role=new_role,
        role_before=old.role,
        was_numeric=becomes_classes and old.kind is Kind.NUMERIC,
        chosen=True,
        reason="" if old.role is Role.TARGET else old.reason,
    )
    if reason := _misfit(new):
        raise Refusal(f"'{old.name}' cannot have the role {role}: {reason}.")
    if new_role is Role.WEIGHT and not (data.frame[old.name] >= 0).all():
        raise Refusal(f"'{old.name}' cannot be the weight: it has gaps or negative values.")
    return data.with_column(old.name, new)


def _needs_labels_as_target(column: Column, values: pd.Series) -> bool:
    """Return whether the column holds classes that are not labels yet: free text, or numbers that are codes."""
    if column.kind is Kind.NUMERIC:
        return not column.stays_numeric and numbers_are_classes(column.name, values)
    return column.kind is Kind.STRING


def _displace(data: Dataset, holder: Column) -> Dataset:
    """Return the table with `holder` in another role, since a new column takes over its own."""
    if holder.role is Role.WEIGHT:
        return set_role(data, holder.name, Role.IGNORED)
    # It is judged afresh, as it may be a second outcome or the time to one.
    was_the_time = Role.TIME in (holder.role, holder.role_before)
    was_ignored_by_a_guess = holder.role_before is Role.IGNORED and bool(holder.reason)
    role = Role.INPUT if was_the_time or was_ignored_by_a_guess else holder.role_before
    data = set_role(data, holder.name, role)
    return data.with_column(holder.name, replace(data.schema[holder.name], chosen=False, reason=""))


def set_positive(data: Dataset, label: str) -> Dataset:
    if data.schema.target is None:
        raise Refusal("Choose a target before its positive class.")
    if data.schema.target.kind is Kind.NUMERIC:
        raise Refusal(
            f"The target '{data.schema.target.name}' is a number, so it has no positive class. "
            "If its numbers stand for classes, change its kind to nominal."
        )
    return data.with_positive(str(typed(data.schema.target, label)))


def recode(data: Dataset, column: str, labels: Sequence[str], to: str) -> Dataset:
    old = data.schema[column]
    to = to.strip()
    if old.kind is not Kind.NOMINAL:
        raise Refusal(f"'{old.name}' has no labels to recode. Change its kind to nominal first.")
    if not to:
        raise Refusal("The new label is empty. To remove a label, mark it as missing.")
    return _relabel(data, old, {str(typed(old, label)): to for label in labels})


def mark_missing(data: Dataset, columns: Sequence[str], value: str) -> Dataset:
    for old in [data.schema[name] for name in columns]:
        if old.kind is Kind.NOMINAL:
            data = _relabel(data, old, {str(typed(old, value)): None})
        else:
            data = data.with_column(old.name, old, data.frame[old.name].mask(holds(data, old, [value])))
    return data


def as_kind(data: Dataset, column: str, kind: str) -> Dataset:
    """Return the table with the column, if it has one, converted whatever that loses."""
    if (old := data.schema.find(column)) is None or old.kind == kind:
        return data
    values = _converted(data, old.name, Kind(kind))
    return data.with_column(old.name, replace(column_of(old.name, values), role=old.role), values)


def _converted(data: Dataset, name: str, kind: Kind) -> pd.Series:
    """Return a column as another kind, with its file's decimal mark and order of dates."""
    return convert(data.frame[name], kind, data.origin.used if data.origin else ReadOptions())


def _drop_again(data: Dataset, columns: Sequence[str]) -> Dataset:
    # Ids stay, to name the predictions. `_rename_again` makes way if it needs the name.
    return _without(data, {column.name for column in _present(data, columns) if column.role is not Role.ID})


def _rename_again(data: Dataset, column: str, to: str) -> Dataset:
    if (old := data.schema.find(column)) is None:
        return data  # the file may have the new name already
    rival = data.schema.find(to.strip())
    if rival and rival is not old:
        data = _without(data, {rival.name})
    return rename(data, old.name, to)


def _recode_again(data: Dataset, column: str, labels: Sequence[str], to: str) -> Dataset:
    data = as_kind(data, column, Kind.NOMINAL)  # in training, it may have become nominal by being the target
    old = data.schema.find(column)
    return _relabel(data, old, dict.fromkeys(_held(old, labels), to.strip())) if old else data


def _mark_missing_again(data: Dataset, columns: Sequence[str], value: str) -> Dataset:
    could_hold_it = [
        column.name
        for column in _present(data, columns)
        if column.kind is not Kind.NOMINAL or _held(column, [value])
    ]
    return mark_missing(data, could_hold_it, value)


def _present(data: Dataset, names: Sequence[str]) -> list[Column]:
    return [data.schema[name] for name in names if name in data.schema]


def _held(column: Column, texts: Sequence[str]) -> list[str]:
    """Return the column's labels that these texts name."""
    held = []
    for text in texts:
        with suppress(Refusal):
            held.append(typed(column, text))
    return held


def _without(data: Dataset, names: set[str]) -> Dataset:
    kept = tuple(column for column in data.schema.columns if column.name not in names)
    return replace(
        data, frame=data.frame.drop(columns=list(names)), schema=replace(data.schema, columns=kept)
    )


def _relabel(data: Dataset, old: Column, changes: dict[str, str | None]) -> Dataset:
    """Return the table with some labels of a column changed. Those changed to `None` become gaps."""
    renamed = [changes.get(label, label) for label in old.labels]
    labels = pd.Index([label for label in renamed if label is not None], dtype="str").unique()
    new_codes = np.append(labels.get_indexer(renamed), -1)  # the last entry keeps gaps as gaps
    values = pd.Series(pd.Categorical.from_codes(new_codes[data.codes(old.name)], labels), data.frame.index)
    if old.role is Role.TARGET and data.schema.positive in changes:
        data = data.with_positive(changes[data.schema.positive])
    return data.with_column(old.name, replace(old, labels=tuple(labels), was_numeric=False), values)


def _misfit(column: Column) -> str | None:
    """Return why the column's kind rules out its role, if it does."""
    if column.role is Role.INPUT and column.kind is Kind.STRING:
        return "it is free text. Change its kind to nominal first"
    if column.role is Role.TARGET and column.kind not in (Kind.NOMINAL, Kind.NUMERIC):
        return "it holds neither class labels nor numbers"
    if column.role is Role.TARGET and len(column.labels) > MOST_CLASSES:
        return f"it has {len(column.labels):,} different values, and the limit is {MOST_CLASSES:,} classes"
    if column.role in (Role.TIME, Role.WEIGHT) and column.kind is not Kind.NUMERIC:
        return "it is not numeric"
    return None


def _keep_group(data: Dataset, group: Column) -> Dataset:
    """Return the table unchanged, with a notice of why its group stays."""
    # Removing the patient's id is the usual way to let one patient's visits into both training and test.
    finding = (
        f"'{group.name}' stays as the group: it is never an input, and it keeps each patient's rows in one "
        "fold. If its rows are unrelated, give it the role id."
    )
    return data.with_notices(note(finding))


COLUMN = ColumnName("column", REQUIRED, "The column to change.")
COLUMNS = ColumnName("columns", REQUIRED, "The columns to change.", many=True)

EDITS = (
    Edit(
        id="drop",
        title="Drop columns",
        help="Remove columns from the table.",
        summary="Drop {columns}",
        apply=drop,
        parameters=(COLUMNS,),
        replay=_drop_again,
    ),
    Edit(
        id="rename",
        title="Rename a column",
        help="Give a column another name.",
        summary="Rename {column} to {to}",
        apply=rename,
        parameters=(COLUMN, Parameter("to", REQUIRED, "The new name.", title="New name")),
        replay=_rename_again,
    ),
    Edit(
        id="retype",
        title="Change a column's kind",
        help="Treat codes as labels, or labels as numbers. Values that do not fit the new kind become gaps.",
        summary="Treat {column} as {kind}",
        apply=retype,
        parameters=(COLUMN, Choice("kind", REQUIRED, "The new kind.", tuple(Kind))),
        replay=as_kind,
    ),
    Edit(
        id="role",
        title="Change a column's role",
        help="Models learn the target from the inputs. Rows of one group stay in one fold. Ids only name rows, "
        "and the time of follow-up is never an input.",
        summary="Role of {column}: {role}",
        apply=set_role,
        parameters=(COLUMN, Choice("role", REQUIRED, "The new role.", tuple(Role))),
    ),
    Edit(
        id="positive",
        title="Choose the positive class",
        help="Name the class that sensitivity and PPV refer to.",
        summary="Positive class: {label}",
        apply=set_positive,
        parameters=(Label("label", REQUIRED, "A label of the target."),),
    ),
    Edit(
        id="recode",
        title="Recode or merge labels",
        help="Give one or more labels a new name. Labels with the same name merge.",
        summary="In {column}, {labels} → {to}",
        apply=recode,
        parameters=(
            COLUMN,
            Label("labels", REQUIRED, "The labels to change.", many=True),
            Parameter("to", REQUIRED, "What they become.", title="New label"),
        ),
        replay=_recode_again,
    ),
    Edit(
        id="missing",
        title="Mark a value as missing",
        help="Turn a stand-in such as 0, 999 or 'unknown' into a gap.",
        summary="{value} is missing in {columns}",
        apply=mark_missing,
        parameters=(COLUMNS, Parameter("value", REQUIRED, "The value that means 'not known'.")),
        replay=_mark_missing_again,
    ),
)
