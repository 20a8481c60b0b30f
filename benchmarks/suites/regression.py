"""The forests for a number beside scikit-learn's, at like settings. Times are the processor's, for one thread."""

from collections.abc import Sequence
from functools import partial
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from benchmarks.bench import Bench
from benchmarks.markdown import cell, table, verdict
from benchmarks.race import SCORE_MARGIN
from benchmarks.timing import Timing, fastest, total
from workbench.api import open_table
from workbench.data.encoding import Encoder
from workbench.outcomes.kinds import cohort_of
from workbench_plugins.estimators.trees.number_forest import NumberForest

TARGET = 4
SEED = 1
SIMULATED_COLUMNS = 20
TARGETS = {
    "birth-weight": "weight",
    "body-fat": "pcBfat",
    "body-weight": "wgt",
    "concrete": "compressive_strength",
    "diabetes-progression": "progression",
    "systolic-pressure": "sbp",
}


class Problem(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray


def public(bench: Bench, name: str) -> Problem:
    """Return a public table with indicators and filled gaps, so that both sides get the same columns."""
    matrix = cohort_of(open_table(bench.folder / f"numeric/{name}.csv", target=TARGETS[name])).matrix
    return Problem(
        name, Encoder(matrix.features, one_hot=True, fill="mean").fit_transform(matrix.X), matrix.y
    )


def simulated(rows: int) -> Problem:
    X, y = make_friedman1(rows, SIMULATED_COLUMNS, noise=1, random_state=SEED)
    return Problem(f"{rows:,} × {SIMULATED_COLUMNS}", X, y)


def held_out(estimator: Any, problem: Problem) -> Timing:
    """Return the time to fit two thirds of the rows and to predict the rest, and the R² of those."""
    is_tested = np.arange(len(problem.y)) % 3 == 0
    start = process_time()
    estimator.fit(problem.X[~is_tested], problem.y[~is_tested])
    r2 = estimator.score(problem.X[is_tested], problem.y[is_tested])
    return Timing(process_time() - start, r2)


def contenders(model: str, problem: Problem) -> tuple[Any, Any]:
    """Return our estimator and scikit-learn's. Both try half of the columns, and grow 100 full trees."""
    tries = (problem.X.shape[1] + 1) // 2
    if model == "extra-trees":
        ours = NumberForest(cuts="random", bootstrap=False, random_state=SEED)
        return ours, ExtraTreesRegressor(max_features=tries, random_state=SEED)
    return NumberForest(random_state=SEED), RandomForestRegressor(max_features=tries, random_state=SEED)


def row(model: str, name: str, problems: Sequence[Problem]) -> dict[str, str]:
    by_problem = [
        fastest(*(partial(held_out, estimator, problem) for estimator in contenders(model, problem)))
        for problem in problems
    ]
    ours, theirs = (total(timings) for timings in zip(*by_problem, strict=True))
    ratio = theirs.seconds / ours.seconds
    gap = ours.score - theirs.score
    cells = {"Model": f"`{model}`", "Tables": name, "Ours": cell(ours), "scikit-learn": cell(theirs)}
    cells["Against the peer"] = f"{ratio:.1f}×, {gap:+.3f}"
    if model == "random-forest":
        cells["Target"] = f"{TARGET}×: {verdict(ratio >= TARGET and gap >= -SCORE_MARGIN)}"
    return cells


def run(bench: Bench) -> str:
    tables = [public(bench, name) for name in TARGETS]
    large = [simulated(rows) for rows in ((6_000, 30_000, 150_000) if bench.slow else (6_000, 30_000))]
    rows = [row("random-forest", problem.name, [problem]) for problem in [*tables, *large]]
    rows.append(row("extra-trees", "the six", tables))
    rows.append(row("extra-trees", large[1].name, [large[1]]))
    return table(rows)
