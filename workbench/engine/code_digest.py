"""Telling whether a function is still the same. It goes by bytecode, so it needs no source file."""

import sys
from collections.abc import Iterator
from functools import partial
from hashlib import blake2b
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_CONSTANTS = (bool, int, float, complex, str, bytes, range, type(None), np.generic, np.dtype)


def function_digest(function: Any) -> str:
    """Return a digest of a function's code, and of the constants and helpers that it reaches by name.

    Helpers are the functions of its own module, and numba's from any module. Comments, line numbers, paths
    and the rest of those modules have no bearing on it.
    """
    facts = _Walk().facts(function, getattr(function, "__module__", None))
    return blake2b(repr(list(facts)).encode(), digest_size=16).hexdigest()


class _Walk:
    """Follows a function to everything that its result depends on, visiting each helper once."""

    def __init__(self) -> None:
        self._seen: set[FunctionType] = set()

    def facts(self, value: Any, home: str | None) -> Iterator[object]:
        """Yield what a function of the module `home` could notice of the value."""
        yield type(value).__name__
        if isinstance(value, _CONSTANTS):
            yield value
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, value.tobytes()
        elif isinstance(value, tuple):
            yield len(value), getattr(value, "_fields", ())
            for item in value:
                yield from self.facts(item, home)
        elif isinstance(value, set | frozenset):
            yield sorted(map(repr, value))
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_varnames
            yield from self.facts(value.co_consts, home)
        elif isinstance(value, partial):
            yield from self.facts(value.func, getattr(value.func, "__module__", None))
            yield from self.facts((value.args, *value.keywords.items()), home)
        elif hasattr(value, "py_func") and hasattr(value, "targetoptions"):  # compiled by numba
            yield from self.facts(tuple(value.targetoptions.items()), home)
            yield from self._function_facts(value.py_func)
        elif hasattr(value, "_defn"):
            # An intrinsic relies on what its module registers with numba, to which no name leads.
            module: Any = sys.modules[value._defn.__module__]
            yield from self.facts(module.__spec__.loader.get_code(module.__name__), home)
        elif isinstance(value, FunctionType) and value.__module__ == home:
            yield from self._function_facts(value)
        elif type(value).__module__.startswith("numba.core.types"):
            yield str(value)
        else:
            yield [getattr(value, name, None) for name in ("__name__", "_fields", "_field_defaults")]

    def _function_facts(self, function: FunctionType) -> Iterator[object]:
        yield function.__qualname__
        if function in self._seen:
            return
        self._seen.add(function)
        home = function.__module__
        enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
        yield from self.facts((function.__code__, function.__defaults__, enclosed), home)
        names = sorted(_names_in(function.__code__))
        for name in names:
            if name in function.__globals__:
                value = function.__globals__[name]
                yield from self.facts(value, home)
                if isinstance(value, ModuleType) and value is not np:  # as in `helpers.LIMIT`
                    yield from self.facts(tuple(vars(value).get(member) for member in names), home)


def _names_in(code: CodeType) -> set[str]:
    """Return the global and attribute names that the code uses, in its nested functions too."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names_in(constant)
    return names
