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
ROWS = 2_000
COLUMNS = 20


def run(bench: Bench) -> str:
    times = [_time_row(bench, spec) for spec in SPECS]
    memory = [_memory_row(bench, spec) for spec in SPECS]
    return f"{table(times)}\n\n{table(memory)}"


def _time_row(bench: Bench, spec: str) -> dict[str, str]:
    row = {"10-fold cross-validation": f"`{spec}`"}
    for size in SIZES:
        runs = [partial(bench.ours, spec, data) for data in bench.tables(size)]
        row[size] = cell(total(fastest(*runs)))
    return row


def _memory_row(bench: Bench, spec: str) -> dict[str, str]:
    peaks = [_peak_bytes(bench, spec, span) for span in RANGES]
    row = {f"Peak memory, {ROWS:,} × {COLUMNS}": f"`{spec}`"}
    for span, peak in zip(RANGES, peaks, strict=True):
        row[f"range {span:.0e}"] = f"{peak / 1e6:.2f} MB"
    row["Level within 10%"] = verdict(max(peaks) <= 1.1 * min(peaks))
    return row


def _peak_bytes(bench: Bench, spec: str, span: float) -> int:
    """Return the most memory used in fitting, and in predicting as many rows."""
    X = np.random.default_rng(0).uniform(0, span, (ROWS, COLUMNS))
    y = np.arange(ROWS) % 2
    context = Context((Feature("x"),) * COLUMNS, ("no", "yes"), ROWS, seed=0)
    estimator = bench.registry.configure(Classifier.kind, f"{spec}:decimals=2").make(context)
    tracemalloc.start()
    try:
        estimator.fit(X, y).predict(X)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
