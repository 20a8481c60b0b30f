"""How predictions of classes are scored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from workbench.data.matrix import Matrix
from workbench.data.notices import note
from workbench.errors import Refusal
from workbench.evaluation.outcome import Interval, Scoring
from workbench.evaluation.outputs import check_positions
from workbench.evaluation.patient_test import Differences
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.scores import joined_predictions
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.outcomes.classes.curves import auc
from workbench.outcomes.classes.deciding import remarks_on_options
from workbench.outcomes.classes.differences import differences
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.model import ClassModel
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.pools import pair_counts
from workbench.outcomes.classes.question import ClassQuestion
from workbench.outcomes.classes.scores import ClassScores
from workbench.registry import Configured
from workbench.registry.plugin import ANSWERS


class ClassScoring(ClassQuestion, Scoring[ClassModel, ClassScores]):
    metrics = METRICS
    default_metric = "balanced_accuracy"
    importance_metric = "auc"

    def score_trials(
        self, result: ModelResult, trials: Sequence[Trial], tested: TestedRows, table: Matrix
    ) -> ModelResult:
        asked = model = result.configured
        answers_by = max((trial.answers_by for trial in trials), key=ANSWERS.index)
        if answers_by != asked.answers_by:
            model = asked.answering_by(answers_by)
        prediction = joined_predictions([trial.prediction for trial in trials])
        if model.is_baseline:
            # Holding rows out makes their class the rarer, so with even classes each fold's majority is always wrong.
            prediction.classes[:] = table.class_shares().argmax()
        remarks = remarks_on_options(
            result.name, asked=asked, model=model, prediction=prediction, table=table
        )
        scores = self.scores_of(tested, prediction, model)
        return replace(result, configured=model, scores=scores, notices=tuple(map(note, remarks)))

    def scores_of(self, tested: TestedRows, prediction: ClassPrediction, model: Any = None) -> ClassScores:
        if model is None:
            return ClassScores(tested, prediction)
        return ClassScores(tested, prediction, are_risks=model.gives_risks, ranks=model.ranks)

    def metric(self, scores: ClassScores, name: str) -> float:
        return scores.metric(name, self.positive)

    def overall(self, scores: ClassScores) -> dict[str, float]:
        return scores.overall(self.positive)

    def by_fold(self, scores: ClassScores) -> dict[str, np.ndarray]:
        return scores.by_fold(self.positive)

    def intervals(self, scores: ClassScores) -> dict[str, Interval]:
        return {name: Interval(*ends) for name, ends in intervals(scores, self.positive).items()}

    def differences(self, models: Sequence[ClassScores], validation: Validation, metric: str) -> Differences:
        return differences(models, validation, metric, self.positive)

    def has_importance(self, model: Configured) -> bool:
        return model.ranks

    def importance_scorer(
        self, fitted: ClassModel, test: Matrix
    ) -> Callable[[ClassPrediction], float] | None:
        labels = np.unique(test.y)
        if len(labels) < 2 or not fitted.ranks:
            return None

        def mean_auc(prediction: ClassPrediction) -> float:
            risks = prediction.probabilities
            return fmean(auc(test.y == label, risks[:, label], test.weights) for label in labels)

        return mean_auc

    def importance_weights(self, scores: ClassScores) -> np.ndarray:
        if not scores.ranks:
            raise Refusal("Importance is a drop in AUC, and a model that gives only labels has none.")
        return pair_counts(scores.tested, scores.tested.folds, scores.classes).sum(axis=1)

    def check_scores(self, scores: ClassScores) -> None:
        entries = len(scores.tested.rows)
        check_positions(scores.tested.truth, entries, len(self.labels))
        self.check_prediction(scores.prediction, entries)

    def check_prediction(self, prediction: ClassPrediction, rows: int) -> None:
        check_positions(prediction.classes, rows, len(self.labels))
        if prediction.probabilities.shape != (rows, len(self.labels)):
            raise ValueError("a run does not fit its classes")
