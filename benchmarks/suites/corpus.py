"""Mean balanced accuracy over the corpus, beside scikit-learn's defaults. It takes minutes."""

from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from benchmarks.bench import Bench
from benchmarks.markdown import cell, table, verdict
from benchmarks.peers import scikit
from benchmarks.race import SCORE_MARGIN
from benchmarks.timing import total
from workbench.api import open_table

PEERS = {"random-forest": RandomForestClassifier(random_state=1), "mlp": MLPClassifier(random_state=1)}


def run(bench: Bench) -> str:
    if not bench.slow:
        return "Run with --slow."
    tables = [open_table(path) for path in sorted((bench.folder / "corpus").glob("*.arff"))]
    rows = []
    for spec, estimator in PEERS.items():
        ours = total(bench.ours(spec, data) for data in tables)
        theirs = total(scikit.pipeline(estimator, data) for data in tables)
        met = verdict(ours.score >= theirs.score - SCORE_MARGIN)
        rows.append(
            {"Model": f"`{spec}`", "Ours": cell(ours), "scikit-learn": cell(theirs), "Within 0.01": met}
        )
    return table(rows)
