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
    """Run one packed task on its packed table, and return the packed result.

    A failure is returned, not raised, as Dask would write the task's arguments to its log.
    """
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
                function = packer.unpack(work, load_code=True)
                argument = packer.unpack(table)
            stop = stack.enter_context(_stop_on_cancel())
            return packer.pack(function(argument, stop))
    except Stopped:
        raise Reschedule from None  # in case the scheduler has come to want the task again
    except Exception as error:
        return error


@contextmanager
def _stop_on_cancel() -> Iterator[StopFlag]:
    """Yield a flag that is set when the task is cancelled. Dask itself only marks the task."""
    stop = StopFlag()
    ended = threading.Event()
    worker = get_worker()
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
