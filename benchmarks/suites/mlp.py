"""The multilayer perceptron beside each peer with that peer's settings, and default against default."""

from sklearn.neural_network import MLPClassifier

from benchmarks.bench import LARGE, SIZES, SMALL, Bench
from benchmarks.markdown import table
from benchmarks.race import Race

SCIKIT = MLPClassifier(random_state=1)
RACES = (
    Race(
        "mlp:preset=weka",
        "functions.MultilayerPerceptron",
        None,
        dict.fromkeys(SIZES, 10.0),
        slow=((SMALL, "Weka"), (LARGE, "Weka")),
    ),
    Race(
        "mlp:hidden=100,rate=0.001,batch=200,l2=0.0001",
        "",
        SCIKIT,
        dict.fromkeys(SIZES, 3.0),
        slow=((LARGE, "scikit-learn"),),
    ),
    Race("mlp", "", SCIKIT, {SMALL: 3.0}, slow=((LARGE, "scikit-learn"),)),
)


def run(bench: Bench) -> str:
    return table([race.row(bench, size) for race in RACES for size in SIZES])
