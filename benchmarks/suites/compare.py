"""The seven-model comparison on the ten small tables, and two workers against one."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.bench import SMALL, Bench
from benchmarks.markdown import cell, table, verdict
from benchmarks.peers import scikit
from benchmarks.race import SCORE_MARGIN
from benchmarks.timing import Timing, fastest, total
from workbench.api import compare

SIX = {
    "naive-bayes": ("bayes.NaiveBayes", GaussianNB()),
    "knn:k=3": ("lazy.IBk -K 3", KNeighborsClassifier(3)),
    "c45": ("trees.J48", DecisionTreeClassifier(random_state=1)),
    "logistic": ("functions.Logistic", LogisticRegression(max_iter=1000)),
    "svm:kernel=linear": ("functions.SMO", SVC(kernel="linear")),
    "random-forest": ("trees.RandomForest", RandomForestClassifier(random_state=1)),
}


def run(bench: Bench) -> str:
    tables = bench.tables(SMALL)
    rows = []

    def ours(mlp: str, workers: int) -> Timing:
        result = compare(tables, [*SIX, mlp], workers=workers, registry=bench.registry)
        return Timing(result.seconds, result.scores("balanced_accuracy").to_numpy().mean())

    def add_row(peer: str, mlp: str, workers: int, theirs: Timing, target: float) -> None:
        our_best = min(ours(mlp, workers) for _ in range(3))
        ratio = theirs.seconds / our_best.seconds
        met = verdict(ratio >= target and our_best.score >= theirs.score - SCORE_MARGIN)
        rows.append(
            {
                "Against": peer,
                "MLP": f"`{mlp}`",
                "Ours": cell(our_best),
                "Peer": cell(theirs),
                "Ratio": f"{ratio:.2f}×",
                "Target": f"{target:g}×: {met}",
            }
        )

    estimators = [*(estimator for _, estimator in SIX.values()), MLPClassifier(random_state=1)]
    scikit_time = total(scikit.pipeline(estimator, data) for estimator in estimators for data in tables)
    add_row("scikit-learn", "mlp", workers=1, theirs=scikit_time, target=5)
    if bench.slow and bench.weka.enabled:
        names = [*(name for name, _ in SIX.values()), "functions.MultilayerPerceptron"]
        runs = (
            fastest(partial(bench.weka.cross_validate, name, data))[0] for name in names for data in tables
        )
        add_row("Weka", "mlp:preset=weka", workers=1, theirs=total(runs), target=20)
    for mlp in ("mlp", "mlp:preset=weka"):
        on_one_worker = min(ours(mlp, workers=1) for _ in range(3))
        add_row("Ourselves on one worker", mlp, workers=2, theirs=on_one_worker, target=1.7)
    return table(rows)
