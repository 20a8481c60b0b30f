"""How often the tests behind a verdict find a difference that is not there, and one that is."""

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.learners import logistic, nearest, tree
from benchmarks.markdown import table, verdict
from benchmarks.simulated import EVENT, OUTCOME, Learner, Population, on_new_patients, validated
from workbench.errors import Refusal
from workbench.evaluation.paired import paired_tests
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.ranks import rank_tests

LEVEL = 0.05
MOST = 0.07
STUDIES = 40
SLOW_STUDIES = 200
PANELS = 8
"""One learner on each panel makes so many equally good models, and so 28 pairs a study."""
METRICS = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "f1", "auc", "brier")

VALIDATIONS = {
    "2 folds": Validation(folds=2),
    "10 folds": Validation(),
    "10 × 10 folds": Validation(repeats=10),
    "5×2": Validation(Method.FIVE_BY_TWO),
    "Leave one out": Validation(Method.LEAVE_ONE_OUT),
    "70:30 split": Validation(Method.SPLIT, percent=70),
    "20 splits": Validation(Method.SPLIT, repeats=20),
    "Test file": Validation(Method.TEST_FILE, test="new patients"),
}
NULLS: dict[str, tuple[Learner, Population]] = {
    "Logistic, noise": (logistic, Population()),
    "Logistic, signal, 15% events": (logistic, Population(signal=1, events=0.15)),
    "Nearest neighbour, 40 patients": (nearest, Population(40, signal=0.5)),
    "Tree, noise": (tree, Population()),
    "Tree, signal, 25% events, 200 patients": (tree, Population(200, signal=1, events=0.25)),
    "Tree, 30 patients with 4 visits": (tree, Population(30, signal=0.5, visits=4)),
    "Logistic, weights": (logistic, Population(signal=0.5, weighted=True)),
    "Logistic, 4 unequal centres": (logistic, Population(200, centres=(0.6, 0.25, 0.1, 0.05))),
}
GRIDS = ((3, 2), (4, 2), (7, 2), (11, 2), (16, 2), (3, 3), (5, 3), (10, 4), (20, 8))
"""Numbers of tables and of models."""


def run(bench: Bench) -> str:
    studies = SLOW_STUDIES if bench.slow else STUDIES
    return "\n\n".join(
        table(rows) for rows in (_null_rows(studies), _power_rows(studies), _rank_rows(studies))
    )


def false_alarms(
    learner: Learner, population: Population, validation: Validation, studies: int, metrics: tuple[str, ...]
) -> pd.Series:
    """Return, for each metric, the share of the pairs of equally good models that are said to differ."""
    rng = np.random.default_rng(0)
    rejected: dict[str, list[bool]] = {metric: [] for metric in metrics}
    for _ in range(studies):
        if validation.method is Method.TEST_FILE:
            # A test file judges fitted models, so one fitted model is given each panel in turn.
            models = on_new_patients(
                population.sample(1, rng), population.sample(PANELS, rng), learner, PANELS
            )
        else:
            models = validated(population.sample(PANELS, rng), learner, PANELS, validation, rng)
        for metric in metrics:
            rejected[metric] += [p < LEVEL for p in _p_values(models, validation, metric)]
    return pd.Series({metric: np.mean(found) for metric, found in rejected.items() if found}, dtype=float)


def power(validation: Validation, studies: int, metric: str) -> float:
    """Return how often a logistic regression with a true AUC near 0.8 is told from one of noise, in 100 patients."""
    rng = np.random.default_rng(0)
    population = Population(signal=1.25)
    found = []
    for _ in range(studies):
        cohort = population.sample(2, rng)
        cohort.X[:, population.columns] = rng.normal(size=len(cohort))
        if validation.method is Method.TEST_FILE:
            models = on_new_patients(population.sample(1, rng), cohort, logistic, 2)
        else:
            models = validated(cohort, logistic, 2, validation, rng)
        found += [p < LEVEL for p in _p_values(models, validation, metric)]
    return float(np.mean(found))


def rank_false_alarms(scores: np.ndarray, tables: int, models: int, grids: int) -> dict[str, float]:
    """Return how often each rank test finds a difference, in grids drawn from the scores of equally good models."""
    rng = np.random.default_rng(0)
    found = []
    for _ in range(grids):
        rows = scores[rng.choice(len(scores), tables, replace=False)]
        tests = rank_tests(pd.DataFrame(rng.permuted(rows, axis=1)[:, :models]), control="0")
        found.append(
            {
                "Friedman": tests.p <= LEVEL,
                "Any pair": any(pair.rejected for pair in tests.pairs),
                "Any against a control": any(each.rejected for each in tests.against_control),
                "Any by Wilcoxon": any(pair.wilcoxon_adjusted_p <= LEVEL for pair in tests.pairs),
            }
        )
    return pd.DataFrame(found).mean().to_dict()


def _p_values(models: list[ClassScores], validation: Validation, metric: str) -> list[float]:
    """Return the p of each pair that has one, before Holm's correction: as if the two were a run's only models."""
    named = {str(number): scores for number, scores in enumerate(models)}
    try:
        pairs = paired_tests(named, validation, metric, OUTCOME).pairs
    except Refusal:
        return []
    return [pair.p for pair in pairs if not np.isnan(pair.p)]


def _null_rows(studies: int) -> list[dict[str, str]]:
    rows = []
    for name, (learner, population) in NULLS.items():
        worst = {
            title: false_alarms(learner, population, validation, studies, METRICS).max()
            for title, validation in VALIDATIONS.items()
        }
        target = f"{MOST:.0%}: {verdict(np.nanmax(list(worst.values())) < MOST)}"
        rows.append({"Equally good models": name, **_percentages(worst), "Target": target})
    return rows


def _power_rows(studies: int) -> list[dict[str, str]]:
    rows = []
    for metric in ("balanced_accuracy", "auc", "brier"):
        found = {title: power(validation, 5 * studies, metric) for title, validation in VALIDATIONS.items()}
        rows.append({"Power on": f"`{metric}`", **_percentages(found)})
    return rows


def _rank_rows(studies: int) -> list[dict[str, str]]:
    rng = np.random.default_rng(0)
    scores = []
    for signal in np.linspace(0, 2, 40):
        models = validated(Population(signal=signal).sample(PANELS, rng), tree, PANELS, Validation(), rng)
        scores.append([model.metric("auc", EVENT) for model in models])
    return [
        {
            "Tables × models": f"{tables} × {models}",
            **_percentages(rank_false_alarms(np.array(scores), tables, models, 25 * studies)),
        }
        for tables, models in GRIDS
    ]


def _percentages(shares: dict[str, float]) -> dict[str, str]:
    return {name: "–" if np.isnan(share) else f"{share:.1%}" for name, share in shares.items()}
