"""The kyphosis study's network grid, nested in ten folds, beside the same search in scikit-learn."""

from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier

from benchmarks.bench import KYPHOSIS, Bench
from benchmarks.markdown import table
from benchmarks.race import Race

OURS = (
    "mlp:hidden=[6,6],rate=0.001,l2=0,tune_by=accuracy,"
    "tune=grid(batch=[25,32],epochs=[100,500],optimizer=[adam,rmsprop])"
)
# scikit-learn has no RMSprop, so its quicker SGD stands in. It must run every epoch, as ours does.
GRID = {"batch_size": [25, 32], "max_iter": [100, 500], "solver": ["adam", "sgd"]}
THEIRS = GridSearchCV(MLPClassifier((6, 6), alpha=0, n_iter_no_change=500, random_state=1), GRID, cv=5)


def run(bench: Bench) -> str:
    return table([Race(OURS, "", THEIRS, {KYPHOSIS: 10.0}).row(bench, KYPHOSIS)])
