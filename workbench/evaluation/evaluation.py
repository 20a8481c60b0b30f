"""Several models tested on the same rows. An outcome's views are made from this."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.errors import Refusal
from workbench.evaluation.outcome import Interval, Outcome
from workbench.evaluation.records import ModelResult
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Validation


class Evaluation(ABC):
    data: Dataset
    tested_data: Dataset
    """The table that `tested.rows` point into: the test file, or else `data`."""
    tested: TestedRows
    models: tuple[ModelResult, ...]
    baseline: ModelResult

    @property
    @abstractmethod
    def outcome(self) -> Outcome: ...

    @property
    @abstractmethod
    def validation(self) -> Validation: ...

    @property
    def is_scored(self) -> bool:
        """Whether any tested row has an outcome. A test file need not have one."""
        return len(self.tested.scored) > 0

    def require_scores(self) -> None:
        if not self.is_scored:
            raise Refusal(f"'{self.tested_data.name}' has no outcomes to score the predictions against.")

    def named_models(self, titles: bool = False) -> list[ModelResult]:
        """Return the models and then the baseline, named by their SPECs or by their titles."""
        models = [replace(model, name=model.configured.title) if titles else model for model in self.models]
        return [*models, replace(self.baseline, name=self.outcome.baseline_title)]

    def metrics(self, model: ModelResult) -> dict[str, float]:
        """Return each of the outcome's scores, which is NaN where it is undefined."""
        if model.scores is None:
            return dict.fromkeys(self.outcome.metrics, np.nan)
        return self.outcome.overall(model.scores)

    def intervals(self, model: ModelResult) -> dict[str, Interval]:
        """Return the 95% interval of each score."""
        if model.scores is None or not self.is_scored:
            return dict.fromkeys(self.outcome.metrics, Interval())
        return self.outcome.intervals(model.scores)
