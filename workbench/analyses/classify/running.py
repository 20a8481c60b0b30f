"""Testing models on the folds of one table, or on a test file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix
from workbench.engine import Control, Engine, ThreadEngine
from workbench.evaluation.folds import Split
from workbench.evaluation.gathering import gather
from workbench.evaluation.plan import Plan
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.trials import FoldWork, run_trials
from workbench.registry import Configured


@dataclass(frozen=True)
class ModelTester:
    plan: Plan
    test: Dataset | None
    """The table of the test file, if the plan has one."""
    seed: int
    engine: Engine | None
    control: Control

    def run(
        self, models: Sequence[tuple[str, Configured]], *, final: bool, importance: bool
    ) -> tuple[TestedRows, list[ModelResult]]:
        """Return the tested rows and each named model's result. With `final`, each is also fitted on all rows."""
        cohort = self.plan.cohort
        parts: list[Split | Matrix] = [split for split in self.plan.splits if split.held_out]
        # Without folds, the model of all rows is the one that is tested.
        if self.test is not None:
            new_rows = cohort.outcome.encode(self.test, cohort.inputs)
            tested = TestedRows.all_of(new_rows)
            parts = [new_rows]
        else:
            tested = self.plan.tested()
            parts = parts or [cohort.matrix]
        tested_parts = len(parts)
        if final and isinstance(parts[0], Split):
            parts.append(cohort.matrix.take(np.arange(0)))

        configured = [model for _, model in models]
        works = [FoldWork(cohort.outcome, part, configured, self.seed, importance) for part in parts]
        by_part = run_trials(cohort.matrix, works, self.engine or ThreadEngine(), self.control)
        results = [
            gather(name, model, folds=trials[:tested_parts], final=trials[-1], tested=tested, cohort=cohort)
            for (name, model), trials in zip(models, zip(*by_part, strict=True), strict=True)
        ]
        return tested, results
