"""The multilayer perceptron beside each peer with that peer's settings.

On the large table a peer would take from minutes to an hour, so there both sides run fewer epochs.
"""

from sklearn.neural_network import MLPClassifier

from benchmarks.bench import LARGE, MEDIUM, SMALL, Bench
from benchmarks.markdown import table
from benchmarks.race import Race

WEKA = "functions.MultilayerPerceptron"
AS_SCIKIT = "mlp:hidden=100,rate=0.001,batch=200,l2=0.0001"
RACES = (
    Race("mlp:preset=weka", WEKA, None, {SMALL: 10, MEDIUM: 10}, slow=((SMALL, "Weka"),)),
    Race("mlp:preset=weka,epochs=2", f"{WEKA} -N 2", None, {LARGE: 10}),
    Race(AS_SCIKIT, "", MLPClassifier(random_state=1), {SMALL: 3, MEDIUM: 3}),
    Race(f"{AS_SCIKIT},epochs=20", "", MLPClassifier(max_iter=20, random_state=1), {LARGE: 3}),
)


def run(bench: Bench) -> str:
    return table([race.row(bench, size) for race in RACES for size in race.targets])
