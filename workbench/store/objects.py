"""The usual ways to take an object apart and to make it again, for records that declare no way of their own."""

from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from typing import Any

from workbench.registry.records import State
from workbench.system.field_types import check_fields


def class_named(full_name: str) -> Any:
    """Return the class. The name must come from a declaration, and never from a file."""
    module, _, name = full_name.rpartition(".")
    return getattr(import_module(module), name)


def whole_state(value: Any) -> State:
    """Return all the values that an object holds."""
    if isinstance(value, Enum):
        return {"value": value.value}
    if isinstance(value, tuple):
        return value._asdict()  # type: ignore[attr-defined]
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(value.__getstate__() or {})


def make_object(cls: Any, state: State) -> Any:
    """Return an object with these values. A class may check them in `__post_init__` or `__setstate__`."""
    sets_its_state = hasattr(cls, "__setstate__")
    if issubclass(cls, Enum | tuple) or (is_dataclass(cls) and not sets_its_state):
        return cls(**state)
    if any(name.startswith("__") or callable(getattr(cls, name, None)) for name in state):
        raise ValueError(f"it would replace a method of {cls.__name__}")
    made = object.__new__(cls)
    if sets_its_state:
        made.__setstate__(state)
    else:
        vars(made).update(state)
    return made


def make_checked(cls: Any, state: State) -> Any:
    """Return an object with these values. The fields of a dataclass must be of their declared types."""
    made = make_object(cls, state)
    if is_dataclass(made):
        check_fields(made)
    return made
