"""One thread for each numeric library, so that sums do not depend on the number of workers."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


def limit_openmp() -> None:
    """Hold OpenMP to one thread. The limit applies only to the calling thread."""
    _pools().limit(limits=1, user_api="openmp")


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  The controller finds only libraries that are already loaded.
    import sklearn  # noqa: F401

    return ThreadpoolController()


class _BlasLimit:
    """One BLAS thread while any run is under way.

    The limit is process-wide: the first run sets it and the last one lifts it. threadpoolctl heeds only the
    thread that set it, and those runs may be on different threads, so a keeper thread does both.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs = 0

    @contextmanager
    def single_threaded(self) -> Iterator[None]:
        with self._lock:
            self._runs += 1
            if self._runs == 1:
                self._set_limit()
        try:
            yield
        finally:
            with self._lock:
                self._runs -= 1
                if self._runs == 0:
                    self._lift_limit()

    def _set_limit(self) -> None:
        pools = _pools()
        self._keeper = ThreadPoolExecutor(max_workers=1)
        self._held = ExitStack()
        self._keeper.submit(lambda: self._held.enter_context(pools.limit(limits=1, user_api="blas"))).result()

    def _lift_limit(self) -> None:
        self._keeper.submit(self._held.close)
        self._keeper.shutdown(wait=True)


BLAS = _BlasLimit()
