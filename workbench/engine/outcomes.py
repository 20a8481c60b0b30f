"""Handing what the workers finish to the thread that waits for it."""

from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Any

from workbench.engine.control import Control

POLL_SECONDS = 0.02


class Outcomes:
    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[int, Any] | BaseException] = SimpleQueue()

    def add(self, index: int, value: Any) -> None:
        self._queue.put((index, value))

    def fail(self, error: BaseException) -> None:
        self._queue.put(error)

    def take(self, total: int, control: Control) -> Iterator[tuple[int, Any]]:
        """Each position and value as it comes, up to the first failure or Stop."""
        done = 0
        while done < total:
            control.stop.check()
            try:
                outcome = self._queue.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            if isinstance(outcome, BaseException):
                raise outcome
            done += 1
            control.progress(done, total, "")
            yield outcome
