"""How predictions of a number are scored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.matrix import Matrix
from workbench.data.notices import note
from workbench.evaluation.outcome import Interval, Scoring
from workbench.evaluation.patient_test import Differences, PatientTest
from workbench.evaluation.patients import Patients
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.scores import joined_predictions
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.outcomes.number.intervals import intervals, margins
from workbench.outcomes.number.metrics import METRICS
from workbench.outcomes.number.model import NumberModel
from workbench.outcomes.number.question import NumberQuestion
from workbench.outcomes.number.scores import Errors, NumberPrediction, NumberScores


class NumberScoring(NumberQuestion, Scoring[NumberModel, NumberScores]):
    metrics = METRICS
    default_metric = "r2"
    importance_metric = "r2"

    def score_trials(
        self, result: ModelResult, trials: Sequence[Trial], tested: TestedRows, table: Matrix
    ) -> ModelResult:
        scores = NumberScores(tested, joined_predictions([trial.prediction for trial in trials]))
        model = result.model
        if isinstance(model, NumberModel) and np.isnan(model.margins[0]) and len(tested.scored):
            # The errors of the folds tell how far off the model of all rows will be.
            model = replace(model, margins=margins(scores))
        notices = []
        if table.weights is not None and not result.configured.plugin.takes.weights:
            notices.append(
                note(f"{result.name} cannot use row weights, so every row weighed the same in it.")
            )
        return replace(result, scores=scores, model=model, notices=tuple(notices))

    def scores_of(self, tested: TestedRows, prediction: NumberPrediction, model: Any = None) -> NumberScores:
        return NumberScores(tested, prediction)

    def metric(self, scores: NumberScores, name: str) -> float:
        return scores.errors().metric(name)

    def by_fold(self, scores: NumberScores) -> dict[str, np.ndarray]:
        folds = [scores.errors(entries) for entries in scores.tested.folds]
        return {name: np.array([errors.metric(name) for errors in folds]) for name in METRICS}

    def intervals(self, scores: NumberScores) -> dict[str, Interval]:
        return intervals(scores)

    def differences(self, models: Sequence[NumberScores], validation: Validation, metric: str) -> Differences:
        test = PatientTest(Patients.of(models[0].tested), validation)
        return test.of_all_pairs(metric, [scores.errors().influence(metric) for scores in models])

    def importance_scorer(
        self, fitted: NumberModel, test: Matrix
    ) -> Callable[[NumberPrediction], float] | None:
        if len(test) < 2 or np.ptp(test.y) == 0:
            return None
        weights = np.ones(len(test)) if test.weights is None else test.weights
        return lambda prediction: Errors(test.y, prediction.values, weights).metric("r2")

    def importance_weights(self, scores: NumberScores) -> np.ndarray:
        folds = [scores.errors(entries) for entries in scores.tested.folds]
        return np.array([errors.weights @ np.square(errors.deviations) for errors in folds])

    def check_scores(self, scores: NumberScores) -> None:
        entries = len(scores.tested.rows)
        _check_numbers(scores.tested.truth, entries)
        self.check_prediction(scores.prediction, entries)

    def check_prediction(self, prediction: NumberPrediction, rows: int) -> None:
        for numbers in (prediction.values, prediction.low, prediction.high):
            _check_numbers(numbers, rows)


def _check_numbers(numbers: np.ndarray, rows: int) -> None:
    if numbers.shape != (rows,) or numbers.dtype.kind != "f":
        raise ValueError("a run does not fit its table")
