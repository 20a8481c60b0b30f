"""How our numba kernels are declared.

An entry point names its argument types, so it is compiled once, when its module is first imported, and never
again for a read-only array. numba's cache notices a change only in the entry point's own file.
"""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from numba import types

from workbench import __version__
from workbench.engine.control import StopFlag
from workbench.folders import APPLICATION

F = TypeVar("F", bound=Callable[..., Any])

# An installed package's own folder is often read-only.
os.environ.setdefault("NUMBA_CACHE_DIR", str(platformdirs.user_cache_path(APPLICATION, False) / __version__))
numba.core.config.reload_config()

INT, FLOAT, FLAG = types.int64, types.float64, types.boolean


def array(dtype: Any, dimensions: int = 1, writable: bool = False) -> types.Array:
    """The type of a C-ordered array argument."""
    return types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not writable)


STOP = array(np.uint8, writable=True)


def kernel(*arguments: Any, **options: Any) -> Callable[[F], F]:
    """An entry point: cached, and run without the GIL."""
    return numba.njit([arguments], nogil=True, cache=True, error_model="numpy", **options)


def compiled(function: F) -> F:
    """A function that only kernels call."""
    return numba.njit(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


def stop_byte(stop: StopFlag) -> np.ndarray:
    """The flag as a `STOP` argument. A kernel returns early once `stop[0]` is set; then call `stop.check()`."""
    return np.frombuffer(stop.byte, np.uint8)
