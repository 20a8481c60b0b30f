"""STAC and its baselines: time at three sizes, and peak memory as the values' range grows."""

import tracemalloc
from functools import partial

import numpy as np

from benchmarks.bench import SIZES, Bench
from benchmarks.markdown import cell, table, verdict
from benchmarks.timing import fastest, total
from workbench.data.matrix import Feature
from workbench.registry import Classifier, Context

SPECS = ("stac", "lernmatrix-tau9", "lernmatrix", "correlograph")
RANGES = (1e1, 1e4, 1e8, 1e12)
ROWS, COLUMNS = 2_000, 20


def run(bench: Bench) -> str:
    times, memory = [], []
    for spec in SPECS:
        cells = {
            size: cell(total(fastest(*(partial(bench.ours, spec, data) for data in bench.tables(size)))))
            for size in SIZES
        }
        times.append({"10-fold cross-validation": f"`{spec}`"} | cells)
        peaks = {f"range {span:.0e}": _peak_bytes(bench, spec, span) for span in RANGES}
        memory.append(
            {f"Peak memory, {ROWS:,} × {COLUMNS}": f"`{spec}`"}
            | {name: f"{peak / 1e6:.2f} MB" for name, peak in peaks.items()}
            | {"Level within 10%": verdict(max(peaks.values()) <= 1.1 * min(peaks.values()))}
        )
    return f"{table(times)}\n\n{table(memory)}"


def _peak_bytes(bench: Bench, spec: str, span: float) -> int:
    """Of fitting, and predicting as many rows."""
    X, y = np.random.default_rng(0).uniform(0, span, (ROWS, COLUMNS)), np.arange(ROWS) % 2
    context = Context((Feature("x"),) * COLUMNS, ("no", "yes"), ROWS, seed=0)
    estimator = bench.registry.configure(Classifier.kind, f"{spec}:decimals=2").make(context)
    tracemalloc.start()
    try:
        estimator.fit(X, y).predict(X)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
