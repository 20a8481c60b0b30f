"""What runs on a Dask worker."""

import platform
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from distributed import Reschedule, get_worker

from workbench import __version__
from workbench.engine.control import StopFlag
from workbench.engine.limits import BLAS, limit_openmp
from workbench.engine.parcels import Packer
from workbench.errors import Refusal, Stopped

CHECK_SECONDS = 0.1

_IMPORTING = threading.Lock()


def run_task(work: bytes, table: bytes, version: str) -> bytes | Exception:
    """A failure is returned, not raised, as Dask would write the task's arguments to its log."""
    if version != __version__:
        return Refusal(
            f"The worker on {platform.node()} has version {__version__} of this program, and this machine "
            f"has {version}. Install the same on both, and restart the worker."
        )
    packer = Packer()
    try:
        with ExitStack() as stack:
            with _IMPORTING:
                stack.enter_context(BLAS.single_threaded())
                limit_openmp()
                function, argument = packer.unpack(work, load_code=True), packer.unpack(table)
            return packer.pack(function(argument, stack.enter_context(_stop_on_cancel())))
    except Stopped:
        raise Reschedule from None  # in case the scheduler has come to want the task again
    except Exception as error:
        return error


@contextmanager
def _stop_on_cancel() -> Iterator[StopFlag]:
    """Dask only marks a running task as cancelled. The flag lets the task end."""
    worker, stop, ended = get_worker(), StopFlag(), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not ended.wait(CHECK_SECONDS):
            if task.state == "cancelled":
                stop.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield stop
    finally:
        ended.set()
