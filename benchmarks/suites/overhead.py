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
    return table([_row(bench, spec, size) for size in QUICK for spec in (ALL if bench.slow else QUICK[size])])


def _row(bench: Bench, spec: str, size: str) -> dict[str, str]:
    pairs = [
        fastest(partial(bench.ours, spec, data), partial(_direct, bench, spec, data))
        for data in bench.tables(size)
    ]
    ours, direct = (total(own).seconds for own in zip(*pairs, strict=True))
    return {
        "Model": f"`{spec}`",
        "Tables": size,
        "Ours": f"{ours:.3g} s",
        "Library alone": f"{direct:.3g} s",
        "Time ratio": f"{ours / direct:.2f}",
        "Target": f"{MOST}: {verdict(ours <= MOST * direct)}",
    }


def _direct(bench: Bench, spec: str, data: Dataset) -> Timing:
    """The same estimator on the same folds. The library is spared the indicators, made beforehand."""
    model, matrix = bench.registry.configure("classifier", spec), cohort_of(data).matrix
    encoder, takes = Encoder(matrix.features, one_hot=True), model.plugin.takes
    X, y = encoder.fit_transform(matrix.X), matrix.y
    steps = [SimpleImputer()] * int(np.isnan(X).any() and not takes.missing)
    steps += [StandardScaler()] * bool(takes.scaling)
    pipeline = make_pipeline(
        *steps, model.make(Context(encoder.outputs(), matrix.classes, len(y) * 9 // 10, 1))
    )
    method = "predict_proba" if hasattr(pipeline, "predict_proba") else "decision_function"
    splits = Validation().splits(matrix, 1)[0]

    def work() -> float:
        for split in splits:
            train = split.train(len(y))
            getattr(pipeline.fit(X[train], y[train]), method)(X[split.test])
        return 0.0

    return timed(work)
