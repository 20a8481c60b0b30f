"""What a run of Meta-learn leaves behind: a forecast for each classifier, and what it rests on."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.analyses.analysis import SingleTableAnalysis, SingleTableResult
from workbench.analyses.classify.request import Classify
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.registry import ModelSpec

SHORTLIST = 3


class SeededAnalysis(SingleTableAnalysis["Recommendation"]):
    """What a recommendation needs to know of its request."""

    seed: int


@dataclass(frozen=True, eq=False)
class Recommendation(SingleTableResult):
    analysis: SeededAnalysis
    data: Dataset
    character: pd.Series
    """The values of the table's `TableDescription`. The Python API knows them by this name."""
    knowledge: Knowledge
    """The known tables, without the table's own family."""
    ranking: pd.DataFrame
    """A row for each classifier, by SPEC and best first, with its title, expected, low, high and grade."""
    best_on_average: str
    """The SPEC of the classifier that does best over all the shipped tables."""
    distances: pd.Series
    """The distance to each known table, nearest first."""
    notices: tuple[Notice, ...]
    seconds: float
    signal: bool = True
    """Whether any of the quick classifiers beat chance. If none did, all are expected at chance, and Poor."""

    @property
    def title(self) -> str:
        return f"Recommendation for {self.data.name}"

    @property
    def shortlist(self) -> list[str]:
        return self.ranking.index[:SHORTLIST].tolist()

    @property
    def trial(self) -> Classify:
        """The run that cross-validates the shortlist, with the settings that its forecasts are for."""
        models = tuple(map(ModelSpec.parse, self.shortlist))
        return Classify(self.analysis.source, models, seed=self.analysis.seed)

    def figures(self) -> pd.DataFrame:
        return self.ranking[["expected", "low", "high"]]

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        return {"trees": {}, **of_run}
