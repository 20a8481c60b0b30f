"""Keeping compiled kernels between runs.

numba's own cache looks only at the entry point's file, trusts whatever it reads, and fails where it cannot
write. Here a kernel's file is named after all that went into it, and carries a checksum. Whatever goes wrong
with the cache costs no more than compiling again.
"""

import logging
import os
import pickle
import sys
from hashlib import blake2b
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache, _cache_log
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from workbench import __version__
from workbench.engine.code_digest import function_digest
from workbench.system.files import atomic_write
from workbench.system.folders import APPLICATION

CHECKSUM_BYTES = 16


class KernelCache(NullCache):
    """Stands in for the cache of one numba dispatcher."""

    def __init__(self, dispatcher: Any) -> None:
        self._name = dispatcher.py_func.__name__
        self._made_from = (
            dispatcher.py_func.__module__,
            function_digest(dispatcher),
            dispatcher.targetctx.codegen().magic_tuple(),  # the processor
            (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
        )

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        """Return the kernel as it was compiled earlier, or `None` to have numba compile it."""
        path = self._path(signature)
        context.refresh()
        try:
            stored = path.read_bytes()
            checksum = stored[:CHECKSUM_BYTES]
            content = stored[CHECKSUM_BYTES:]
            # Damaged machine code would crash the program, or quietly give other numbers.
            if checksum != _checksum(content, path):
                return None
            compiled = CompileResult._rebuild(context, *pickle.loads(content))
        except FileNotFoundError:
            return None
        except Exception as error:
            logging.getLogger(__name__).info("A compiled kernel could not be read", exc_info=error)
            return None
        _cache_log("[cache] data loaded from %r", str(path))
        return compiled

    def save_overload(self, signature: Any, compiled: CompileResult) -> None:
        """Keep a newly compiled kernel for later runs, if that is possible."""
        if compiled.library.has_dynamic_globals:  # it holds addresses that are good in this process only
            return
        path = self._path(signature)
        try:
            content = dumps(compiled._reduce())
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as stream:
                stream.write(_checksum(content, path) + content)
        except Exception as error:
            logging.getLogger(__name__).info("A compiled kernel could not be kept", exc_info=error)
            return
        _cache_log("[cache] data saved to %r", str(path))

    def _path(self, signature: Any) -> Path:
        # The name of a named tuple's type leaves out its fields.
        arguments = [(str(argument), getattr(argument, "fields", None)) for argument in signature]
        key = blake2b(repr((self._made_from, arguments)).encode(), digest_size=16).hexdigest()
        return _folder() / f"{self._name}-{key}.nbc"


def _folder() -> Path:
    default = platformdirs.user_cache_path(APPLICATION, appauthor=False) / __version__
    return Path(os.environ.get("NUMBA_CACHE_DIR") or default)


def _checksum(content: bytes, path: Path) -> bytes:
    """Return a checksum that covers the file's name too, so that a renamed file is not trusted."""
    return blake2b(path.name.encode() + content, digest_size=CHECKSUM_BYTES).digest()
