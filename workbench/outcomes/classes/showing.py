"""What the user sees of classes."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.theme import class_colours
from workbench.display.view import View
from workbench.evaluation.outcome import Showing
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes import methods, tables
from workbench.outcomes.classes.distribution import classes_chart, classes_table
from workbench.outcomes.classes.intervals import METHODS_HELP, proportions
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.question import ClassQuestion
from workbench.outcomes.classes.scores import ClassScores
from workbench.outcomes.classes.views import AGREEMENT, FURTHER_VIEWS
from workbench.registry import Configured


class ClassShowing(ClassQuestion, Showing[ClassScores]):
    task = "Classification"
    model_noun = "classifier"
    baseline_title = "Majority baseline"
    baseline_phrase = "a baseline that always predicts the commonest class"
    main_metrics = ("accuracy", "auc", "sensitivity", "specificity", "balanced_accuracy")
    subgroup_metrics: ClassVar = {
        **dict.fromkeys(("sensitivity", "specificity", "auc"), True),
        **dict.fromkeys(("accuracy", "balanced_accuracy", "ppv", "npv"), False),
    }

    def distribution_table(self, data: Dataset) -> Table:
        return classes_table(data)

    def distribution_chart(self, data: Dataset) -> Chart:
        return classes_chart(data)

    def class_colours(self, classes: Sequence[str]) -> list[str]:
        return class_colours(list(classes), self.positive_label)

    @property
    def agreement_view(self) -> View[Any]:
        return AGREEMENT

    @property
    def further_views(self) -> Sequence[View[Any]]:
        return FURTHER_VIEWS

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

    def interval_methods(self, scores: ClassScores) -> tuple[dict[str, str], str]:
        counted = proportions(scores, self.positive)
        return {name: "Wilson" if name in counted else "Bootstrap" for name in METRICS}, METHODS_HELP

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
