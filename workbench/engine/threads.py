"""The engine for one machine."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

from threadpoolctl import ThreadpoolController

from workbench.engine.control import Control, T, Task

POLL_SECONDS = 0.02


class ThreadEngine:
    """Runs tasks on daemon threads.

    A fit inside a library cannot be interrupted. On Stop its thread is abandoned, not waited for, and being a
    daemon it does not hold up the program's exit.
    """

    def __init__(self, workers: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.workers = workers or cores or 1

    def run(self, tasks: Sequence[Task[T]], control: Control) -> Iterator[tuple[int, T]]:
        waiting = iter(range(len(tasks)))
        finished: SimpleQueue[tuple[int, Any, BaseException | None]] = SimpleQueue()

        def work() -> None:
            _pools().limit(limits=1, user_api="openmp")  # this limit is per thread
            for index in waiting:
                try:
                    control.stop.check()
                    finished.put((index, tasks[index].work(tasks[index].table, control.stop), None))
                except BaseException as error:
                    finished.put((index, None, error))
                    return

        control.progress(0, len(tasks), "")
        with _BLAS.single_threaded():
            count = min(self.workers, len(tasks))
            threads = [
                threading.Thread(target=work, name="workbench-worker", daemon=True) for _ in range(count)
            ]
            for thread in threads:
                thread.start()
            try:
                for done in range(1, len(tasks) + 1):
                    index, value, error = _next(finished, control)
                    if error:
                        raise error
                    control.progress(done, len(tasks), "")
                    yield index, value
            except BaseException:
                control.stop.set()  # nobody will read the other results
                _give_way(threads)
                raise


def exit_now(status: int) -> NoReturn:
    """End the process without tearing down libraries that an abandoned fit may still be running in."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)


def _give_way(threads: list[threading.Thread]) -> None:
    """Let abandoned fits have only the time that nothing else wants. Only Linux has a priority per thread."""
    for thread in threads:
        if sys.platform == "linux" and thread.is_alive() and thread.native_id:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, thread.native_id, 19)


def _next(queue: SimpleQueue[T], control: Control) -> T:
    while True:
        control.stop.check()
        try:
            return queue.get(timeout=POLL_SECONDS)
        except Empty:
            continue


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  The controller finds only libraries that are already loaded.
    import sklearn  # noqa: F401

    return ThreadpoolController()


class _BlasLimit:
    """One BLAS thread while any run is under way, so that sums do not depend on the number of workers.

    The limit is process-wide: the first run sets it and the last one lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._runs = threading.Lock(), 0

    @contextmanager
    def single_threaded(self) -> Iterator[None]:
        with self._lock:
            self._runs += 1
            if self._runs == 1:
                self._limit = _pools().limit(limits=1, user_api="blas")
        try:
            yield
        finally:
            with self._lock:
                self._runs -= 1
                if not self._runs:
                    self._limit.restore_original_limits()


_BLAS = _BlasLimit()
