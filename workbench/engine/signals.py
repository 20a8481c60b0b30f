"""The ways in which the system asks a program to end: Ctrl-C, `kill`, a closed terminal and a log-out."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
"""No system has them all."""


@contextmanager
def on_request_to_end(handler: Callable[[int], object]) -> Iterator[None]:
    """Meanwhile, calls `handler` with the exit status that a shell expects, in place of ending at once."""
    names = [name for name in _NAMES if hasattr(signal, name)]
    if "SIGHUP" in names and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:  # as under nohup
        names.remove("SIGHUP")
    if threading.current_thread() is not threading.main_thread():  # no other may handle signals
        names = []
    numbers = [getattr(signal, name) for name in names]
    earlier = [signal.signal(number, lambda number, frame: handler(128 + number)) for number in numbers]
    try:
        yield
    finally:
        for number, earlier_handler in zip(numbers, earlier, strict=True):
            signal.signal(number, earlier_handler or signal.SIG_DFL)
