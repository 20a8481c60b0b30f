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


def run(bench: Bench) -> str:
    rows = []
    for k, spread in product((2, 8), (2, 6)):
        X = make_blobs(100_000, 10, centers=k, cluster_std=spread, random_state=1)[0].round(3)
        X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
        with tempfile.TemporaryDirectory() as folder:
            write_table(
                data := open_table(pd.DataFrame(X).add_prefix("x")), path := Path(folder, "blobs.arff")
            )
            peers = {f"fcm:k={k},m=2": ("scikit-fuzzy", partial(timed, partial(_scikit_fuzzy, X, k)))}
            if bench.weka.enabled:
                peers[f"k-means:k={k}"] = ("Weka", partial(bench.weka.cluster, k, path))
            for spec, (name, peer) in peers.items():
                ours, theirs = fastest(partial(_ours, bench, spec, data), peer)
                ratio = theirs.seconds / ours.seconds
                cells = (f"{own.seconds:.3g} s ({own.score:,.0f})" for own in (ours, theirs))
                rows.append(
                    {
                        "Model": f"`{spec}`",
                        "Clusters": "apart" if spread == 2 else "overlapping",
                        "Ours": next(cells),
                        "Peer": f"{name}: {next(cells)}",
                        "Ratio": f"{ratio:.1f}×",
                        "Target": f"2×: {verdict(ratio >= 2)}",
                    }
                )
    return table(rows)


def _ours(bench: Bench, spec: str, data: Dataset) -> Timing:
    """Scaling and clustering, without the scores that the peers do not compute."""
    (model,) = cluster(data, spec, workers=1, registry=bench.registry).models
    return Timing(model.seconds, model.objective)


def _scikit_fuzzy(X: np.ndarray, k: int) -> float:
    # Its tolerance is on the norm of all changes together, so this is about as strict as ours on the largest.
    return skfuzzy.cmeans(X.T, k, 2, 2e-5 * np.sqrt(len(X)), 300, seed=1)[4][-1]
