"""What a model said of new patients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.analysis import Analysis, Result
from workbench.analyses.outside import Flags
from workbench.data.dataset import Dataset
from workbench.data.new_rows import NewRows
from workbench.data.notices import Notice
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.scores import Scores
from workbench.evaluation.tested import TestedRows
from workbench.registry import PluginView


@dataclass(frozen=True, eq=False)
class Predictions(Result):
    analysis: Analysis["Predictions"]
    outcome: Outcome
    rows: NewRows
    scores: Scores
    outside: Flags
    notices: tuple[Notice, ...]
    seconds: float
    explanation: PluginView | None = None
    """Why the model answered as it did, for one patient."""

    @property
    def title(self) -> str:
        return f"{'External validation on' if self.is_scored else 'Predictions for'} {self.tested_data.name}"

    @property
    def datasets(self) -> Sequence[Dataset]:
        return [self.tested_data] if self.is_scored else []

    @property
    def tested_data(self) -> Dataset:
        return self.rows.data

    @property
    def tested(self) -> TestedRows:
        return self.scores.tested

    @property
    def is_scored(self) -> bool:
        """Whether any of the patients has an outcome, so that the model can be validated on them."""
        return len(self.tested.scored) > 0

    @property
    def predicted(self) -> list[str | float]:
        """Each row's predicted class or number."""
        return list(self.outcome.prediction_record(self.scores)["predictions"])

    @property
    def reasons(self) -> list[str]:
        """Why each row lies outside the training cohort. It is empty for a row that does not."""
        reasons: list[list[str]] = [[] for _ in range(len(self.tested_data))]
        for reason, rows in self.outside.items():
            for row in np.flatnonzero(rows):
                reasons[row].append(reason)
        return list(map("; ".join, reasons))

    def figures(self) -> pd.DataFrame:
        return self.outcome.prediction_columns(self.scores, np.arange(len(self.tested_data))).select_dtypes(
            "number"
        )
