"""How near the cross-validated AUC and calibration slope come to those of the final model on new patients."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.learners import logistic
from benchmarks.markdown import table
from benchmarks.simulated import EVENT, Population, on_new_patients, validated
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.calibration import calibration
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.ratios import mean_known

STUDIES = 200
SLOW_STUDIES = 500
FRESH = 4000
CENTRES = (0.68, 0.27, 0.04, 0.01)
ONE_OUT = Validation(Method.LEAVE_ONE_OUT)


@dataclass(frozen=True)
class Study:
    population: Population
    validation: Validation = field(default_factory=Validation)
    subgroup: float = 1.0
    """The share of the patients who are scored."""


AUC_STUDIES = {
    "4 unequal centres, 600": Study(Population(600, 1, events=0.13, centres=CENTRES)),
    "The same, no signal": Study(Population(600, events=0.13, centres=CENTRES)),
    "25 patients": Study(Population(25, 1.5, columns=2)),
    "25 patients, no signal": Study(Population(25, columns=2)),
    "A subgroup of 30 in 300": Study(Population(300, 1, events=0.3), subgroup=0.1),
    "That subgroup, no signal": Study(Population(300, events=0.3), subgroup=0.1),
}
SLOPE_STUDIES = {
    "Leave one out, 60, 5 inputs": Study(Population(60, 0.6, columns=5), ONE_OUT),
    "Leave one out, 100, 10 inputs": Study(Population(100, 0.8, columns=10), ONE_OUT),
    "Leave one patient out, 60 × 3 visits": Study(Population(60, 0.6, columns=5, visits=3), ONE_OUT),
    "Leave one of 4 centres out, 200": Study(Population(200, 0.5, centres=(0.4, 0.3, 0.2, 0.1)), ONE_OUT),
    "10 folds, 60, 5 inputs": Study(Population(60, 0.6, columns=5)),
    "3 folds, 60, 5 inputs": Study(Population(60, 0.6, columns=5), Validation(folds=3)),
}


def run(bench: Bench) -> str:
    studies = SLOW_STUDIES if bench.slow else STUDIES
    tables = []
    for figures_of, designs in ((auc_figures, AUC_STUDIES), (slope_figures, SLOPE_STUDIES)):
        rows = []
        for name, study in designs.items():
            figures = figures_of(study, studies)
            rows.append({"Study": name, **figures.map("{:.2f}".format)})
        tables.append(table(rows))
    return "\n\n".join(tables)


def auc_figures(study: Study, studies: int) -> pd.Series:
    """Return the AUC's mean and error, and its interval's coverage and width, over that many studies."""
    rng = np.random.default_rng(0)
    rows = []
    for _ in range(studies):
        scores, fresh = _simulated(study, rng)
        mean_of_folds = float(mean_known(scores.fold_auc[:, EVENT]))
        low, high = intervals(scores, EVENT)["auc"]
        rows.append((fresh.metric("auc", EVENT), scores.metric("auc", EVENT), mean_of_folds, low, high))
    found = pd.DataFrame(rows, columns=["truth", "auc", "mean_of_folds", "low", "high"]).dropna(subset="auc")
    return pd.Series(
        {
            "Truth": found.truth.mean(),
            "AUC": found.auc.mean(),
            "Error": np.sqrt(np.square(found.auc - found.truth).mean()),
            "Error of the folds' plain mean": np.sqrt(np.square(found.mean_of_folds - found.truth).mean()),
            "Coverage": found.truth.between(found.low, found.high).mean(),
            "Width": (found.high - found.low).mean(),
        }
    )


def slope_figures(study: Study, studies: int) -> pd.Series:
    """Return the median of the true slope, of its estimate, and of the estimate that ignores the folds."""
    rng = np.random.default_rng(0)
    rows = []
    for _ in range(studies):
        scores, fresh = _simulated(study, rng)
        as_one_fold = replace(scores, tested=replace(scores.tested, fold=scores.tested.repeat))
        rows.append([calibration(scored, EVENT).slope for scored in (fresh, scores, as_one_fold)])
    return pd.DataFrame(rows, columns=["True slope", "Slope", "Without the shift"]).median()


def _simulated(study: Study, rng: np.random.Generator) -> tuple[ClassScores, ClassScores]:
    """Return one study's validated scores, and its final model's on new patients."""
    cohort = study.population.sample(1, rng)
    (scores,) = validated(cohort, logistic, 1, study.validation, rng)
    new_patients = replace(study.population, patients=FRESH, visits=1).sample(1, rng)
    (fresh,) = on_new_patients(cohort, new_patients, logistic)
    is_chosen = rng.random(len(cohort)) < study.subgroup
    return scores.among(is_chosen[scores.tested.rows]), fresh
