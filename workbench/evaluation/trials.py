"""Fitting and testing models on folds, as tasks for an engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np
import sklearn

from workbench.data.matrix import Matrix
from workbench.engine import Control, Engine, StopFlag, Task
from workbench.errors import failure_reason
from workbench.evaluation.folds import Split
from workbench.evaluation.importance import permutation_drops
from workbench.evaluation.model import Model
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.training import Search, Trainer
from workbench.outcomes.classes.policy import Prediction
from workbench.registry import Configured
from workbench.registry.plugin import PROBABILITIES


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
    answers_by: str = PROBABILITIES
    """The estimator's method that the predictions came from."""


@dataclass(frozen=True, eq=False)
class FoldWork:
    part: Split | Matrix
    """A split of the matrix; or new rows for a model of the whole matrix, which is then kept."""
    models: Sequence[Configured]
    seed: int
    importance: bool = False

    def __call__(self, matrix: Matrix, stop: StopFlag) -> list[Trial]:
        if isinstance(self.part, Split):
            train, test = (
                matrix.take(self.part.train(len(matrix))),
                matrix.take(self.part.test),
            )
        else:
            train, test = matrix, self.part
        trainer = Trainer(Preparer(train, test.X, self.seed, stop))
        # The table and the settings were checked once. Checking them at each fit costs more than many fits do.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._trial(trainer, model, test, stop) for model in self.models]

    def _trial(self, trainer: Trainer, configured: Configured, test: Matrix, stop: StopFlag) -> Trial:
        stop.check()
        start = perf_counter()
        try:
            model, prepared, search = trainer.train(configured)
            prediction = model.policy.apply(model.scores(prepared))
            seconds = perf_counter() - start
            drops = None
            if self.importance and model.ranks:
                drops = permutation_drops(model, test, self.seed, stop)
        except Exception as error:
            return Trial(error=failure_reason(error))
        return Trial(
            prediction,
            model=None if isinstance(self.part, Split) else model,
            seconds=seconds,
            search=search,
            drops=drops,
            answers_by=model.answers_by,
        )


def run_trials(
    matrix: Matrix, folds: Sequence[FoldWork], engine: Engine, control: Control
) -> list[list[Trial]]:
    """Each fold's trials."""
    # Models share a fold's preparation, unless there are too few folds to keep the workers busy.
    works = folds
    if len(folds) < 2 * engine.workers:
        works = [replace(fold, models=[model]) for fold in folds for model in fold.models]
    done = dict(engine.run([Task(work, matrix) for work in works], control))
    trials = (trial for index in range(len(works)) for trial in done[index])
    return [[next(trials) for _ in fold.models] for fold in folds]
