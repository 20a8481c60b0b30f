"""The ways in which the system asks a program to end: Ctrl-C, `kill`, a closed terminal and a log-out."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
"""No system has them all."""


_SIGNALLED_STATUS = 128
"""A shell expects a program that a signal ended to exit with this plus the signal's number."""


@contextmanager
def on_request_to_end(handler: Callable[[int], object]) -> Iterator[None]:
    """Call `handler` with the exit status that a shell expects, in place of ending at once."""

    def on_signal(number: int, frame: object) -> None:
        handler(_SIGNALLED_STATUS + number)

    earlier_handlers = {number: signal.signal(number, on_signal) for number in _signals_to_handle()}
    try:
        yield
    finally:
        for number, earlier_handler in earlier_handlers.items():
            signal.signal(number, earlier_handler or signal.SIG_DFL)


def _signals_to_handle() -> list[signal.Signals]:
    if threading.current_thread() is not threading.main_thread():  # no other may handle signals
        return []
    names = [name for name in _NAMES if hasattr(signal, name)]
    if "SIGHUP" in names and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:  # as under nohup
        names.remove("SIGHUP")
    return [getattr(signal, name) for name in names]
