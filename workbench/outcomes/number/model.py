"""A regressor fitted behind its steps."""

from dataclasses import dataclass

import numpy as np

from workbench.errors import exit_refused
from workbench.evaluation.model import Model
from workbench.evaluation.outputs import checked_finite
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.number.scores import NumberPrediction
from workbench.registry import Configured


@dataclass(frozen=True, eq=False)
class NumberModel(Model):
    """Its answers have one column, and its `prior` is the training mean."""

    margins: tuple[float, float] = (np.nan, np.nan)
    """What is added to a prediction for the two ends of its 95% interval."""

    def conclude(self, answers: np.ndarray) -> NumberPrediction:
        values = answers[:, 0]
        below, above = self.margins
        return NumberPrediction(values, values + below, values + above)

    def _ask_estimator(self, prepared: np.ndarray) -> np.ndarray:
        return checked_finite(self.estimator.predict(prepared), (len(prepared),), "predict")[:, None]


def fit_regressor(fold: Preparer, model: Configured) -> tuple[NumberModel, np.ndarray]:
    """Return the model fitted on the fold's training rows, and the prepared test rows."""
    prepared = fold.for_model(model)
    train = prepared.train
    context = fold.context(train)
    estimator = None
    if np.ptp(train.y) > 0:
        estimator = model.make(context)
        with exit_refused():
            estimator.fit(train.X, train.y, **fold.fit_arguments(model.plugin.takes, train))
    mean = np.average(train.y, weights=train.weights)
    return NumberModel(prepared.stages, estimator, context, prior=np.array([mean])), prepared.test
