"""What we add to a model that a library fits."""

from functools import partial

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.bench import LARGE, MEDIUM, SMALL, Bench
from benchmarks.markdown import table, verdict
from benchmarks.timing import Timing, fastest, timed, total
from workbench.api import Dataset, Validation
from workbench.data.encoding import Encoder
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Context

MOST = 1.1
QUICK = {
    SMALL: ("knn", "logistic", "svm"),
    MEDIUM: ("knn", "logistic", "svm", "extra-trees", "adaboost"),
    LARGE: ("logistic",),
}
ALL = ("knn", "logistic", "svm", "extra-trees", "adaboost", "gradient-boosting")


def run(bench: Bench) -> str:
    rows = []
    for size, quick_specs in QUICK.items():
        specs = ALL if bench.slow else quick_specs
        rows += [_row(bench, spec, size) for spec in specs]
    return table(rows)


def _row(bench: Bench, spec: str, size: str) -> dict[str, str]:
    pairs = [
        fastest(partial(bench.ours, spec, data), partial(_direct, bench, spec, data))
        for data in bench.tables(size)
    ]
    ours, direct = (total(timings).seconds for timings in zip(*pairs, strict=True))
    return {
        "Model": f"`{spec}`",
        "Tables": size,
        "Ours": f"{ours:.3g} s",
        "Library alone": f"{direct:.3g} s",
        "Time ratio": f"{ours / direct:.2f}",
        "Target": f"{MOST}: {verdict(ours <= MOST * direct)}",
    }


def _direct(bench: Bench, spec: str, data: Dataset) -> Timing:
    """Time the same estimator on the same folds. The library is spared the indicators, made beforehand."""
    model = bench.registry.configure("classifier", spec)
    matrix = cohort_of(data).matrix
    encoder = Encoder(matrix.features, one_hot=True)
    X = encoder.fit_transform(matrix.X)
    y = matrix.y
    steps = []
    if np.isnan(X).any() and not model.plugin.takes.missing:
        steps.append(SimpleImputer())
    if model.plugin.takes.scaling:
        steps.append(StandardScaler())
    context = Context(encoder.outputs(), matrix.classes, rows=len(y) * 9 // 10, seed=1)
    pipeline = make_pipeline(*steps, model.make(context))
    method = "predict_proba" if hasattr(pipeline, "predict_proba") else "decision_function"
    splits = Validation().splits(matrix, 1)[0]

    def work() -> float:
        for split in splits:
            train = split.train(len(y))
            pipeline.fit(X[train], y[train])
            getattr(pipeline, method)(X[split.test])
        return 0.0

    return timed(work)
