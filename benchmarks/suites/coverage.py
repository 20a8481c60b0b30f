"""How often the 95% intervals hold the score that the final model reaches on a large fresh sample."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.markdown import table, verdict
from workbench.api import Method, Registry, Validation, classify, open_table
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import ClassScores

LEAST = 0.9
STUDIES = 200
SLOW_STUDIES = 600
FRESH = 10_000
COLUMNS = 4
CLASSES = np.array(["no", "yes", "unclear"])


@dataclass(frozen=True)
class Scenario:
    patients: int
    shares: tuple[float, ...] = (0.6, 0.4)
    signal: float = 1.2
    """How far each class lies from the first, in standard deviations."""
    visits: int = 1
    centres: tuple[float, ...] = ()
    """The share of the patients in each centre, if folds are to keep centres together."""
    weighted: bool = False
    model: str = "naive-bayes"
    validation: Validation = field(default_factory=Validation)

    def sample(self, patients: int, visits: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Return inputs and classes. Most of the noise belongs to the patient, so visits are alike."""
        y = rng.choice(len(self.shares), patients, p=self.shares)
        class_means = self.signal * np.eye(len(self.shares), COLUMNS, k=-1)
        X = class_means[y] + rng.normal(0, 0.9, (patients, COLUMNS))
        X = X.repeat(visits, axis=0)
        return X + rng.normal(0, 0.4, X.shape), y.repeat(visits)


SCENARIOS = {
    "40 patients": Scenario(40),
    "200 patients": Scenario(200),
    "No signal, 100": Scenario(100, signal=0),
    "Nearly perfect, 60": Scenario(60, signal=4),
    "8% events, 150": Scenario(150, (0.92, 0.08), 1.8),
    "3 repeats of 5 folds, 60": Scenario(60, validation=Validation(folds=5, repeats=3)),
    "5 visits each, 50": Scenario(50, visits=5),
    "3 classes, 90": Scenario(90, (0.5, 0.3, 0.2), 1.8),
    "70:30 split, 100": Scenario(100, validation=Validation(Method.SPLIT, percent=70)),
    "20 patients": Scenario(20),
    "4 unequal centres, 200": Scenario(200, centres=(0.6, 0.27, 0.1, 0.03)),
    "Row weights, 100": Scenario(100, weighted=True),
    "`logistic`, 80": Scenario(80, model="logistic"),
}


def run(bench: Bench) -> str:
    studies = SLOW_STUDIES if bench.slow else STUDIES
    return table(
        [_row(name, coverage(scenario, studies, bench.registry)) for name, scenario in SCENARIOS.items()]
    )


def coverage(scenario: Scenario, studies: int, registry: Registry) -> dict[str, float]:
    """Return, for each metric, the share of the studies that define it whose interval holds the truth."""
    rng = np.random.default_rng(0)
    held = pd.DataFrame([_study(scenario, registry, rng) for _ in range(studies)], dtype=float)
    return held.mean().to_dict()


def _study(scenario: Scenario, registry: Registry, rng: np.random.Generator) -> dict[str, bool]:
    """Simulate one study, and return whether each metric's interval holds its value on fresh patients."""
    X, y = scenario.sample(scenario.patients, scenario.visits, rng)
    frame = pd.DataFrame(X).add_prefix("x").assign(outcome=CLASSES[y])
    if scenario.visits > 1:
        frame["group"] = np.arange(len(y)) // scenario.visits
    if scenario.centres:
        frame["group"] = rng.choice(len(scenario.centres), len(y), p=scenario.centres)
    # An input that all but gives the class away would otherwise be left out as a leak.
    edits = [f"role:column=x{column},role=input" for column in range(COLUMNS)]
    if scenario.weighted:
        frame["weight"] = rng.lognormal(0, 0.8, len(y))
        edits.append("role:column=weight,role=weight")
    data = open_table(frame, "outcome", group="group" if "group" in frame else None, edits=edits)
    result = classify(data, scenario.model, validation=scenario.validation, workers=1, registry=registry)
    (model,) = result.models
    if not model.scores or not model.model:
        raise RuntimeError(model.error)

    X, y = scenario.sample(FRESH, 1, rng)
    position = np.array([result.classes.index(name) for name in CLASSES[: len(scenario.shares)]])
    zeros = np.zeros(FRESH, np.intp)
    truth = ClassScores(TestedRows(np.arange(FRESH), zeros, zeros, position[y]), model.model.predict(X))
    true = truth.overall(result.positive)
    return {
        name: low <= true[name] <= high
        for name, (low, high) in intervals(model.scores, result.positive).items()
        if not np.isnan(low + true[name])
    }


def _row(name: str, held: dict[str, float]) -> dict[str, str]:
    shares = {metric.title: f"{held[key]:.1%}" for key, metric in METRICS.items()}
    return {"Study": name, **shares, "Target": f"{LEAST:.0%}: {verdict(min(held.values()) >= LEAST)}"}
