"""How a class is kept in a file. These declarations are the format, so the class itself is free to change."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

State: TypeAlias = dict[str, Any]
"""The values of one object, by name."""


@dataclass(frozen=True)
class Record:
    """The stored form of one class."""

    tag: str
    """What files call it. It never changes, even if it no longer resembles the name of the class."""
    class_name: str
    """The class's full name today. It is imported only when a file needs it."""
    fields: str
    """What files call its values, with spaces between. One that a file lacks gets the class's default."""
    _: KW_ONLY
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The attribute of each stored field whose attribute has another name."""
    unstored: str = ""
    """The attributes that are left out, with spaces between. So are those that start with an underscore."""
    earlier_tags: tuple[str, ...] = ()
    """Other tags under which earlier files hold the same fields."""
    migrations: tuple[Callable[[State], State], ...] = ()
    """The first turns the stored fields of version 1 into those of version 2, and so on."""
    take: Callable[[Any], State] | None = None
    """It returns an object's values under the names of the attributes, if they are not simply its attributes."""
    make: Callable[[Any, State], Any] | None = None
    """It returns an object, given the class and those values, if it takes more than setting them."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def attributes(self) -> dict[str, str]:
        """The attribute of each stored field."""
        return {name: self.renamed.get(name, name) for name in self.fields.split()}

    def migrate(self, stored: State, version: int) -> State:
        """Return the stored fields of an earlier version as this version would have stored them."""
        for migration in self.migrations[version - 1 :]:
            stored = migration(stored)
        return stored


@dataclass(frozen=True)
class Substitute:
    """A class whose objects are saved as something else, such as a library's model as its coefficients."""

    class_name: str
    convert: Callable[[Any], Any]
    """It returns what is saved, and later opened, in place of an object."""


@dataclass(frozen=True)
class Retired:
    """A tag that only earlier files hold."""

    tag: str
    read: Callable[[State], Any]
    """It returns what stands for the stored fields today."""


SavedType: TypeAlias = str | Record | Substitute | Retired
"""A string is the full name of a class that is saved with whatever attributes it has."""


def class_names(saved_types: Iterable[SavedType]) -> set[str]:
    """Return the full names of the classes that these declarations cover."""
    return {
        saved if isinstance(saved, str) else saved.class_name
        for saved in saved_types
        if not isinstance(saved, Retired)
    }


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
