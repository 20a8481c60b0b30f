"""How well do these classifiers predict this table's target?"""

from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any, Self

import numpy as np

from workbench.analyses.analysis import Analysis
from workbench.analyses.checks import leak_notices, shared_rows_notices
from workbench.analyses.classify.result import ClassifyResult, gather
from workbench.analyses.predict.predictor import outcome_notices, read_test_file
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.engine import Control, Engine, ThreadEngine
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.folds import Split
from workbench.evaluation.tested import tested_folds, tested_new
from workbench.evaluation.trials import FoldWork, run_trials
from workbench.evaluation.validation import Method, Validation
from workbench.evaluation.warm_up import warm_up
from workbench.registry import Classifier, Registry


@dataclass(frozen=True)
class Classify(Analysis):
    validation: Validation = field(default_factory=Validation)
    importance: bool = False
    """Whether to measure each input's permutation importance on the tested rows."""

    kind = "classify"
    plugin_kind = Classifier.kind

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"validation": asdict(self.validation), "importance": self.importance}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        validation = Validation(**record["validation"])
        return replace(super().from_json(record), validation=validation, importance=record["importance"])

    def arguments(self) -> list[str]:
        return [*super().arguments(), *self.validation.arguments(), *["--importance"] * self.importance]

    def run(
        self,
        registry: Registry,
        data: Dataset | None = None,
        engine: Engine | None = None,
        control: Control | None = None,
        final: bool = True,
        test: Dataset | None = None,
    ) -> ClassifyResult:
        """`data` and `test` are the tables, if already loaded. With `final`, each model is also fitted on all rows."""
        models = [*self.configure(registry), registry.baseline()]
        control = control or Control()
        warm_up(models, control)
        data = self.source.load() if data is None else data
        if test is None and self.validation.method is Method.TEST_FILE and self.validation.test:
            test = read_test_file(data, self.validation.test, self.validation.test_sheet)

        start = perf_counter()
        cohort = cohort_of(data)
        splits, fold_notices = self.validation.splits(cohort.matrix, self.seed)
        tested = tested_new(test) if test else tested_folds(cohort, splits, self.validation)
        # The model of all rows is the one that a test file, or the training set, is predicted by.
        parts: list[Split | Matrix] = [split for split in splits if split.held_out]
        folds = len(parts)
        if not folds:
            parts.append(to_matrix(test, cohort.inputs) if test else cohort.matrix)
        elif final:
            parts.append(cohort.matrix.take(np.arange(0)))
        works = [FoldWork(part, models, self.seed, self.importance) for part in parts]
        trials = zip(*run_trials(cohort.matrix, works, engine or ThreadEngine(), control), strict=True)

        names = [*map(str, self.models), str(models[-1].spec)]
        *results, baseline = (
            gather(name, model, own[: folds or 1], own[-1], tested, cohort)
            for name, model, own in zip(names, models, trials, strict=True)
        )
        # The window shows only the first few, so what casts doubt on the scores comes first.
        notices = leak_notices(data, cohort.matrix)
        notices += [*shared_rows_notices(data, test), *outcome_notices(test, tested)] if test else []
        notices += [notice for result in results for notice in result.notices]
        if not tested.ranked:
            notices.append(
                "AUC and its curves are withheld: rows that are tested one at a time cannot be ranked."
            )
        notices += [*cohort.notices, *fold_notices, *data.notices]
        return ClassifyResult(
            self, data, test or data, tested, tuple(results), baseline, tuple(notices), perf_counter() - start
        )
