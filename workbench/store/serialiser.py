"""Values as JSON and plain arrays. Only listed types are made, so reading never runs what a file names."""

import io
import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from hashlib import blake2b
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from workbench.system.field_types import check_fields

CONTENT = "content.json"
State: TypeAlias = dict[str, Any]


class Form(NamedTuple):
    """How an object becomes named values, and how its class and those values become an object again."""

    take: Callable[[Any], State]
    make: Callable[[Any, State], Any]


class Unlisted(Exception):
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def short_name(name: str) -> str:
    """The package and the class, which is all that a file says of a type. So a class may move between modules."""
    return f"{name.partition('.')[0]}.{name.rpartition('.')[2]}"


def take_state(value: Any) -> State:
    if isinstance(value, Enum):
        return {"value": value.value}
    if isinstance(value, tuple):
        return value._asdict()  # type: ignore[attr-defined]
    if is_dataclass(value):
        return {own.name: getattr(value, own.name) for own in fields(value)}
    return dict(value.__getstate__() or {})


def from_state(cls: Any, state: State) -> Any:
    restores = hasattr(cls, "__setstate__")
    if issubclass(cls, Enum | tuple) or (is_dataclass(cls) and not restores):
        made = cls(**state)  # a field that came after the file gets its default
        if is_dataclass(made) and _is_core(cls):
            check_fields(made)
        return made
    if any(name.startswith("__") or callable(getattr(cls, name, None)) for name in state):
        raise ValueError(f"it would replace a method of {cls.__name__}")
    made = object.__new__(cls)
    made.__setstate__(state) if restores else vars(made).update(state)
    return made


def _is_core(cls: type) -> bool:
    """What plugins fill in may bend its types, and must open all the same."""
    return cls.__module__.startswith("workbench.") and not cls.__module__.startswith(
        "workbench.registry.views"
    )


@dataclass
class _Written:
    parts: dict[str, bytes] = field(default_factory=dict)
    unlisted: set[str] = field(default_factory=set)
    shared: dict[object, tuple[int, Any]] = field(default_factory=dict)
    """The number of each, and the value itself, lest another object get its id."""


class Serialiser:
    """`types` are the full names of the allowed classes. `form_of` gives each one's form.

    An object of a `shared` class is written once however often it occurs, and so are equal arrays. A
    class with a `stored_as` is written as that class.
    """

    def __init__(
        self,
        types: Iterable[str],
        form_of: Callable[[type], Form] = lambda cls: Form(take_state, from_state),
        shared: tuple[type, ...] = (),
    ) -> None:
        self._types, self._form_of = {short_name(name): name for name in types}, form_of
        self._shared = shared

    def dump(self, value: Any) -> dict[str, bytes]:
        """The parts of a container. `Unlisted` names all the types that are in the way."""
        content = self._encode(value, written := _Written())
        if written.unlisted:
            raise Unlisted(written.unlisted)
        return {
            CONTENT: json.dumps(content, allow_nan=False, separators=(",", ":")).encode(),
            **written.parts,
        }

    def load(self, parts: Mapping[str, bytes]) -> Any:
        return self._decode(json.loads(parts[CONTENT]), dict(parts), {})

    def _encode(self, value: Any, written: _Written) -> Any:
        if not isinstance(value, self._shared):
            return self._record(value, written)
        if (key := _identity(value)) in written.shared:
            return {"shared": written.shared[key][0]}
        written.shared[key] = (number := len(written.shared)), value
        return {"shared": number, "value": self._record(value, written)}

    def _record(self, value: Any, written: _Written) -> Any:
        def each(values: Iterable[Any]) -> list[Any]:
            return [self._encode(item, written) for item in values]

        cls = type(value)
        if isinstance(value, np.generic):
            return self._encode(value.item(), written)
        if cls is float and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or cls in (bool, int, float, str):
            return value
        if cls is list:
            return each(value)
        if cls is tuple:
            return {"tuple": each(value)}
        if cls is dict:
            return {"keys": each(value), "values": each(value.values())}
        if cls is np.ndarray and not value.dtype.hasobject:
            np.save(stream := io.BytesIO(), value, allow_pickle=False)
            written.parts[name := f"arrays/{len(written.parts)}.npy"] = stream.getvalue()
            return {"array": name}

        cls = getattr(cls, "stored_as", cls)
        if self._class(name := short_name(full_name(cls))) is not cls:
            written.unlisted.add(full_name(cls))
            if callable(value) or not hasattr(value, "__dict__"):
                return None
        state = self._form_of(cls).take(value)
        return {"type": name, "state": dict(zip(state, each(state.values()), strict=True))}

    def _decode(self, record: Any, parts: dict[str, bytes], shared: dict[int, Any]) -> Any:
        def each(records: Iterable[Any]) -> list[Any]:
            return [self._decode(item, parts, shared) for item in records]

        match record:
            case list():
                return each(record)
            case {"shared": number, "value": value}:
                return shared.setdefault(number, self._decode(value, parts, shared))
            case {"shared": number}:
                return shared[number]
            case {"float": text}:
                return float(text)
            case {"tuple": items}:
                return tuple(each(items))
            case {"keys": keys, "values": values}:
                return dict(zip(each(keys), each(values), strict=True))
            case {"array": name}:  # a part serves once, or a small file could fill the memory
                return np.lib.format.read_array(io.BytesIO(parts.pop(name)), allow_pickle=False)
            case {"type": name, "state": state}:
                if (cls := self._class(name)) is None:
                    raise ValueError(f"it holds a '{name}', which is not an allowed type")
                return self._form_of(cls).make(cls, dict(zip(state, each(state.values()), strict=True)))
            case dict():
                raise ValueError("it holds a value of no known form")
        return record

    def _class(self, short: str) -> type | None:
        if short not in self._types:
            return None
        module, _, name = self._types[short].rpartition(".")
        return getattr(import_module(module), name)


def _identity(value: Any) -> object:
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.dtype, value.shape, blake2b(np.ravel(value).view(np.uint8).data).digest()
    return id(value)
