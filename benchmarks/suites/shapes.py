"""Tables of extreme shape, to show that no cost grows out of proportion."""

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import table
from workbench.api import Dataset, open_table

SPECS = ("naive-bayes", "logistic", "lda", "knn:steps=[select]")
SHAPES = {
    "100,000 × 20": (100_000, 20, 2, 0),
    "200 × 5,000": (200, 5_000, 2, 0),
    "3,000 × 20, 30 classes": (3_000, 20, 30, 0),
    "20,000 × 20, one with 5,000 labels": (20_000, 20, 2, 5_000),
}


def run(bench: Bench) -> str:
    rows = []
    for name, shape in SHAPES.items():
        data = _table(*shape)
        specs = [spec for spec in SPECS if bench.slow or len(data) < 50_000 or not spec.startswith("knn")]
        rows.append(
            {"Table": name} | {f"`{spec}`": f"{bench.ours(spec, data).seconds:.2g} s" for spec in specs}
        )
    return table(rows)


def _table(rows: int, columns: int, classes: int, labels: int) -> Dataset:
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)) + rng.normal(0, 0.3, (classes, columns))[y])
    if labels:
        frame[0] = pd.Categorical(rng.integers(labels, size=rows))
    return open_table(
        frame.add_prefix("x").assign(outcome=pd.Categorical(y)), edits=["role:column=x0,role=input"]
    )
