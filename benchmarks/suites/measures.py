"""The twelve complexity measures beside pymfe's, and our peak memory as the rows grow."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from time import process_time

import numpy as np

from benchmarks.bench import MEDIUM, Bench
from benchmarks.markdown import table, verdict
from benchmarks.timing import Timing, fastest
from workbench.complexity import MEASURES, measure
from workbench.data.matrix import Matrix
from workbench.engine.limits import BLAS
from workbench.outcomes.kinds import cohort_of

TARGETS = {1_000: 3, 5_000: 10}


def run(bench: Bench) -> str:
    whole = cohort_of(bench.tables(MEDIUM)[0]).matrix
    lines = []
    measure(whole)  # Loads the kernels.
    for rows, target in TARGETS.items():
        matrix = whole.take(np.random.default_rng(0).permutation(len(whole))[:rows])
        ours, peer = fastest(*(partial(_cpu_time, work, matrix) for work in (measure, _pymfe)))
        ratio = peer.seconds / ours.seconds
        lines.append(
            {
                f"Rows of {MEDIUM}": f"{rows:,}",
                "Ours": f"{ours.seconds:.3g} s",
                "pymfe": f"{peer.seconds:.3g} s",
                "Ratio": f"{ratio:.0f}×",
                "Target": f"{target}× {verdict(ratio >= target)}",
                "Our peak memory": f"{_peak_bytes(matrix) / 1e6:.0f} MB",
            }
        )
    return table(lines)


def _pymfe(matrix: Matrix) -> None:
    from pymfe.mfe import MFE  # Only this suite needs it installed.

    extractor = MFE(groups=["complexity"], features=[name.lower() for name in MEASURES], random_state=0)
    extractor.fit(matrix.X, matrix.y, suppress_warnings=True).extract(suppress_warnings=True)


def _cpu_time(work: Callable[[Matrix], object], matrix: Matrix) -> Timing:
    with BLAS.single_threaded():
        start = process_time()
        work(matrix)
        return Timing(process_time() - start)


def _peak_bytes(matrix: Matrix) -> int:
    tracemalloc.start()
    try:
        measure(matrix)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
