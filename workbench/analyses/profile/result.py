"""What is in a table: the statistics of its columns, its outcome, and what its user should know of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from workbench.analyses.analysis import SingleTableAnalysis, SingleTableResult
from workbench.analyses.profile.columns import ColumnProfile
from workbench.analyses.profile.shading import Shading
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.evaluation.outcome import Outcome
from workbench.outcomes.classes.distribution import imbalance_ratio


@dataclass(frozen=True, eq=False)
class Profile(SingleTableResult):
    analysis: SingleTableAnalysis["Profile"]
    data: Dataset
    outcome: Outcome | None
    """It is `None` if the table has no target."""
    shading: Shading
    columns: tuple[ColumnProfile, ...]
    notices: tuple[Notice, ...]
    seconds: float

    needs_outcome = False

    @property
    def title(self) -> str:
        return f"Description of {self.data.name}"

    @property
    def steps(self) -> Sequence[str]:
        """The SPECs of the steps to preview."""
        return self.analysis.shared_steps or ()

    @property
    def imbalance_ratio(self) -> float:
        """The largest class over the smallest that has rows. It is NaN without classes."""
        return imbalance_ratio(self.data)

    def with_steps(self, steps: Sequence[str]) -> "Profile":
        """Return the same profile with other steps to preview. They have no bearing on its statistics."""
        if tuple(steps) == tuple(self.steps):
            return self
        return replace(self, analysis=replace(self.analysis, steps=tuple(steps)))  # type: ignore[type-var]

    def figures(self) -> pd.DataFrame:
        statistics = [(each.missing, each.distinct, each.mean, each.deviation) for each in self.columns]
        return pd.DataFrame(statistics, self.data.schema.names, ["missing", "distinct", "mean", "deviation"])
