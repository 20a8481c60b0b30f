"""k-means beside Weka's SimpleKMeans, and fuzzy c-means beside scikit-fuzzy, on 100,000 generated rows."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import skfuzzy
from sklearn.datasets import make_blobs

from benchmarks.bench import Bench
from benchmarks.markdown import table, verdict
from benchmarks.timing import Timing, fastest, timed
from workbench.api import Dataset, cluster, open_table, write_table

ROWS = 100_000
SPREADS = {"apart": 2, "overlapping": 6}
TARGET = 2


def run(bench: Bench) -> str:
    rows = []
    for k, (layout, spread) in product((2, 8), SPREADS.items()):
        X, _ = make_blobs(ROWS, n_features=10, centers=k, cluster_std=spread, random_state=1)
        X = X.round(3)
        X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
        data = open_table(pd.DataFrame(X).add_prefix("x"))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "blobs.arff")
            write_table(data, path)
            peers = {f"fcm:k={k},m=2": ("scikit-fuzzy", partial(timed, partial(_scikit_fuzzy, X, k)))}
            if bench.weka.enabled:
                peers[f"k-means:k={k}"] = ("Weka", partial(bench.weka.cluster, k, path))
            for spec, (name, peer) in peers.items():
                ours, theirs = fastest(partial(_ours, bench, spec, data), peer)
                ratio = theirs.seconds / ours.seconds
                rows.append(
                    {
                        "Model": f"`{spec}`",
                        "Clusters": layout,
                        "Ours": _time_and_objective(ours),
                        "Peer": f"{name}: {_time_and_objective(theirs)}",
                        "Ratio": f"{ratio:.1f}×",
                        "Target": f"{TARGET}×: {verdict(ratio >= TARGET)}",
                    }
                )
    return table(rows)


def _time_and_objective(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s ({timing.score:,.0f})"


def _ours(bench: Bench, spec: str, data: Dataset) -> Timing:
    """Time our scaling and clustering, without the scores that the peers do not compute."""
    (model,) = cluster(data, spec, workers=1, registry=bench.registry).models
    return Timing(model.seconds, model.objective)


def _scikit_fuzzy(X: np.ndarray, k: int) -> float:
    # Its tolerance is on the norm of all changes together, so this is about as strict as ours on the largest.
    tolerance = 2e-5 * np.sqrt(len(X))
    *_, objectives, _iterations, _partition = skfuzzy.cmeans(
        X.T, c=k, m=2, error=tolerance, maxiter=300, seed=1
    )
    return objectives[-1]
