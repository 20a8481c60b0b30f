"""How a number fulfils the contract of an outcome."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, is_known, to_matrix
from workbench.data.notices import Notice, note
from workbench.data.schema import Column, Kind, Schema
from workbench.display.chart import Chart
from workbench.display.table import Table, score_format
from workbench.display.theme import model_colour, ordered_colours
from workbench.display.view import View
from workbench.errors import Refusal
from workbench.evaluation.outcome import Interval, Outcome
from workbench.evaluation.patient_test import Differences, PatientTest
from workbench.evaluation.patients import Patients
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut, ModelResult, Trial
from workbench.evaluation.scores import joined_predictions
from workbench.evaluation.sentences import by_models
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation
from workbench.outcomes.number import agreement
from workbench.outcomes.number.bands import BANDS, banded
from workbench.outcomes.number.distribution import bands_table, histogram_chart
from workbench.outcomes.number.intervals import METHODS_HELP, intervals, margins
from workbench.outcomes.number.metrics import METRICS
from workbench.outcomes.number.model import NumberModel, fit_regressor
from workbench.outcomes.number.scores import Errors, NumberPrediction, NumberScores
from workbench.outcomes.number.views import VIEWS
from workbench.registry import Configured, Regressor, Step

LARGEST = 1e100
"""Beyond this, or with a spread below its inverse, squared errors overflow or vanish."""


@dataclass(frozen=True)
class Number(Outcome):
    target: str

    name = "number"
    noun = "a number"
    target_kind = Kind.NUMERIC
    task = "Regression"
    model_noun = "model"
    model_kind = Regressor
    baseline_title = "Mean baseline"
    baseline_phrase = "a baseline that always predicts the training mean"
    metrics = METRICS
    default_metric = "r2"
    main_metrics = tuple(METRICS)
    importance_metric = "r2"
    subgroup_metrics: ClassVar = {"mae": True, "rmse": True, "r2": True}

    @classmethod
    def of(cls, schema: Schema) -> Self | None:
        target = schema.target
        return cls(target.name) if target and target.kind is Kind.NUMERIC else None

    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        # New patients need not have the column.
        values = data.frame[self.target].to_numpy(float) if data.schema.target else np.full(len(data), np.nan)
        return replace(to_matrix(data, inputs), y=values)

    def check(self, data: Dataset, usable: Matrix) -> list[Notice]:
        if not len(usable):
            raise Refusal(f"The target '{self.target}' has no values in rows that count.")
        if usable.y.min() == usable.y.max():
            raise Refusal(
                f"The target '{self.target}' has the same value in every row, so there is nothing to predict."
            )
        if np.abs(usable.y).max() > LARGEST or np.ptp(usable.y) < 1 / LARGEST:
            raise Refusal(
                f"The values of '{self.target}' are too large or too close to square. Use other units."
            )
        return []

    def as_classes(self, table: Matrix) -> Matrix:
        return banded(table)

    def as_classes_note(self) -> str:
        return f"Up to {BANDS} bands of '{self.target}', of about equal size, stand for classes."

    def distribution_table(self, data: Dataset) -> Table:
        return bands_table(self.target, self.encode(data, inputs=[]))

    def distribution_chart(self, data: Dataset) -> Chart:
        return histogram_chart(self.target, self.encode(data, inputs=[]))

    def class_colours(self, classes: Sequence[str]) -> list[str]:
        return ordered_colours(len(classes))

    @property
    def measurements(self) -> tuple[str, ...]:
        return (self.target,)

    def check_step(self, step: Configured) -> None:
        if step.resamples:
            raise Refusal(f"The step '{step.plugin.title}' needs classes, and '{self.target}' is a number.")

    def suited(self, model: Configured) -> Configured:
        for step in model.steps:
            self.check_step(step)
        if model.options.picks_score:
            return replace(model, options=replace(model.options, tune_by="rmse"))
        return model

    def fit(self, fold: Preparer, model: Configured) -> tuple[NumberModel, np.ndarray]:
        return fit_regressor(fold, model)

    def predict_held_out(self, model: Configured, held_out: HeldOut, table: Matrix) -> NumberPrediction:
        unknown = np.full(len(table), np.nan)
        return NumberPrediction(held_out.answers[:, 0], unknown, unknown)

    def finish(
        self,
        fitted: NumberModel,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_alone: bool,
    ) -> NumberModel:
        if not is_alone:
            return fitted
        prediction = self.predict_held_out(model, held_out(), table)
        return replace(fitted, margins=margins(NumberScores(TestedRows.all_of(table), prediction)))

    def conclude(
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

    def interval_methods(self, scores: NumberScores) -> tuple[dict[str, str], str]:
        return dict.fromkeys(METRICS, "Jackknife"), METHODS_HELP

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

    @property
    def views(self) -> Sequence[View[Any]]:
        return VIEWS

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
        yield f"The parts were stratified by up to {BANDS} bands of the outcome."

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
    return any(
        isinstance(step.plugin, Step) and step.plugin.uses_classes(step.settings) for step in model.steps
    )


def _check_numbers(numbers: np.ndarray, rows: int) -> None:
    if numbers.shape != (rows,) or numbers.dtype.kind != "f":
        raise ValueError("a run does not fit its table")
