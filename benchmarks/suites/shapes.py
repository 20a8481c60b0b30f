"""Tables of extreme shape, to show that no cost grows out of proportion."""

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import table
from workbench.api import Dataset, open_table

SPECS = ("naive-bayes", "logistic", "lda", "knn:steps=[select]")
SHAPES = {
    "100,000 × 20": {"rows": 100_000, "columns": 20},
    "200 × 5,000": {"rows": 200, "columns": 5_000},
    "3,000 × 20, 30 classes": {"rows": 3_000, "columns": 20, "classes": 30},
    "20,000 × 20, one with 5,000 labels": {"rows": 20_000, "columns": 20, "labels": 5_000},
}
SLOW_FOR_KNN = 50_000


def run(bench: Bench) -> str:
    rows = []
    for name, shape in SHAPES.items():
        data = _table(**shape)
        row = {"Table": name}
        for spec in SPECS:
            is_slow = spec.startswith("knn") and len(data) >= SLOW_FOR_KNN
            if bench.slow or not is_slow:
                row[f"`{spec}`"] = f"{bench.ours(spec, data).seconds:.2g} s"
        rows.append(row)
    return table(rows)


def _table(rows: int, columns: int, classes: int = 2, labels: int = 0) -> Dataset:
    """Return a random table. With `labels`, its first column is nominal and has so many."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)) + rng.normal(0, 0.3, (classes, columns))[y])
    if labels:
        frame[0] = pd.Categorical(rng.integers(labels, size=rows))
    return open_table(
        frame.add_prefix("x").assign(outcome=pd.Categorical(y)), edits=["role:column=x0,role=input"]
    )
