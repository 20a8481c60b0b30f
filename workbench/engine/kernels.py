"""How our numba kernels are declared.

An entry point names its argument types, so it is compiled once, when its module is first imported, and never
again for a read-only array.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types

from workbench.engine.control import StopFlag
from workbench.engine.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

INT = types.int64
FLOAT = types.float64
FLAG = types.boolean


def array(dtype: Any, dimensions: int = 1, writable: bool = False) -> types.Array:
    """Return numba's type for a C-ordered array argument."""
    return types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not writable)


STOP = array(np.uint8, writable=True)


def kernel(*arguments: Any, **options: Any) -> Callable[[F], F]:
    """Return the decorator of an entry point, which is cached and runs without the GIL.

    `arguments` are the types of its arguments, and `options` go to `numba.njit`.
    """
    if options.get("fastmath"):
        # A helper that is called, and not inlined, exists twice: as compiled alone, and as optimised again
        # within the kernel. The run that compiles calls the first, and the cache holds only the second.
        # With `fastmath` the two may round differently.
        options["forceinline"] = True

    def compile_now(function: F) -> F:
        dispatcher = numba.njit(function, nogil=True, error_model="numpy", **options)
        if numba.config.DISABLE_JIT:
            return function
        dispatcher._cache = KernelCache(dispatcher)
        dispatcher.compile(arguments)
        dispatcher.disable_compile()
        return dispatcher

    return compile_now


def compiled(function: F) -> F:
    """Declare a function that only kernels call."""
    return numba.njit(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inlined(function: F) -> F:
    """Compile a step of a kernel's inner loop, which may make no array.

    It is inlined and counts no references, so passing it a tuple of arrays costs nothing.
    """
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, error_model="numpy", **options)


def stop_byte(stop: StopFlag) -> np.ndarray:
    """Return the flag as a `STOP` argument.

    A kernel returns early once `stop[0]` is set, so call `stop.check()` before using what it returns.
    """
    return np.frombuffer(stop.byte, np.uint8)
