"""Fitting and testing models on folds, as tasks for an engine."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np
import sklearn

from workbench.data.matrix import Matrix
from workbench.engine import Control, Engine, StopFlag
from workbench.errors import Refusal, Stopped, explain
from workbench.evaluation.folds import Split
from workbench.evaluation.model import Model, Prediction, fit_model
from workbench.evaluation.preparation import Preparer
from workbench.registry import Configured

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one fold: its predictions, or why it has none."""

    prediction: Prediction | None = None
    model: Model | None = None
    seconds: float = 0.0
    error: str | None = None


@dataclass(frozen=True, eq=False)
class FoldTask:
    matrix: Matrix
    part: Split | np.ndarray
    """A split of the matrix; or new rows for a model of the whole matrix, which is then kept."""
    models: Sequence[Configured]
    seed: int

    def __call__(self, stop: StopFlag) -> list[Trial]:
        if isinstance(self.part, Split):
            train, test = self.matrix.take(self.part.train(len(self.matrix))), self.matrix.X[self.part.test]
        else:
            train, test = self.matrix, self.part
        fold = Preparer(train, test, self.seed, stop)
        # The table and the settings were checked once. Checking them at each fit costs more than many fits do.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._trial(fold, model) for model in self.models]

    def _trial(self, fold: Preparer, configured: Configured) -> Trial:
        fold.stop.check()
        start = perf_counter()
        try:
            model, test = fit_model(fold, configured)
            prediction = model.predict_prepared(test)
        except Stopped:
            raise
        except Exception as error:
            if not isinstance(error, Refusal):
                log.info("%s failed", configured.spec, exc_info=True)
            return Trial(error=explain(error))
        return Trial(prediction, None if isinstance(self.part, Split) else model, perf_counter() - start)


def run_trials(
    matrix: Matrix,
    parts: Sequence[Split | np.ndarray],
    models: Sequence[Configured],
    seed: int,
    engine: Engine,
    control: Control,
) -> list[list[Trial]]:
    """Each model's trial on each part."""
    # Models share a fold's preparation, unless there are too few folds to keep the workers busy.
    everyone = list(range(len(models)))
    teams = [everyone] if len(parts) >= 2 * engine.workers else [[position] for position in everyone]
    plan = [(part, team) for part in range(len(parts)) for team in teams]
    tasks = [
        FoldTask(matrix, parts[part], [models[position] for position in team], seed) for part, team in plan
    ]
    trials = [[Trial()] * len(parts) for _ in models]
    for index, results in engine.run(tasks, control):
        part, team = plan[index]
        for position, trial in zip(team, results, strict=True):
            trials[position][part] = trial
    return trials
