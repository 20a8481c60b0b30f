"""Values as JSON and plain arrays. Only listed types are made, so reading never runs what a file names."""

import io
import json
import math
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any

import numpy as np

from workbench.registry.records import full_name
from workbench.store.catalogue import Catalogue, Stored
from workbench.store.objects import whole_state

CONTENT = "content.json"


class Unlisted(Exception):
    """A value cannot be saved, because it holds classes that the catalogue lacks."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)


def dump(value: Any, catalogue: Catalogue, shared_types: tuple[type, ...] = ()) -> dict[str, bytes]:
    """Return the parts of a container, or raise `Unlisted` with all the classes that are in the way.

    An object of one of the `shared_types` is written once, however often it occurs. Equal arrays count as one.
    """
    writer = _Writer(catalogue, shared_types)
    content = writer.encode(value)
    if writer.unlisted:
        raise Unlisted(writer.unlisted)
    text = json.dumps(content, allow_nan=False, separators=(",", ":"))
    return {CONTENT: text.encode(), **writer.arrays}


def load(parts: Mapping[str, bytes], catalogue: Catalogue) -> Any:
    """Return the value that `dump` made these parts of."""
    return _Reader(catalogue, parts).decode(json.loads(parts[CONTENT]))


def load_content(parts: Mapping[str, bytes], catalogue: Catalogue, tag: str) -> Any:
    """Return the record that is the whole content of a file. Version 1 stored its fields without the tag."""
    content = load(parts, catalogue)
    if isinstance(content, dict):
        return catalogue.restore(Stored(tag, 1, content))
    return content


class _Writer:
    def __init__(self, catalogue: Catalogue, shared_types: tuple[type, ...]) -> None:
        self.arrays: dict[str, bytes] = {}
        self.unlisted: set[str] = set()
        self._catalogue = catalogue
        self._shared_types = shared_types
        self._shared_numbers: dict[object, int] = {}
        self._shared_values: list[Any] = []
        """They are kept alive, or another object could get the id of one."""

    def encode(self, value: Any) -> Any:
        if not isinstance(value, self._shared_types):
            return self._encode_in_full(value)
        identity = _identity(value)
        if identity in self._shared_numbers:
            return {"shared": self._shared_numbers[identity]}
        number = len(self._shared_values)
        self._shared_numbers[identity] = number
        self._shared_values.append(value)
        return {"shared": number, "value": self._encode_in_full(value)}

    def _encode_each(self, values: Iterable[Any]) -> list[Any]:
        return [self.encode(value) for value in values]

    def _encode_in_full(self, value: Any) -> Any:
        cls = type(value)
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if cls is float and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or cls in (bool, int, float, str):
            return value
        if cls is list:
            return self._encode_each(value)
        if cls is tuple:
            return {"tuple": self._encode_each(value)}
        if cls is dict:
            return {"keys": self._encode_each(value), "values": self._encode_each(value.values())}
        if _is_plain_array(value):
            return {"array": self._add_array(value)}
        return self._encode_object(value)

    def _add_array(self, array: np.ndarray) -> str:
        """Return the name of a new part that holds the array."""
        stream = io.BytesIO()
        np.save(stream, array, allow_pickle=False)
        name = f"arrays/{len(self.arrays)}.npy"
        self.arrays[name] = stream.getvalue()
        return name

    def _encode_object(self, value: Any) -> Any:
        stored = self._catalogue.store(value)
        if stored is None:
            self.unlisted.add(full_name(type(value)))
            if hasattr(value, "__dict__") and not callable(value):
                self._encode_each(whole_state(value).values())  # its parts may be unlisted too
            return None
        state = {name: self.encode(part) for name, part in stored.state.items()}
        if stored.version == 1:
            return {"type": stored.tag, "state": state}
        return {"type": stored.tag, "version": stored.version, "state": state}


class _Reader:
    def __init__(self, catalogue: Catalogue, parts: Mapping[str, bytes]) -> None:
        self._catalogue = catalogue
        self._unread_parts = dict(parts)
        self._shared: dict[int, Any] = {}

    def decode(self, encoded: Any) -> Any:
        match encoded:
            case list():
                return self._decode_each(encoded)
            case {"shared": number, "value": value}:
                return self._shared.setdefault(number, self.decode(value))
            case {"shared": number}:
                return self._shared[number]
            case {"float": text}:
                return float(text)
            case {"tuple": items}:
                return tuple(self._decode_each(items))
            case {"keys": keys, "values": values}:
                return dict(zip(self._decode_each(keys), self._decode_each(values), strict=True))
            case {"array": name}:
                # A part serves once, or a small file could fill the memory.
                stream = io.BytesIO(self._unread_parts.pop(name))
                return np.lib.format.read_array(stream, allow_pickle=False)
            case {"type": tag, "state": state}:
                decoded = {name: self.decode(part) for name, part in state.items()}
                return self._catalogue.restore(Stored(tag, encoded.get("version", 1), decoded))
            case dict():
                raise ValueError("it holds a value of no known form")
        return encoded

    def _decode_each(self, items: Iterable[Any]) -> list[Any]:
        return [self.decode(item) for item in items]


def _is_plain_array(value: Any) -> bool:
    return type(value) is np.ndarray and not value.dtype.hasobject


def _identity(value: Any) -> object:
    if _is_plain_array(value):
        digest = blake2b(np.ravel(value).view(np.uint8).data).digest()
        return value.dtype, value.shape, digest
    return id(value)
