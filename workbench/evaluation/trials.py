"""Fitting and testing models on folds, as tasks for an engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import sklearn

from workbench.data.matrix import Matrix
from workbench.data.notices import failure_reason
from workbench.engine import Control, Engine, StopFlag, Task
from workbench.evaluation.folds import Split
from workbench.evaluation.importance import permutation_drops
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import Trial
from workbench.evaluation.training import Trainer
from workbench.registry import Configured


@dataclass(frozen=True, eq=False)
class FoldWork:
    """Called with a cohort's matrix, it gives each model's trial on one part."""

    outcome: Outcome
    part: Split | Matrix
    """A split of the matrix. Or new rows for a model of the whole matrix, and that model is then kept."""
    models: Sequence[Configured]
    seed: int
    importance: bool = False

    def __call__(self, matrix: Matrix, stop: StopFlag) -> list[Trial]:
        if isinstance(self.part, Split):
            train = matrix.take(self.part.train(len(matrix)))
            test = matrix.take(self.part.test)
        else:
            train = matrix
            test = self.part
        fold = Preparer(train, test.X, self.seed, stop, self.outcome.as_classes)
        # Beside folds, the model of all rows is given nothing to predict.
        is_only_fit = train is matrix and len(test) > 0
        trainer = Trainer(fold, self.outcome, is_only_fit=is_only_fit)
        # The table and the settings were checked once. Checking them at each fit costs more than many fits do.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            return [self._trial(trainer, model, test, stop) for model in self.models]

    def _trial(self, trainer: Trainer, configured: Configured, test: Matrix, stop: StopFlag) -> Trial:
        stop.check()
        start = perf_counter()
        try:
            model, prepared, search = trainer.train(configured)
            prediction = model.conclude(model.answers(prepared))
            seconds = perf_counter() - start
            drops = None
            if self.importance:
                drops = permutation_drops(self.outcome, model, test, self.seed, stop)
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
    """Return each fold's trials, in the order of its models."""
    # Models share a fold's preparation, unless there are too few folds to keep the workers busy.
    works = folds
    if len(folds) < 2 * engine.workers:
        works = [replace(fold, models=[model]) for fold in folds for model in fold.models]
    done = dict(engine.run([Task(work, matrix) for work in works], control))
    trials = (trial for index in range(len(works)) for trial in done[index])
    return [[next(trials) for _ in fold.models] for fold in folds]
