"""Keeping standard output for a command's result."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

OUTPUT = 1
ERROR = 2


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Send whatever Python, a compiled library or a child process prints to standard error."""
    if sys.__stdout__ is None or sys.__stderr__ is None:  # a program that was started without them
        yield
        return
    _flush()
    kept = os.dup(OUTPUT)
    os.dup2(ERROR, OUTPUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _flush()
        os.dup2(kept, OUTPUT)
        os.close(kept)


def _flush() -> None:
    """Empty the buffers, whose text would otherwise come out wherever the stream points later."""
    if sys.__stdout__:
        sys.__stdout__.flush()
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    c_library.fflush(None)
