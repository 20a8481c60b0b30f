"""Simulated cohorts whose truth is known, validated with the workbench's own folds and scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.data.matrix import Matrix
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.plan import Plan
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.outcomes.classes.outcome import Classes
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores

Learner = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
EVENT = 1
OUTCOME = Classes("outcome", ("no", "yes"), EVENT)


@dataclass(frozen=True)
class Population:
    """Patients with several panels of inputs. The panels are equally informative, and otherwise independent."""

    patients: int = 100
    signal: float = 0.0
    """How far the events lie from the others in a panel's first input, in standard deviations."""
    events: float = 0.5
    columns: int = 4
    visits: int = 1
    weighted: bool = False
    centres: tuple[float, ...] = ()
    """The share of the patients in each centre, if folds are to keep centres together."""

    def sample(self, panels: int, rng: np.random.Generator) -> Matrix:
        """Return a cohort, with the panels side by side. Most noise is the patient's, so visits are alike."""
        y = (rng.random(self.patients) < self.events).astype(np.intp)
        y[:4] = (0, 0, 1, 1)  # so that each class has two patients at least
        X = rng.normal(0, 0.9, (self.patients, panels * self.columns))
        X[:, :: self.columns] += self.signal * y[:, None]
        X = X.repeat(self.visits, axis=0)
        X += rng.normal(0, 0.44, X.shape)
        groups = None
        if self.visits > 1:
            groups = np.arange(len(X)) // self.visits
        if self.centres:
            groups = rng.choice(len(self.centres), len(X), p=self.centres)
        weights = rng.lognormal(-0.32, 0.8, len(X)) if self.weighted else None
        return Matrix(
            X,
            features=(),
            y=y.repeat(self.visits),
            classes=("no", "yes"),
            weights=weights,
            groups=groups,
            positive=EVENT,
        )


def validated(
    cohort: Matrix, learner: Learner, panels: int, validation: Validation, rng: np.random.Generator
) -> list[ClassScores]:
    """Return the learner's scores on each panel, all from the same folds."""
    whole = Cohort(OUTCOME, cohort, np.arange(len(cohort)), [], [], cohort.weights)
    plan = Plan.of(whole, validation, int(rng.integers(2**31)))
    tested = plan.tested()
    training = np.ones((len(plan.splits), len(cohort)))
    training[tested.fold, tested.rows] = 0
    if cohort.weights is not None:
        training *= cohort.weights
    return [
        scores_of(tested, learner(panel.copy(), cohort.y, training)[tested.fold, tested.rows])
        for panel in np.hsplit(cohort.X, panels)
    ]


def on_new_patients(cohort: Matrix, new: Matrix, learner: Learner, panels: int = 1) -> list[ClassScores]:
    """Return the scores, on each panel of the new patients, of the one model that the cohort's one panel gives."""
    X = np.vstack([cohort.X, *np.hsplit(new.X, panels)])
    unknown = np.zeros(len(X) - len(cohort), np.intp)
    weights = np.ones(len(cohort)) if cohort.weights is None else cohort.weights
    (risks,) = learner(X, np.append(cohort.y, unknown), np.append(weights, unknown)[None])
    zeros = np.zeros(len(new), np.intp)
    tested = TestedRows(np.arange(len(new)), zeros, zeros, new.y, new.groups, weights=new.weights)
    return [scores_of(tested, part) for part in np.split(risks[len(cohort) :], panels)]


def scores_of(tested: TestedRows, risks: np.ndarray) -> ClassScores:
    predicted = (risks > 0.5).astype(np.intp)
    return ClassScores(tested, ClassPrediction(predicted, np.column_stack([1 - risks, risks])))
