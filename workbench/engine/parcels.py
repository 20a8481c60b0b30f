"""Tasks, tables and results as bytes for another machine. A plugin's code stays behind; its name travels."""

import pickle
from collections.abc import Callable
from io import BytesIO
from typing import Any


class Installed:
    """Something of which each machine has its own copy."""

    def reference(self) -> Callable[[], Any]:
        """Return a hashable value that, called on a worker, gives the copy there."""
        raise NotImplementedError


class LoadsCode:
    """Something that imports libraries when first used, which two threads must not do at once."""

    def load_code(self) -> None:
        raise NotImplementedError


class Packer:
    """Remembers what it sent by reference, so that a result comes back with the very objects that left."""

    def __init__(self) -> None:
        self._sent: dict[Callable[[], Any], Installed] = {}

    def pack(self, value: Any) -> bytes:
        """Return two pickles in a row: the value, and the list of its parts that load code."""
        import cloudpickle

        loaders: dict[int, LoadsCode] = {}

        def persistent_id(part: Any) -> Callable[[], Any] | None:
            if isinstance(part, Installed):
                reference = part.reference()
                self._sent[reference] = part
                return reference
            if isinstance(part, LoadsCode):
                loaders[id(part)] = part
            return None

        stream = BytesIO()
        pickler = cloudpickle.Pickler(stream)
        pickler.persistent_id = persistent_id
        pickler.dump(value)
        pickler.dump(list(loaders.values()))  # the pickler's memo makes these mere pointers into `value`
        return stream.getvalue()

    def unpack(self, parcel: bytes, load_code: bool = False) -> Any:
        """Return the packed value. With `load_code`, first import the libraries that its parts need."""
        unpickler = _Unpickler(BytesIO(parcel))
        unpickler.sent = self._sent
        value = unpickler.load()
        if load_code:
            for loader in unpickler.load():
                loader.load_code()
        return value


class _Unpickler(pickle.Unpickler):
    sent: dict[Callable[[], Any], Installed]

    def persistent_load(self, reference: Callable[[], Any]) -> Any:
        return self.sent.get(reference) or reference()
