"""The types that one file may hold, and how each becomes stored fields and back."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from workbench.errors import Refusal
from workbench.registry.records import Record, Retired, SavedType, State, Substitute, full_name
from workbench.store import named_types
from workbench.store.objects import class_named, make_checked, whole_state


class Stored(NamedTuple):
    """An object as a file holds it."""

    tag: str
    version: int
    state: State


class Catalogue:
    """A class that a plugin lists by name is kept whole, whatever other declarations say of it."""

    def __init__(self, saved_types: Iterable[SavedType]) -> None:
        self._by_tag: dict[str, Record | Retired] = {}
        self._by_class: dict[str, Record | Substitute] = {}
        self._named: dict[str, str] = {}
        for saved in saved_types:
            if isinstance(saved, str):
                self._add_named(saved)
            elif isinstance(saved, Retired):
                self._by_tag[saved.tag] = saved
            elif isinstance(saved, Substitute):
                self._by_class[saved.class_name] = saved
            else:
                self._by_class[saved.class_name] = saved
                self._by_tag |= dict.fromkeys([saved.tag, *saved.earlier_tags], saved)

    def _add_named(self, class_name: str) -> None:
        tag = named_types.tag_of(class_name)
        if tag not in named_types.NEVER_WHOLE:
            self._named[tag] = class_name

    def store(self, value: Any) -> Stored | None:
        """Return the object as a file holds it, or `None` if its class is not listed."""
        cls = type(value)
        tag = named_types.tag_of(full_name(cls))
        if tag in self._named and class_named(self._named[tag]) is cls:
            return Stored(tag, 1, named_types.take(value))
        declared = self._declaration_of(cls)
        if isinstance(declared, Substitute):
            return self.store(declared.convert(value))
        if declared is None:
            return None
        return Stored(declared.tag, declared.version, _stored_fields(declared, value))

    def restore(self, stored: Stored) -> Any:
        """Return the object that a file holds, or raise `ValueError` if its tag is not listed."""
        if stored.tag in self._named:
            return named_types.make(class_named(self._named[stored.tag]), stored.state)
        declared = self._by_tag.get(stored.tag)
        if isinstance(declared, Retired):
            return declared.read(stored.state)
        if isinstance(declared, Record):
            return _made_by(declared, stored)
        raise ValueError(f"it holds a '{stored.tag}', which is not an allowed type")

    def _declaration_of(self, cls: type) -> Record | Substitute | None:
        if declared := self._by_class.get(full_name(cls)):
            return declared
        # A library's class is declared by its public name, which need not be where it is defined.
        for class_name, declared in self._by_class.items():
            if class_name.endswith(f".{cls.__name__}") and class_named(class_name) is cls:
                return declared
        return None


def _stored_fields(record: Record, value: Any) -> State:
    attributes = record.attributes
    take = record.take or whole_state
    taken = take(value)
    unlisted = taken.keys() - set(attributes.values()) - set(record.unstored.split())
    if lost := sorted(name for name in unlisted if not name.startswith("_")):
        raise TypeError(f"The record '{record.tag}' does not list the fields {lost}.")
    return {name: taken[attribute] for name, attribute in attributes.items() if attribute in taken}


def _made_by(record: Record, stored: Stored) -> Any:
    if stored.version > record.version:
        raise Refusal(f"The file holds a '{record.tag}' of a newer release. Update to open it.")
    if stored.version < 1:
        raise ValueError(f"its '{record.tag}' has no valid version")
    state = record.migrate(stored.state, stored.version)
    attributes = record.attributes
    if unknown := state.keys() - attributes.keys():
        raise ValueError(f"a '{record.tag}' has no field '{min(unknown)}'")
    make = record.make or make_checked
    return make(class_named(record.class_name), {attributes[name]: value for name, value in state.items()})
