"""What the user sees of a number."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.matrix import is_known
from workbench.display.chart import Chart
from workbench.display.table import Table, score_format
from workbench.display.theme import model_colour, ordered_colours
from workbench.display.view import View
from workbench.evaluation.outcome import Showing
from workbench.evaluation.sentences import by_models
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.number import agreement
from workbench.outcomes.number.bands import BANDS
from workbench.outcomes.number.distribution import bands_table, histogram_chart
from workbench.outcomes.number.intervals import METHODS_HELP
from workbench.outcomes.number.metrics import METRICS
from workbench.outcomes.number.question import NumberQuestion
from workbench.outcomes.number.scores import NumberScores
from workbench.outcomes.number.views import AGREEMENT, FURTHER_VIEWS
from workbench.registry import Configured


class NumberShowing(NumberQuestion, Showing[NumberScores]):
    task = "Regression"
    model_noun = "model"
    baseline_title = "Mean baseline"
    baseline_phrase = "a baseline that always predicts the training mean"
    main_metrics = tuple(METRICS)
    subgroup_metrics: ClassVar = {"mae": True, "rmse": True, "r2": True}

    def distribution_table(self, data: Dataset) -> Table:
        return bands_table(self.target, self.encode(data, inputs=[]))

    def distribution_chart(self, data: Dataset) -> Chart:
        return histogram_chart(self.target, self.encode(data, inputs=[]))

    def class_colours(self, classes: Sequence[str]) -> list[str]:
        return ordered_colours(len(classes))

    @property
    def measurements(self) -> tuple[str, ...]:
        return (self.target,)

    @property
    def agreement_view(self) -> View[Any]:
        return AGREEMENT

    @property
    def further_views(self) -> Sequence[View[Any]]:
        return FURTHER_VIEWS

    def agreement_table(self, scores: NumberScores) -> Table:
        return agreement.observed_table(scores)

    def agreement_chart(self, scores: NumberScores) -> Chart:
        return agreement.observed_chart(scores, self.target, model_colour(0))

    def prediction_columns(self, scores: NumberScores, entries: np.ndarray) -> pd.DataFrame:
        truth = scores.tested.truth[entries]
        values, low, high = (array[entries] for array in scores.prediction)
        columns = {"Observed": truth, "Predicted": values, "Residual": truth - values}
        if is_known(low).any():
            columns |= {"95% from": low, "95% to": high}
        return pd.DataFrame(columns)

    def answer(self, scores: NumberScores) -> tuple[str, Table]:
        value, low, high = (float(array[0]) for array in scores.prediction)
        digits = score_format([value, low, high])
        frame = pd.DataFrame({"Predicted": [value], "95% from": [low], "95% to": [high]})
        note = "The true value lay in such an interval for about 95% of the patients that the model had not seen."
        return f"{self.target} {value:z{digits}}", Table("Prediction", frame, note, number_format=digits)

    def gaps_note(self) -> str:
        return "The interval does not widen for unknown inputs, so it may be too narrow."

    def scores_note(self) -> str:
        return f"RMSE and MAE are in the units of '{self.target}'."

    def interval_methods(self, scores: NumberScores) -> tuple[dict[str, str], str]:
        return dict.fromkeys(METRICS, "Jackknife"), METHODS_HELP

    def record(self) -> dict[str, Any]:
        return {"outcome": self.name}

    def prediction_record(self, scores: NumberScores) -> dict[str, Any]:
        values, low, high = scores.prediction
        return {"predictions": values, "prediction_intervals": np.column_stack([low, high])}

    def question_sentence(self) -> str:
        return f"The outcome was the number '{self.target}'."

    def model_sentences(self, models: Sequence[Configured], *, is_weighted: bool) -> Iterator[str]:
        clause = f"a step that needs classes was given the {BANDS} bands of the training rows' outcome"
        return by_models(models, [clause if _has_supervised_step(model) else "" for model in models])

    def strata_sentences(self) -> Iterator[str]:
        yield f"The strata were up to {BANDS} bands of the outcome."

    def design_sentences(self, tested: Sequence[TestedRows]) -> Iterator[str]:
        yield (
            "Scores come from the pooled predictions of all parts, and R² is one less their squared error over the "
            "variance of the observed values."
        )

    def score_sentences(self, models: Sequence[NumberScores], *, is_brief: bool) -> Iterator[str]:
        units = (
            "rows" if models[0].tested.units is None else "groups, or over single rows where that is wider,"
        )
        yield (
            f"The 95% intervals come from the jackknife over the tested {units} on the log scale, without refitting, "
            "with fewer degrees of freedom where a few of them hold most of the error."
        )
        if len(models[0].tested.folds) > 1:
            yield "They were widened to allow for the training rows that the parts share."
        if not is_brief:
            yield f"Limits of agreement are the mean difference ± {agreement.LIMITS_REACH} standard deviations."


def _has_supervised_step(model: Configured) -> bool:
    return any(step.uses_classes for step in model.steps)
