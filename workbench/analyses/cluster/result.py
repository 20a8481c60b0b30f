"""What a run of Cluster leaves behind: each row's cluster, from which the tables and most scores are derived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from workbench.analyses.analysis import SingleTableResult
from workbench.analyses.cluster.metrics import CLUSTER_METRICS
from workbench.analyses.cluster.partition import Matching, Partition
from workbench.analyses.models import ModelAnalysis
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.notices import Notice
from workbench.errors import Refusal
from workbench.evaluation.outputs import check_positions
from workbench.registry import Clusterer, Configured, PluginView

PROJECTED_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Projection:
    """Some rows on the first two principal components of the space that was clustered."""

    rows: np.ndarray
    """Their positions in the table."""
    points: np.ndarray
    shares: tuple[float, float]
    """The share of the variance that lies along each component."""

    @classmethod
    def of(cls, space: np.ndarray) -> "Projection":
        rows = np.sort(np.random.default_rng(0).permutation(len(space))[:PROJECTED_ROWS])
        centred = space[rows] - space[rows].mean(axis=0)
        # With a further row and column of zeros, even a single row or input has two components.
        padded = np.pad(centred, [(0, 1), (0, 1)])
        directions, lengths, _ = randomized_svd(padded, 2, random_state=0)
        first, second = lengths**2 / (np.square(padded).sum() or 1)
        return cls(rows, directions[:-1] * lengths, (float(first), float(second)))


@dataclass(frozen=True, eq=False)
class Clusters:
    """What one clusterer found."""

    name: str
    """The SPEC as it was typed."""
    configured: Configured
    partition: Partition | None = None
    """It is `None` if the model failed."""
    objective: float = np.nan
    internal: Mapping[str, float] = field(default_factory=dict)
    """The scores that need no classes. They need the space that was clustered, which is not kept."""
    projection: Projection | None = None
    views: tuple[PluginView, ...] = ()
    seconds: float = 0.0
    """The time of the clustering alone, without its scores."""
    error: str | None = None
    notices: tuple[Notice, ...] = ()
    chosen: Mapping[str, float] = field(default_factory=dict)
    """The numbers that the clusterer chose for the parameters that were left on auto, by their names."""

    @property
    def plugin(self) -> Clusterer:
        plugin = self.configured.plugin
        assert isinstance(plugin, Clusterer)
        return plugin

    @property
    def chosen_in_words(self) -> str:
        """A phrase such as "fuzziness 1.3". It is empty if the clusterer chose nothing."""
        labels = {parameter.name: parameter.label.lower() for parameter in self.plugin.parameters}
        return ", ".join(f"{labels.get(name, name)} {value:g}" for name, value in self.chosen.items())

    def require_partition(self) -> Partition:
        """Return the partition, or refuse with the reason why the model failed."""
        if self.partition is None:
            raise Refusal(f"This model failed. {self.error}")
        return self.partition


@dataclass(frozen=True, eq=False)
class ClusterResult(SingleTableResult):
    analysis: ModelAnalysis["ClusterResult"]
    data: Dataset
    models: tuple[Clusters, ...]
    notices: tuple[Notice, ...]
    seconds: float

    needs_outcome = False

    @property
    def title(self) -> str:
        return f"Clustering of {self.data.name}"

    @property
    def viewed_models(self) -> Sequence[Clusters]:
        return self.models

    @property
    def has_classes(self) -> bool:
        """Whether any row has a class to set its cluster against."""
        return any(self.data.class_counts.values())

    @cached_property
    def truth(self) -> Matrix:
        """The rows' classes, without any input."""
        return to_matrix(self.data, [])

    def matching(self, model: Clusters) -> Matching | None:
        """Return the classes matched with the model's clusters, unless it failed or there are no classes."""
        if model.partition is None or not self.has_classes:
            return None
        return Matching(model.partition, self.truth.y, len(self.truth.classes))

    def metrics(self, model: Clusters) -> dict[str, float]:
        """Return each of `CLUSTER_METRICS`, which is NaN where it does not apply."""
        scores = dict(model.internal)
        if matching := self.matching(model):
            scores |= matching.scores(self.truth.positive)
        return {name: scores.get(name, np.nan) for name in CLUSTER_METRICS}

    def objective_and_metrics(self, model: Clusters) -> dict[str, float]:
        return {"objective": model.objective, **self.metrics(model)}

    def figures(self) -> pd.DataFrame:
        by_model = {model.name: self.objective_and_metrics(model) for model in self.models}
        return pd.DataFrame.from_dict(by_model, "index")

    def as_run(self) -> Self:
        ran = [model.configured for model in self.models]
        return replace(self, analysis=self.analysis.with_settings_of(ran))

    def check_positions(self) -> None:
        row_count = len(self.data)
        for model in self.models:
            if model.partition is not None:
                check_positions(model.partition.labels, row_count, row_count)

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        """Return the first model's keys at the top, and the further models' under `others`."""
        first, *others = (
            self._model_record(model) | keys for model, keys in zip(self.models, of_models, strict=True)
        )
        return {**first, "others": others, **of_run}

    def _model_record(self, model: Clusters) -> dict[str, Any]:
        """Return the keys that even a model that failed has. Its views fill those that are empty here."""
        metrics = {
            name: {"value": value, "low": None, "high": None} for name, value in self.metrics(model).items()
        }
        return {
            "model": model.name,
            "assignments": None,
            "memberships": None,
            "sizes": None,
            "objective": model.objective,
            "chosen": dict(model.chosen),
            "metrics": metrics,
            "confusion": None,
            "tables": {},
            "error": model.error,
        }
