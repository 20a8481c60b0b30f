"""Fitting and testing models on folds, as tasks for an engine."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np
import sklearn

from workbench.data.matrix import Matrix
from workbench.engine import Control, Engine, StopFlag
from workbench.errors import Refusal, Stopped, explain
from workbench.evaluation.folds import Split
from workbench.evaluation.importance import permutation_drops
from workbench.evaluation.model import Model
from workbench.evaluation.policy import Prediction
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.training import Search, Trainer
from workbench.registry import Configured

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one fold: its predictions, or why it has none."""

    prediction: Prediction | None = None
    model: Model | None = None
    seconds: float = 0.0
    error: str | None = None
    search: Search | None = None
    drops: np.ndarray | None = None
    """What shuffling each input costs on the test rows, if that was asked for."""


@dataclass(frozen=True, eq=False)
class FoldTask:
    matrix: Matrix
    part: Split | Matrix
    """A split of the matrix; or new rows for a model of the whole matrix, which is then kept."""
    models: Sequence[Configured]
    seed: int
    importance: bool = False

    def __call__(self, stop: StopFlag) -> list[Trial]:
        if isinstance(self.part, Split):
            train, test = (
                self.matrix.take(self.part.train(len(self.matrix))),
                self.matrix.take(self.part.test),
            )
        else:
            train, test = self.matrix, self.part
        trainer = Trainer(Preparer(train, test.X, self.seed, stop))
        # The table and the settings were checked once. Checking them at each fit costs more than many fits do.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._trial(trainer, model, test, stop) for model in self.models]

    def _trial(self, trainer: Trainer, configured: Configured, test: Matrix, stop: StopFlag) -> Trial:
        stop.check()
        start = perf_counter()
        try:
            model, prepared, search = trainer.train(configured)
            prediction, seconds = model.policy.apply(model.scores(prepared)), perf_counter() - start
            drops = permutation_drops(model, test, self.seed, stop) if self.importance else None
        except Stopped:
            raise
        except Exception as error:
            if not isinstance(error, Refusal):
                log.info("%s failed", configured.spec, exc_info=True)
            return Trial(error=explain(error))
        return Trial(
            prediction, None if isinstance(self.part, Split) else model, seconds, None, search, drops
        )


def run_trials(whole: Sequence[FoldTask], engine: Engine, control: Control) -> list[list[Trial]]:
    """Each task's trials."""
    # Models share a fold's preparation, unless there are too few folds to keep the workers busy.
    if len(whole) >= 2 * engine.workers:
        done = dict(engine.run(whole, control))
        return [done[index] for index in range(len(whole))]
    done = dict(
        engine.run([replace(task, models=[model]) for task in whole for model in task.models], control)
    )
    singles = (done[index][0] for index in range(len(done)))
    return [[next(singles) for _ in task.models] for task in whole]
