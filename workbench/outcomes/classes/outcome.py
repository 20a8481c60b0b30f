"""How classes fulfil the contract of an outcome."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits.columns import MOST_CLASSES
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.notices import Notice, note
from workbench.data.schema import Column, Kind, Schema
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.theme import class_colours
from workbench.display.view import View
from workbench.errors import Refusal
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.outcome import Interval, Outcome
from workbench.evaluation.outputs import check_positions
from workbench.evaluation.patient_test import Differences
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut, ModelResult, Trial
from workbench.evaluation.scores import joined_predictions
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.outcomes.classes import earlier_faults, methods, tables
from workbench.outcomes.classes.correction import needs_correction
from workbench.outcomes.classes.curves import auc
from workbench.outcomes.classes.deciding import chosen_policy, remarks_on_options
from workbench.outcomes.classes.differences import differences
from workbench.outcomes.classes.distribution import classes_chart, classes_table
from workbench.outcomes.classes.intervals import METHODS_HELP, intervals, proportions
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.model import ClassModel, answering_method, fit_classifier
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.pools import pair_counts
from workbench.outcomes.classes.scores import ClassScores
from workbench.outcomes.classes.views import VIEWS
from workbench.registry import Classifier, Configured, Plugin
from workbench.registry.plugin import ANSWERS
from workbench.wording import quoted


@dataclass(frozen=True)
class Classes(Outcome):
    target: str
    labels: tuple[str, ...]
    positive: int | None = None
    """The position of the class that sensitivity refers to."""
    corrects_risks: bool = True
    """A member of an ensemble leaves its risks for the ensemble to correct."""

    name = "classes"
    noun = "classes"
    target_kind = Kind.NOMINAL
    has_positive_class = True
    task = "Classification"
    model_noun = "classifier"
    model_kind = Classifier
    baseline_title = "Majority baseline"
    baseline_phrase = "a baseline that always predicts the commonest class"
    metrics = METRICS
    default_metric = "balanced_accuracy"
    main_metrics = ("accuracy", "auc", "sensitivity", "specificity", "balanced_accuracy")
    importance_metric = "auc"
    subgroup_metrics: ClassVar = {
        **dict.fromkeys(("sensitivity", "specificity", "auc"), True),
        **dict.fromkeys(("accuracy", "balanced_accuracy", "ppv", "npv"), False),
    }

    @classmethod
    def of(cls, schema: Schema) -> Self | None:
        target = schema.target
        if target is None or target.kind is not Kind.NOMINAL:
            return None
        positive = target.labels.index(schema.positive) if schema.positive in target.labels else None
        return cls(target.name, target.labels, positive)

    @property
    def positive_label(self) -> str | None:
        return None if self.positive is None else self.labels[self.positive]

    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        return to_matrix(data, inputs)

    def check(self, data: Dataset, usable: Matrix) -> list[Notice]:
        present = [label for label, rows in data.class_counts.items() if rows]
        if len(present) < 2:
            found = f"only the class {quoted(present)}" if present else "no values"
            raise Refusal(f"The target '{self.target}' has {found}. Classifying needs two classes or more.")
        if len(self.labels) > MOST_CLASSES:  # a file can name its own target
            raise Refusal(
                f"'{self.target}' has {len(self.labels):,} labels, and the limit is {MOST_CLASSES:,} classes."
            )
        if np.count_nonzero(np.bincount(usable.y)) < 2:
            raise Refusal("Fewer than two classes have rows with a weight above 0.")
        if unused := [label for label, rows in data.class_counts.items() if not rows]:
            return [note(f"No row has the declared class {quoted(unused)}, so it is never predicted.")]
        return []

    def as_classes(self, table: Matrix) -> Matrix:
        return table

    def fold_notices(self, table: Matrix, folds: int) -> list[Notice]:
        sizes = np.bincount(table.y, minlength=len(self.labels))
        small = [label for label, rows in zip(self.labels, sizes, strict=True) if 0 < rows < folds]
        if not small:
            return []
        return [
            note(
                f"Fewer rows than the {folds} folds have the class {quoted(small, 40)}. Every row is still "
                "predicted, but scores for so small a class are uncertain."
            )
        ]

    def tested_notices(self, tested: TestedRows) -> list[Notice]:
        if tested.ranked:
            return []
        return [note("AUC and its curves are withheld: rows that are tested one at a time cannot be ranked.")]

    def distribution_table(self, data: Dataset) -> Table:
        return classes_table(data)

    def distribution_chart(self, data: Dataset) -> Chart:
        return classes_chart(data)

    def class_colours(self, classes: Sequence[str]) -> list[str]:
        return class_colours(list(classes), self.positive_label)

    def suited(self, model: Configured) -> Configured:
        return model

    def as_made(self, fold: Preparer, model: Configured) -> Configured:
        estimator = model.make(fold.context(fold.for_model(model).train))
        method = answering_method(estimator)
        return model if method == model.answers_by else model.answering_by(method)

    def fit(self, fold: Preparer, model: Configured) -> tuple[ClassModel, np.ndarray]:
        return fit_classifier(fold, model)

    def predict_held_out(self, model: Configured, held_out: HeldOut, table: Matrix) -> ClassPrediction:
        policy = chosen_policy(
            model,
            table,
            learned_shares=held_out.prior,
            held_out=lambda: held_out,
            recalibrates=model.recalibrates or needs_correction(model, table),
        )
        return policy.apply(held_out.answers)

    def finish(
        self,
        fitted: ClassModel,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_alone: bool,
    ) -> ClassModel:
        corrects = self.corrects_risks and fitted.estimator is not None and needs_correction(model, table)
        policy = chosen_policy(
            model,
            table,
            learned_shares=fitted.prior,
            held_out=held_out,
            recalibrates=model.recalibrates or corrects,
        )
        return replace(fitted, policy=policy)

    def conclude(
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

    def interval_methods(self, scores: ClassScores) -> tuple[dict[str, str], str]:
        counted = proportions(scores, self.positive)
        return {name: "Wilson" if name in counted else "Bootstrap" for name in METRICS}, METHODS_HELP

    def differences(self, models: Sequence[ClassScores], validation: Validation, metric: str) -> Differences:
        return differences(models, validation, metric, self.positive)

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

    def earlier_model_fault(
        self, model: ClassModel, plugins: Sequence[Plugin], *, is_weighted: bool
    ) -> str | None:
        return earlier_faults.model_fault(model, plugins, is_weighted=is_weighted)

    def earlier_result_fault(self, result: ModelResult, data: Dataset) -> str | None:
        if data.schema.weight is None:
            return earlier_faults.result_fault(result, None)
        return earlier_faults.result_fault(result, lambda: Cohort.of(data, self).matrix)

    @property
    def views(self) -> Sequence[View[Any]]:
        return VIEWS

    def agreement_table(self, scores: ClassScores) -> Table:
        return tables.confusion_table(self.labels, scores)

    def prediction_columns(self, scores: ClassScores, entries: np.ndarray) -> pd.DataFrame:
        return tables.prediction_columns(self.labels, scores, entries)

    def answer(self, scores: ClassScores) -> tuple[str, Table]:
        return self.labels[scores.prediction.classes[0]], tables.answer_table(self.labels, scores)

    def subgroup_counts(self, scores: ClassScores) -> dict[str, int]:
        if self.positive is None:
            return {}
        tested = scores.tested
        return {"Events": tested.row_count(tested.scored[tested.truth[tested.scored] == self.positive])}

    def scores_note(self) -> str:
        if self.positive is None:
            return "Scores that concern one class are means over the classes."
        return f"The positive class is '{self.positive_label}'."

    def record(self) -> dict[str, Any]:
        return {"outcome": self.name, "classes": list(self.labels), "positive": self.positive_label}

    def scores_record(self, scores: ClassScores | None) -> dict[str, Any]:
        return {"confusion": scores.confusion if scores else None}

    def prediction_record(self, scores: ClassScores) -> dict[str, Any]:
        return {
            "predictions": [self.labels[label] for label in scores.prediction.classes],
            "probabilities": scores.prediction.probabilities,
            "gives_risks": scores.are_risks,
        }

    def question_sentence(self) -> str:
        positive = "" if self.positive is None else f", with '{self.positive_label}' as the positive class"
        return f"The outcome was '{self.target}'{positive}."

    def model_sentences(self, models: Sequence[Configured], *, is_weighted: bool) -> Iterator[str]:
        return methods.model_sentences(models, is_weighted=is_weighted)

    def design_sentences(self, tested: Sequence[TestedRows]) -> Iterator[str]:
        return methods.pooling_sentences(tested)

    def score_sentences(self, models: Sequence[ClassScores], *, is_brief: bool) -> Iterator[str]:
        yield from methods.interval_sentences(models[0], self.positive)
        if not is_brief and self.positive is not None:
            yield from methods.calibration_sentences(models)
