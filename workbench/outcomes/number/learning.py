"""How a model learns a number."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal
from workbench.evaluation.outcome import Learning
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.number.intervals import margins
from workbench.outcomes.number.model import NumberModel, fit_regressor
from workbench.outcomes.number.question import NumberQuestion
from workbench.outcomes.number.scores import NumberPrediction, NumberScores
from workbench.registry import Configured, Regressor


class NumberLearning(NumberQuestion, Learning[NumberModel]):
    model_kind = Regressor

    def check_step(self, step: Configured) -> None:
        if step.resamples:
            raise Refusal(f"The step '{step.plugin.title}' needs classes, and '{self.target}' is a number.")

    def with_defaults(self, model: Configured) -> Configured:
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

    def learn_from_inner_folds(
        self,
        fitted: NumberModel,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_only_fit: bool,
    ) -> NumberModel:
        if not is_only_fit:
            return fitted
        prediction = self.predict_held_out(model, held_out(), table)
        return replace(fitted, margins=margins(NumberScores(TestedRows.all_of(table), prediction)))
