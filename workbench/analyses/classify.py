"""How well do these classifiers predict this table's target?"""

import shlex
from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np

from workbench.analyses.checks import leak_notices, shared_rows_notices
from workbench.analyses.classify_result import ClassifyResult, ModelResult
from workbench.data.dataset import Dataset
from workbench.data.matrix import to_matrix
from workbench.data.new_rows import read_new_rows
from workbench.data.options import ReadOptions
from workbench.data.source import Source
from workbench.engine import Control, Engine, ThreadEngine
from workbench.errors import Refusal, explain
from workbench.evaluation.cohort import Cohort, cohort_of
from workbench.evaluation.folds import Split
from workbench.evaluation.model import Prediction
from workbench.evaluation.scores import Scores, Tested
from workbench.evaluation.trials import Trial, run_trials
from workbench.evaluation.validation import SEED, Method, Validation
from workbench.evaluation.warm_up import warm_up
from workbench.registry import Classifier, Configured, ModelSpec, Registry, Step
from workbench.wording import count


@dataclass(frozen=True)
class Classify:
    source: Source
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    """SPECs of the steps that go before every model."""
    validation: Validation = field(default_factory=Validation)
    seed: int = SEED.default

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "classify",
            "source": self.source.to_json(),
            "models": list(map(str, self.models)),
            "steps": list(self.steps),
            "validation": asdict(self.validation),
            "seed": self.seed,
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Classify":
        source, models = Source.from_json(record["source"]), tuple(map(ModelSpec.parse, record["models"]))
        return cls(source, models, tuple(record["steps"]), Validation(**record["validation"]), record["seed"])

    def command(self) -> str:
        """The command that repeats this analysis."""
        words = ["workbench", "classify", *self.source.arguments()]
        words += [word for step in self.steps for word in ("--step", step)]
        words += [word for model in self.models for word in ("-m", str(model))]
        return shlex.join([*words, *self.validation.arguments(), "--seed", str(self.seed)])

    def configure(self, registry: Registry) -> list[Configured]:
        """The models, checked, each behind the shared steps."""
        if not self.models:
            raise Refusal("Choose at least one classifier.")
        SEED.parse(str(self.seed))
        steps = [registry.configure(Step.kind, step) for step in self.steps]
        models = [registry.configure(Classifier.kind, model) for model in self.models]
        return [replace(model, steps=(*steps, *model.steps)) for model in models]

    def run(
        self,
        registry: Registry,
        data: Dataset | None = None,
        engine: Engine | None = None,
        control: Control | None = None,
        final: bool = True,
    ) -> ClassifyResult:
        """`data` is the source, if already loaded. With `final`, each model is also fitted on all rows."""
        models = [*self.configure(registry), registry.baseline()]
        control = control or Control()
        warm_up(models, control)
        data = self.source.load() if data is None else data
        test = self._read_test(data)

        start = perf_counter()
        cohort = cohort_of(data)
        splits, fold_notices = self.validation.splits(cohort.matrix, self.seed)
        tested = _tested_new(test) if test else _tested_folds(cohort, splits, self.validation)
        # The model of all rows is the one that a test file, or the training set, is predicted by.
        parts: list[Split | np.ndarray] = [split for split in splits if split.held_out]
        folds = len(parts)
        if not folds:
            parts.append(to_matrix(test, cohort.inputs).X if test else cohort.matrix.X)
        elif final:
            parts.append(cohort.matrix.X[:0])
        trials = run_trials(cohort.matrix, parts, models, self.seed, engine or ThreadEngine(), control)

        names = [*map(str, self.models), str(models[-1].spec)]
        *results, baseline = (
            _gather(name, model, own[: folds or 1], own[-1], tested, cohort)
            for name, model, own in zip(names, models, trials, strict=True)
        )
        notices = [*data.notices, *cohort.notices, *leak_notices(data, cohort.matrix), *fold_notices]
        notices += _test_notices(data, test, tested) if test else []
        if not tested.ranked:
            notices.append(
                "AUC and its curves are withheld: rows that are tested one at a time cannot be ranked."
            )
        notices += [notice for result in results for notice in result.notices]
        return ClassifyResult(
            self, data, test or data, tested, tuple(results), baseline, tuple(notices), perf_counter() - start
        )

    def _read_test(self, data: Dataset) -> Dataset | None:
        if self.validation.method is not Method.TEST_FILE or not self.validation.test:
            return None
        as_read, asked = (
            (data.origin.schema, data.origin.asked) if data.origin else (data.schema, ReadOptions())
        )
        # What the user said of the training file holds for this one too, but for where the table begins.
        options = replace(asked, sheet=self.validation.test_sheet, skip=None, separator=None)
        return read_new_rows(self.validation.test, as_read, data.edits, data.schema, options)


def _tested_folds(cohort: Cohort, splits: list[Split], validation: Validation) -> Tested:
    rows, sizes = np.concatenate([split.test for split in splits]), [len(split.test) for split in splits]
    return Tested(
        cohort.rows[rows],
        np.repeat(np.arange(len(splits)), sizes),
        np.repeat([split.repeat for split in splits], sizes),
        cohort.matrix.y[rows],
        ranked=validation.method is not Method.LEAVE_ONE_OUT and max(sizes) > 1,
    )


def _tested_new(test: Dataset) -> Tested:
    zeros = np.zeros(len(test), np.intp)
    return Tested(np.arange(len(test)), zeros, zeros, to_matrix(test, []).y)


def _test_notices(data: Dataset, test: Dataset, tested: Tested) -> list[str]:
    notices = list(test.notices)
    if not len(tested.scored):
        notices.append(f"'{test.name}' has no outcomes, so there are predictions but no scores.")
    elif unknown := len(test) - len(tested.scored):
        notices.append(f"{count(unknown, 'test row')} with no known class could not be scored.")
    return notices + shared_rows_notices(data, test)


def _gather(
    name: str, model: Configured, folds: list[Trial], last: Trial, tested: Tested, cohort: Cohort
) -> ModelResult:
    """One model's trials as its result."""
    plugin, seconds = model.plugin, sum(trial.seconds for trial in folds)
    if error := next((trial.error for trial in [*folds, last] if trial.error), None):
        return ModelResult(name, model, error=error, notices=(f"{name} failed. {error}",))
    predictions = [trial.prediction for trial in folds if trial.prediction]
    scores = Scores(
        tested, Prediction(*map(np.concatenate, zip(*predictions, strict=True))), model.gives_risks
    )
    result = ModelResult(name, model, scores, seconds, last.model)
    notices = []
    if cohort.matrix.weights is not None and not plugin.takes.weights:
        notices.append(f"{name} cannot use row weights, so every row weighed the same in it.")
    if last.model and last.model.estimator is not None:
        fitted = (last.model.estimator, last.model.context)
        try:
            result = replace(
                result, details=dict(plugin.details(*fitted)), views=tuple(plugin.views(*fitted))
            )
            notices += [f"{name}: {notice}" for notice in plugin.notices(*fitted)]
        except Exception as failure:
            notices.append(f"{name} could not describe itself. {explain(failure)}")
    return replace(result, notices=tuple(notices))
