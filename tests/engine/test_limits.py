from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from threadpoolctl import threadpool_info

from workbench.engine.limits import BLAS


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_holds_and_is_lifted_whichever_threads_start_and_end_runs():
    with BLAS.single_threaded():
        assert blas_threads() == {1}
    before = blas_threads()
    with ThreadPoolExecutor(1) as other, ExitStack() as run:
        other.submit(run.enter_context, BLAS.single_threaded()).result()
        assert blas_threads() == {1}
    assert blas_threads() == before
