"""What a run of Classify leaves behind: raw predictions, from which all scores are derived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from workbench.analyses.analysis import SingleTableAnalysis, SingleTableResult
from workbench.analyses.models import ValidationAnalysis
from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits
from workbench.data.notices import Notice
from workbench.evaluation.evaluation import Evaluation
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.outputs import check_positions
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.kinds import outcome_of


@dataclass(frozen=True, eq=False)
class ClassifyResult(SingleTableResult, Evaluation):
    analysis: ValidationAnalysis["ClassifyResult"]
    data: Dataset
    tested_data: Dataset
    tested: TestedRows
    models: tuple[ModelResult, ...]
    baseline: ModelResult
    notices: tuple[Notice, ...]
    seconds: float

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.data)

    @property
    def validation(self) -> Validation:
        return self.analysis.validation

    @property
    def validation_used(self) -> Validation:
        """The validation with the folds that were made, which in a small table are fewer than were asked for."""
        if self.validation.method is not Method.K_FOLD:
            return self.validation
        return replace(self.validation, folds=len(np.unique(self.tested.fold)) // self.validation.repeats)

    @property
    def title(self) -> str:
        return f"{self.outcome.task} of {self.data.name}"

    @property
    def viewed_models(self) -> Sequence[ModelResult]:
        return self.models

    def tested_models(self) -> Iterator[tuple[Dataset, ModelResult]]:
        for model in self.models:
            yield self.data, model

    @property
    def test(self) -> Dataset | None:
        """The test file's table, if there was one."""
        return self.tested_data if self.validation.method is Method.TEST_FILE else None

    @property
    def classes(self) -> list[str]:
        """The target's labels, if it has any."""
        return list(self.data.class_counts)

    @property
    def positive(self) -> int | None:
        """The position of the positive class, if there is one."""
        return None if self.data.positive is None else self.classes.index(self.data.positive)

    def scored_for(self, other: Outcome) -> "ClassifyResult":
        """Return the same predictions, scored for another question about the same target, such as another event.

        If a model was fitted for this question, the result stays as it is.
        """
        edits = other.question_edits()
        models = [model.configured for model in self.models]
        needs_new_fit = any(other.fitted_for(model) != self.outcome.fitted_for(model) for model in models)
        if not edits or other == self.outcome or needs_new_fit:
            return self
        assert isinstance(self.analysis, SingleTableAnalysis)
        data = apply_edits(self.data, *edits)
        return replace(self, data=data, analysis=self.analysis.on(data))

    def figures(self) -> pd.DataFrame:
        return pd.DataFrame.from_dict({model.name: self.metrics(model) for model in self.models}, "index")

    def as_run(self) -> Self:
        return replace(
            self, analysis=self.analysis.with_settings_of([model.configured for model in self.models])
        )

    def check_positions(self) -> None:
        entries = len(self.tested.rows)
        check_positions(self.tested.rows, entries, len(self.tested_data))
        check_positions(self.tested.fold, entries, entries)
        for model in (*self.models, self.baseline):
            if model.scores is not None:
                check_positions(model.scores.tested.rows, entries, len(self.tested_data))
                self.outcome.check_scores(model.scores)

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        results = [
            {
                **self._scores_record(model),
                "details": dict(model.details),
                "error": model.error,
                "tables": {},
                **keys,
            }
            for model, keys in zip(self.models, of_models, strict=True)
        ]
        return {"pairs": None, **of_run, "results": results, "baseline": self._scores_record(self.baseline)}

    def _scores_record(self, model: ModelResult) -> dict[str, Any]:
        intervals = self.intervals(model)
        metrics = {
            name: {"value": value, **intervals[name]._asdict()} for name, value in self.metrics(model).items()
        }
        return {"model": model.name, **self.outcome.scores_record(model.scores), "metrics": metrics}
