"""Whether the statistics of a predicted number keep their word: coverage, and false alarms between equal models."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from benchmarks.bench import Bench
from benchmarks.markdown import table
from workbench.data.matrix import Matrix
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.paired import paired_tests
from workbench.evaluation.plan import Plan
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.number.intervals import margins
from workbench.outcomes.number.outcome import Measurement
from workbench.outcomes.number.scores import Errors, NumberPrediction, NumberScores

OUTCOME = Measurement("outcome")
COLUMNS = 4
FRESH_PATIENTS = 4_000
STUDIES = 1_000

Learner = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Given training inputs, their outcomes and new inputs, it predicts the new outcomes."""


def least_squares(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    centre = X.mean(axis=0)
    return (new - centre) @ np.linalg.solve((X - centre).T @ (X - centre), (X - centre).T @ y) + y.mean()


def three_nearest(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    distances = np.square(X).sum(axis=1) - 2 * new @ X.T
    return y[np.argpartition(distances, 3, axis=1)[:, :3]].mean(axis=1)


@dataclass(frozen=True)
class Study:
    """Patients with two panels of inputs, which tell equally much of the outcome."""

    patients: int
    signal: float = 1.0
    is_skewed: bool = False
    visits: int = 1
    learner: Learner = least_squares
    validation: Validation = field(default_factory=Validation)

    def sample(self, patients: int, rng: np.random.Generator) -> Matrix:
        """Return a cohort. Most of the noise is the patient's, so visits are alike."""
        X = rng.normal(size=(patients, 2 * COLUMNS))
        noise = rng.lognormal(0, 0.8, patients) if self.is_skewed else rng.normal(size=patients)
        y = self.signal * (X[:, 0] + X[:, COLUMNS]) + noise
        patient = np.arange(patients).repeat(self.visits)
        X = X[patient] + rng.normal(0, 0.3, (len(patient), X.shape[1]))
        y = y[patient] + rng.normal(0, 0.3, len(patient))
        return Matrix(X, (), y, (), groups=patient if self.visits > 1 else None)

    def verdicts(self, rng: np.random.Generator) -> dict[str, float]:
        """Return, for one simulated study, whether each interval held the truth and each test raised an alarm."""
        cohort = self.sample(self.patients, rng)
        whole = Cohort(OUTCOME, cohort, np.arange(len(cohort)), [], [])
        plan = Plan.of(whole, self.validation, int(rng.integers(2**31)))
        first, second = (self._validated(plan, panel) for panel in np.hsplit(cohort.X, 2))

        # The truth is how the model of all rows does on new patients.
        fresh = self.sample(FRESH_PATIENTS // self.visits, rng)
        predicted = self.learner(cohort.X[:, :COLUMNS], cohort.y, fresh.X[:, :COLUMNS])
        truth = Errors(fresh.y, predicted, np.ones(len(fresh)))
        found = {}
        for name, (low, high) in OUTCOME.intervals(first).items():
            found[f"{OUTCOME.metrics[name].title} covered"] = float(low <= truth.metric(name) <= high)
        below, above = margins(first)
        found["New values covered"] = float(np.mean((below <= -truth.errors) & (-truth.errors <= above)))
        for name, metric in OUTCOME.metrics.items():
            (pair,) = paired_tests({"first": first, "second": second}, self.validation, name, OUTCOME).pairs
            found[f"{metric.title} false alarms"] = float(pair.p < 0.05)
        return found

    def _validated(self, plan: Plan, X: np.ndarray) -> NumberScores:
        y = plan.cohort.matrix.y
        parts = []
        for split in plan.splits:
            train = split.train(len(y))
            parts.append(self.learner(X[train], y[train], X[split.test]))
        values = np.concatenate(parts)
        return NumberScores(plan.tested(), NumberPrediction(values, values * np.nan, values * np.nan))


CASES = {
    "30 patients": Study(30),
    "100": Study(100),
    "500": Study(500),
    "100, no signal": Study(100, signal=0),
    "100, skewed": Study(100, signal=0.5, is_skewed=True),
    "50, with 4 visits": Study(50, visits=4),
    "100, 3 nearest": Study(100, learner=three_nearest),
    "100, 3 nearest, no signal": Study(100, signal=0, learner=three_nearest),
    "100, 5 repeats": Study(100, validation=Validation(repeats=5)),
    "100, 5×2": Study(100, validation=Validation(Method.FIVE_BY_TWO)),
    "200, one split": Study(200, validation=Validation(Method.SPLIT)),
}


def shares(study: Study, studies: int) -> dict[str, float]:
    """Return the mean of the verdicts over so many simulated studies."""
    rng = np.random.default_rng(0)
    verdicts = [study.verdicts(rng) for _ in range(studies)]
    return {name: float(np.mean([found[name] for found in verdicts])) for name in verdicts[0]}


def run(bench: Bench) -> str:
    rows = []
    for title, study in CASES.items():
        rows.append(
            {"Study": title} | {name: f"{share:.1%}" for name, share in shares(study, STUDIES).items()}
        )
    return table(rows)
