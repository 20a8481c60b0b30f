"""Into which groups do this table's rows fall?"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from workbench.analyses.analysis import OfOneTable
from workbench.analyses.cluster.fitting import find_clusters
from workbench.analyses.cluster.metrics import CLUSTER_METRICS
from workbench.analyses.cluster.partition import Matching, Partition
from workbench.analyses.models import OfModels
from workbench.analyses.question import question_notices
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.source import Source
from workbench.engine import Control, Engine, StopFlag, Task, ThreadEngine
from workbench.errors import exit_refused, failure_reason
from workbench.evaluation.cohort import without_empty_columns
from workbench.evaluation.warm_up import warm_up
from workbench.registry import Clusterer, Configured, ModelSpec, Registry, Step, View
from workbench.wording import quoted

PROJECTED_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Projection:
    """Some rows on the first two principal components of the space that was clustered."""

    rows: np.ndarray
    points: np.ndarray
    shares: tuple[float, float]
    """Of the variance."""

    @classmethod
    def of(cls, space: np.ndarray) -> "Projection":
        rows = np.sort(np.random.default_rng(0).permutation(len(space))[:PROJECTED_ROWS])
        centred = np.pad(space[rows] - space[rows].mean(axis=0), [(0, 1), (0, 1)])  # so that there are two
        left, lengths, _ = randomized_svd(centred, 2, random_state=0)
        first, second = lengths**2 / (np.square(centred).sum() or 1)
        return cls(rows, left[:-1] * lengths, (float(first), float(second)))


@dataclass(frozen=True, eq=False)
class Clusters:
    """One model's result."""

    name: str
    configured: Configured
    partition: Partition | None = None
    """`None` if the model failed."""
    objective: float = np.nan
    internal: Mapping[str, float] = field(default_factory=dict)
    projection: Projection | None = None
    views: tuple[View, ...] = ()
    seconds: float = 0.0
    """Of the clustering alone."""
    error: str | None = None
    notices: tuple[str, ...] = ()
    chosen: Mapping[str, float] = field(default_factory=dict)
    """The numbers that the clusterer chose for the parameters that were left on auto, by their names."""


@dataclass(frozen=True, eq=False)
class ClusterResult:
    analysis: "Cluster"
    data: Dataset
    models: tuple[Clusters, ...]
    notices: tuple[str, ...]
    seconds: float

    @cached_property
    def _truth(self) -> Matrix:
        return to_matrix(self.data, [])

    def matching(self, model: Clusters) -> Matching | None:
        if model.partition is None or not any(self.data.class_counts.values()):
            return None
        return Matching(model.partition, self._truth.y, len(self._truth.classes))

    def metrics(self, model: Clusters) -> dict[str, float]:
        matching = self.matching(model)
        found = {**model.internal, **(matching.scores(self._truth.positive) if matching else {})}
        return {name: found.get(name, np.nan) for name in CLUSTER_METRICS}


@dataclass(frozen=True)
class Cluster(OfOneTable, OfModels):
    source: Source
    models: tuple[ModelSpec, ...]
    steps: tuple[str, ...] = ()
    seed: int = 1

    kind = "cluster"

    def configure(self, registry: Registry) -> list[Configured]:
        return self.configure_as(Clusterer.kind, registry)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "source": self.source.to_json(), **self.models_json()}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Cluster":
        return cls(Source.from_json(record["source"]), **cls.models_from_json(record))

    def arguments(self) -> list[str]:
        return [*self.source.arguments(), *self.model_arguments()]

    views = methods = repeat = NotImplemented

    def run(
        self,
        registry: Registry,
        data: Dataset | None = None,
        engine: Engine | None = None,
        control: Control | None = None,
    ) -> ClusterResult:
        """`data` is the source, if already loaded."""
        models, control, skipped = self.configure(registry), control or Control(), set()
        for position, model in enumerate(models):
            supervised = [
                step
                for step in model.steps
                if isinstance(step.plugin, Step) and step.plugin.uses_classes(step.settings)
            ]
            models[position] = replace(
                model, steps=tuple(step for step in model.steps if step not in supervised)
            )
            skipped |= {str(step.spec) for step in supervised}
        warm_up(models, control)
        data = self.source.load() if data is None else data

        start = perf_counter()
        matrix, _, notices = without_empty_columns(data, to_matrix(data))
        if skipped:
            notices.append(
                f"Clustering never sees the class, so these steps were left out: {quoted(sorted(skipped))}."
            )
        if matrix.weights is not None:
            notices.append("Clustering counts each row once, whatever its weight.")
        tasks = [
            Task(partial(_clusters, str(name), model, self.seed), replace(matrix, weights=None))
            for name, model in zip(self.models, models, strict=True)
        ]
        done = dict((engine or ThreadEngine()).run(tasks, control))
        results = tuple(done[position] for position in range(len(tasks)))
        notices += [notice for result in results for notice in result.notices]
        return ClusterResult(
            self, data, results, (*notices, *question_notices(data), *data.notices), perf_counter() - start
        )


def _clusters(name: str, model: Configured, seed: int, matrix: Matrix, stop: StopFlag) -> Clusters:
    plugin, start = model.plugin, perf_counter()
    assert isinstance(plugin, Clusterer)
    try:
        with exit_refused():
            found = find_clusters(matrix, model, seed, stop)
        seconds, fitted = perf_counter() - start, (found.estimator, found.context)
        return Clusters(
            name,
            model,
            found.partition,
            float(plugin.objective(found.estimator)),
            found.partition.internal_scores(found.space),
            Projection.of(found.space),
            tuple(plugin.views(*fitted)),
            seconds,
            notices=tuple(f"{name}: {notice}" for notice in (*found.notices, *plugin.notices(*fitted))),
            chosen=_chosen(model, plugin.details(*fitted)),
        )
    except Exception as error:
        reason = failure_reason(error)
        return Clusters(name, model, error=reason, notices=(f"{name} failed. {reason}",))


def _chosen(model: Configured, details: Mapping[str, Any]) -> dict[str, float]:
    """Returns those of a clusterer's details that are named after a parameter which was left on auto."""
    return {
        name: float(details[name])
        for name, setting in model.settings.items()
        if setting is None and isinstance(details.get(name), int | float)
    }
