"""Holds values that came from a file to the types that their classes declare."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from numbers import Real
from types import UnionType
from typing import Any, Union, get_args, get_origin


def check_fields(record: Any, deep: bool = False) -> None:
    """Raise ValueError unless each field of a dataclass fits. With `deep`, so must those of its parts."""
    for field in fields(record):
        if not _fits(getattr(record, field.name), field.type, deep):
            raise ValueError(f"its '{field.name}' is of the wrong type")


def _fits(value: Any, declared: Any, deep: bool) -> bool:
    """Return whether the value is of the declared type.

    This is as loose as the code that uses the values: any number will do for a number, and a list for a tuple.
    """
    cls = get_origin(declared) or declared
    arguments = get_args(declared)
    if isinstance(cls, str) and cls.isidentifier():  # a class that is named before it is defined
        return any(ancestor.__name__ == cls for ancestor in type(value).__mro__)
    if cls in (Union, UnionType):
        return any(_fits(value, alternative, deep) for alternative in arguments)
    if cls in (tuple, list, Sequence):
        if not isinstance(value, tuple | list):
            return False
        has_one_item_type = len(arguments) == 1 or ... in arguments
        return not has_one_item_type or all(_fits(item, arguments[0], deep) for item in value)
    if cls in (dict, Mapping):
        if not isinstance(value, Mapping):
            return False
        return not arguments or all(_fits(item, arguments[1], deep) for item in value.values())
    if cls in (int, float, bool):
        return isinstance(value, Real)
    if cls is Any or not isinstance(cls, type):
        return True
    if deep and is_dataclass(value):
        check_fields(value, deep)
    return isinstance(value, cls)
