"""The request of the Classify tab."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any, Self

from workbench.analyses.analysis import SingleTableAnalysis
from workbench.analyses.checks import leak_notices, shared_rows_notices
from workbench.analyses.classify.methods import methods
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.classify.running import ModelTester
from workbench.analyses.classify.subgroups import SUBGROUPS
from workbench.analyses.classify.views import views_of
from workbench.analyses.models import ValidationAnalysis
from workbench.analyses.new_patients import outcome_notices, read_test_file
from workbench.analyses.options import metric_flags
from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits
from workbench.data.notices import gravest_first
from workbench.data.privacy import file_name
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.plan import Plan
from workbench.evaluation.validation import SEED, Method, Validation
from workbench.evaluation.warm_up import warm_up
from workbench.outcomes.kinds import outcome_of
from workbench.registry import ModelSpec, Registry


@dataclass(frozen=True)
class Classify(SingleTableAnalysis[ClassifyResult], ValidationAnalysis[ClassifyResult]):
    source: Source
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    seed: int = SEED.default
    validation: Validation = field(default_factory=Validation)
    importance: bool = False
    """Whether to measure each input's permutation importance on the tested rows."""

    kind = "classify"

    def run(
        self,
        registry: Registry,
        data: Dataset | None = None,
        engine: Engine | None = None,
        control: Control | None = None,
        final: bool = True,
        test: Dataset | None = None,
    ) -> ClassifyResult:
        """Test the models. `data` and `test` are the tables, if they are already loaded.

        With `final`, each model is also fitted on all rows.
        """
        control = control or Control()
        if data is None:
            self.configure(registry)  # a slip in a SPEC should not wait for a large file
            data = self.source.load()
        outcome = outcome_of(data)
        baseline = registry.baseline(outcome.model_kind)
        models = [*self.configure(registry, outcome), baseline]
        warm_up(models, control)
        if test is None and self.validation.method is Method.TEST_FILE and self.validation.test:
            test = read_test_file(data, self.validation.test, self.validation.test_sheet)

        start = perf_counter()
        cohort = Cohort.of(data, outcome)
        plan = Plan.of(cohort, self.validation, self.seed)
        names = [*map(str, self.models), str(baseline.spec)]
        tester = ModelTester(plan, test, self.seed, engine, control)
        tested, results = tester.run(
            list(zip(names, models, strict=True)), final=final, importance=self.importance
        )

        notices = leak_notices(data, outcome.as_classes(cohort.matrix))
        if test is not None:
            notices += shared_rows_notices(data, test) + outcome_notices(test, tested)
        notices += [notice for result in results[:-1] for notice in result.notices]
        notices += [*outcome.tested_notices(tested), *cohort.notices, *plan.notices, *data.notices]
        return ClassifyResult(
            analysis=self,
            data=data,
            tested_data=data if test is None else test,
            tested=tested,
            models=tuple(results[:-1]),
            baseline=results[-1],
            notices=gravest_first(notices),
            seconds=perf_counter() - start,
        )

    def repeat(
        self, result: ClassifyResult, registry: Registry, engine: Engine | None, control: Control | None
    ) -> ClassifyResult:
        data = result.data
        if not result.outcome.question_edits() or data.edits == self.source.edits:
            return self.run(registry, data, engine, control, test=result.test)
        # Its decision rules were fitted for one question, and it was then scored for another.
        as_fitted = apply_edits(data.as_read, *self.source.edits)
        return self.run(registry, as_fitted, engine, control, test=result.test).scored_for(result.outcome)

    def views(self, result: ClassifyResult) -> Sequence[View[ClassifyResult]]:
        return views_of(result)

    def methods(self, subject: Subject[ClassifyResult], references: References) -> Iterator[str]:
        return methods(subject, references)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "source": self.source.to_json(),
            **self.models_json(),
            "validation": asdict(self.validation),
            "importance": self.importance,
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(
            source=Source.from_json(record["source"]),
            validation=Validation(**record["validation"]),
            importance=record["importance"],
            **cls.models_from_json(record),
        )

    def arguments(self) -> list[str]:
        importance = ["--importance"] if self.importance else []
        return [*self.source.arguments(), *self.model_arguments(), *self.validation.arguments(), *importance]

    def flags(self, result: ClassifyResult, choices: Choices) -> list[str]:
        words = [word for column in choices.picks.get(SUBGROUPS.id, ()) for word in ("--subgroups", column)]
        if "importance" in choices.asked and not self.importance:
            words.append("--importance")
        return words + metric_flags(result, choices)

    @property
    def usual_choices(self) -> Choices:
        return Choices(frozenset(["importance"] if self.importance else []))

    def shareable(self, result: ClassifyResult, *, is_private: bool) -> Self:
        test = self.validation.test and file_name(self.validation.test)
        shareable = super().shareable(result, is_private=is_private)
        return replace(shareable, validation=replace(self.validation, test=test))
