"""The engine for one machine."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NoReturn

from workbench.engine.control import Control, T, Task
from workbench.engine.inbox import Inbox
from workbench.engine.limits import BLAS, limit_openmp
from workbench.notation.parameters import Integer

WORKERS = Integer(
    "workers", None, "Folds to run at once; auto uses all cores.", low=1, high=1024, title="Threads"
)
LOWEST_PRIORITY = 19


class ThreadEngine:
    """Runs tasks on daemon threads.

    A fit inside a library cannot be interrupted. On Stop its thread is abandoned, not waited for, and being a
    daemon it does not hold up the program's exit.
    """

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or _usable_cores()

    def run(self, tasks: Sequence[Task[T]], control: Control) -> Iterator[tuple[int, T]]:
        waiting = iter(range(len(tasks)))  # the threads share it, so each task is taken once
        inbox = Inbox()

        def work() -> None:
            limit_openmp()
            for index in waiting:
                try:
                    control.stop.check()
                    task = tasks[index]
                    inbox.add(index, task.work(task.table, control.stop))
                except BaseException as error:
                    inbox.fail(error)
                    return

        control.progress(0, len(tasks), "")
        with BLAS.single_threaded():
            count = min(self.workers, len(tasks))
            threads = [
                threading.Thread(target=work, name="workbench-worker", daemon=True) for _ in range(count)
            ]
            for thread in threads:
                thread.start()
            try:
                yield from inbox.take(len(tasks), control)
            except BaseException:
                control.stop.set()  # nobody will read the other results
                _give_way(threads)
                raise


def exit_now(status: int) -> NoReturn:
    """End the process without tearing down libraries that an abandoned fit may still be running in."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # the terminal may be gone
            stream.flush()
    os._exit(status)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _give_way(threads: list[threading.Thread]) -> None:
    """Let abandoned fits have only the time that nothing else wants. Only Linux has a priority per thread."""
    for thread in threads:
        if sys.platform == "linux" and thread.is_alive() and thread.native_id:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, thread.native_id, LOWEST_PRIORITY)
