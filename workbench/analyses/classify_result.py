"""What a classification run leaves behind: raw predictions, from which all scores are derived."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits.columns import set_positive
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.model import Model
from workbench.evaluation.scores import Scores, Tested
from workbench.registry import Configured, View

if TYPE_CHECKING:
    from workbench.analyses.classify import Classify


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    """The SPEC as typed."""
    configured: Configured
    scores: Scores | None = None
    """`None` if the model failed."""
    seconds: float = 0.0
    model: Model | None = None
    """The model fitted on all rows, which `details` and `views` describe."""
    details: Mapping[str, Any] = field(default_factory=dict)
    views: tuple[View, ...] = ()
    error: str | None = None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ClassifyResult:
    analysis: "Classify"
    data: Dataset
    tested_data: Dataset
    """The table that `tested.rows` point into: the test file, or else `data`."""
    tested: Tested
    models: tuple[ModelResult, ...]
    baseline: ModelResult
    notices: tuple[str, ...]
    seconds: float

    @property
    def classes(self) -> list[str]:
        return list(self.data.class_counts)

    @property
    def positive(self) -> int | None:
        """The position of the positive class."""
        return None if self.data.positive is None else self.classes.index(self.data.positive)

    def with_positive(self, label: str) -> "ClassifyResult":
        return replace(self, data=set_positive(self.data, label))

    def metrics(self, model: ModelResult) -> dict[str, float]:
        return model.scores.overall(self.positive) if model.scores else dict.fromkeys(METRICS, np.nan)
