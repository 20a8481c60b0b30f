"""Holds values that came from a file to the types that their classes declare."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from numbers import Real
from types import UnionType
from typing import Any, Union, get_args, get_origin


def check_fields(record: Any, deep: bool = False) -> None:
    """Raises ValueError unless each field of a dataclass fits. With `deep`, so must those of its parts."""
    for field in fields(record):
        if not _fits(getattr(record, field.name), field.type, deep):
            raise ValueError(f"its '{field.name}' is of the wrong type")


def _fits(value: Any, declared: Any, deep: bool) -> bool:
    """As loose as the code that uses the values: any number for a number, and a list for a tuple."""
    cls, parts = get_origin(declared) or declared, get_args(declared)
    if isinstance(cls, str) and cls.isidentifier():
        return cls in (own.__name__ for own in type(value).__mro__)
    if cls in (Union, UnionType):
        return any(_fits(value, part, deep) for part in parts)
    if cls in (tuple, list, Sequence):
        items = parts[:1] if len(parts) == 1 or ... in parts else ()
        return isinstance(value, tuple | list) and all(
            _fits(own, item, deep) for item in items for own in value
        )
    if cls in (dict, Mapping):
        items = parts[1:]
        return isinstance(value, Mapping) and all(
            _fits(own, item, deep) for item in items for own in value.values()
        )
    if cls in (int, float, bool):
        return isinstance(value, Real)
    if cls is Any or not isinstance(cls, type):
        return True
    if deep and is_dataclass(value):
        check_fields(value, deep)
    return isinstance(value, cls)
