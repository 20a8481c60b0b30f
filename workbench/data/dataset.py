"""A table with its schema."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.data.notices import Notice
from workbench.data.options import ReadOptions
from workbench.data.positive import guess_positive
from workbench.data.schema import Column, Role, Schema


@dataclass(frozen=True)
class Origin:
    """The file that a table came from."""

    path: str
    asked: ReadOptions
    used: ReadOptions
    """`asked`, with the reader's guesses filled in."""
    schema: Schema
    """The columns before any edit."""
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """An immutable table.

    The frame's columns are the schema's, in order: numeric as finite float64, nominal as a categorical of the
    column's labels, dates as datetime64 and strings as `str`. Its index is each row's position in the table
    as read, from 0, and survives edits.
    """

    name: str
    frame: pd.DataFrame
    schema: Schema
    notices: tuple[Notice, ...] = ()
    origin: Origin | None = None
    edits: tuple[str, ...] = ()
    """The SPECs of the edits made since reading."""
    unedited: "Dataset | None" = field(default=None, repr=False)
    """The table before the first of them."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def as_read(self) -> "Dataset":
        """The table before any edit."""
        return self if self.unedited is None else self.unedited

    def codes(self, name: str) -> np.ndarray:
        """Return a nominal column as positions in its labels, with -1 for a gap."""
        return self.frame[name].array.codes

    @cached_property
    def class_counts(self) -> dict[str, int]:
        """The number of rows in each declared class. It is empty unless the target has labels."""
        target = self.schema.target
        if target is None or not target.labels:
            return {}
        codes = self.codes(target.name)
        counts = np.bincount(codes[codes >= 0], minlength=len(target.labels))
        return dict(zip(target.labels, counts.tolist(), strict=True))

    @property
    def positive(self) -> str | None:
        """The class that sensitivity refers to. With more than two there is none unless one was chosen."""
        if self.schema.positive in self.class_counts:
            return self.schema.positive
        present = {label: rows for label, rows in self.class_counts.items() if rows}
        target = self.schema.target
        return guess_positive(present, target.name) if target and len(present) == 2 else None

    def with_column(self, name: str, column: Column, values: pd.Series | None = None) -> "Dataset":
        """Return this table with the column `name` described by `column`, and holding `values` if given."""
        frame = self.frame.copy(deep=False)
        if values is not None:
            frame[name] = values
        if column.name != name:
            frame = frame.rename(columns={name: column.name})
        columns = tuple(column if old.name == name else old for old in self.schema.columns)
        return replace(self, frame=frame, schema=replace(self.schema, columns=columns))

    def with_roles_changed(self, roles: Mapping[str, Role], reasons: Mapping[str, str]) -> "Dataset":
        """Return this table with other roles for some columns, and other reasons for some."""

        def changed(column: Column) -> Column:
            if column.name not in roles and column.name not in reasons:
                return column
            role = roles.get(column.name, column.role)
            return replace(column, role=role, reason=reasons.get(column.name, column.reason))

        return replace(self, schema=replace(self.schema, columns=tuple(map(changed, self.schema.columns))))

    def with_positive(self, label: str | None) -> "Dataset":
        """Return this table with another positive class. With `None` it is guessed from the labels."""
        return replace(self, schema=replace(self.schema, positive=label))

    def with_notices(self, *notices: Notice) -> "Dataset":
        return replace(self, notices=(*self.notices, *notices))
