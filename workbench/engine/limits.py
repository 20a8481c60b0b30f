"""One thread for each numeric library, so that sums do not depend on the number of workers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


def limit_openmp() -> None:
    """This limit holds only for the calling thread."""
    _pools().limit(limits=1, user_api="openmp")


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  The controller finds only libraries that are already loaded.
    import sklearn  # noqa: F401

    return ThreadpoolController()


class _BlasLimit:
    """One BLAS thread while any run is under way.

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


BLAS = _BlasLimit()
