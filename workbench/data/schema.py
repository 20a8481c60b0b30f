"""What the columns of a table are and what each is for."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from workbench.errors import Refusal
from workbench.wording import suggestion

ROW_WEIGHT = "(row weight)"
"""Name of the column that holds ARFF's `{w}` weights. It is not one of the file's attributes."""


class Kind(StrEnum):
    """What a column holds."""

    NUMERIC = "numeric"
    NOMINAL = "nominal"
    DATE = "date"
    STRING = "string"


class Role(StrEnum):
    """What a column is for."""

    INPUT = "input"
    TARGET = "target"
    ID = "id"
    GROUP = "group"
    TIME = "time"
    WEIGHT = "weight"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Column:
    """What one column holds, and what it is for."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    role: Role = Role.INPUT
    was_numeric: bool = False
    """Numbers that are labels only while the column is the target."""
    stays_numeric: bool = field(default=False, compare=False)
    """Whether the user said that it is numeric, so that as the target it is a number however few its values."""
    role_before: Role = field(default=Role.INPUT, compare=False)
    """The role that a target goes back to when another is chosen."""
    reason: str = field(default="", compare=False)
    """What made the program guess a role that the user should check, as a clause: "is a second outcome"."""
    chosen: bool = field(default=False, compare=False)
    """Whether the user gave it its role, which no guess then changes."""
    yes_no: bool = field(default=False, compare=False)
    """Whether a model was trained on nothing but 0 and 1 here, so that its form can ask for no or yes."""


@dataclass(frozen=True)
class Schema:
    """A table's columns, in order."""

    columns: tuple[Column, ...]
    positive: str | None = None
    """The positive class if it was chosen, or told by more than its label. `Dataset.positive` is the one in force."""

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __getitem__(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            raise Refusal(f"There is no column '{name}'. {suggestion(name, self.names)}")
        return column

    def find(self, name: str) -> Column | None:
        """Return the column of that name, or the only one that differs from it just in letter case."""
        if name in self._by_name:
            return self._by_name[name]
        alike = [column for column in self.columns if column.name.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else None

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def columns_with_role(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    @property
    def inputs(self) -> list[Column]:
        return self.columns_with_role(Role.INPUT)

    @property
    def target(self) -> Column | None:
        return next(iter(self.columns_with_role(Role.TARGET)), None)

    @property
    def groups(self) -> list[Column]:
        """Rows that share a value in any of these stay in one fold."""
        return self.columns_with_role(Role.GROUP)

    @property
    def time(self) -> Column | None:
        """The time of follow-up."""
        return next(iter(self.columns_with_role(Role.TIME)), None)

    @property
    def weight(self) -> Column | None:
        return next(iter(self.columns_with_role(Role.WEIGHT)), None)
