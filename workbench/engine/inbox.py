"""Handing what the workers finish to the thread that waits for it."""

from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Any

from workbench.engine.control import Control

POLL_SECONDS = 0.02


class Inbox:
    """Workers put their results in from any thread, and one thread takes them out."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[int, Any] | BaseException] = SimpleQueue()

    def add(self, index: int, value: Any) -> None:
        self._queue.put((index, value))

    def fail(self, error: BaseException) -> None:
        self._queue.put(error)

    def take(self, total: int, control: Control) -> Iterator[tuple[int, Any]]:
        """Yield each task's position and value as it arrives, up to the first failure or Stop."""
        done = 0
        while done < total:
            control.stop.check()
            try:
                arrived = self._queue.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            if isinstance(arrived, BaseException):
                raise arrived
            done += 1
            control.progress(done, total, "")
            yield arrived
