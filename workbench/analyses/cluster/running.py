"""Running several clusterers on one table, so that one that fails leaves the others their results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from workbench.analyses.cluster.fitting import find_clusters
from workbench.analyses.cluster.result import Clusters, Projection
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.notices import Notice, failure_reason, note
from workbench.engine import Control, Engine, StopFlag, Task, ThreadEngine
from workbench.evaluation.cohort import without_empty_columns
from workbench.registry import Clusterer, Configured


def matrix_to_cluster(data: Dataset) -> tuple[Matrix, list[Notice]]:
    """Return all rows, without their weights and the empty inputs, and notices of what was left out."""
    matrix, _, notices = without_empty_columns(data, to_matrix(data))
    if matrix.weights is not None:
        notices.append(note("Clustering counts each row once, whatever its weight."))
    return replace(matrix, weights=None), notices


def run_clusterers(
    matrix: Matrix,
    models: Sequence[tuple[str, Configured]],
    seed: int,
    engine: Engine | None,
    control: Control,
) -> tuple[Clusters, ...]:
    """Return what each of the named models finds, in their order."""
    tasks = [Task(partial(_clusters_or_failure, name, model, seed), matrix) for name, model in models]
    by_position = dict((engine or ThreadEngine()).run(tasks, control))
    return tuple(by_position[position] for position in range(len(tasks)))


def _clusters_or_failure(name: str, model: Configured, seed: int, matrix: Matrix, stop: StopFlag) -> Clusters:
    try:
        return _clusters(name, model, seed, matrix, stop)
    except Exception as error:
        reason = failure_reason(error)
        return Clusters(name, model, error=str(reason), notices=(reason.after(f"{name} failed."),))


def _clusters(name: str, model: Configured, seed: int, matrix: Matrix, stop: StopFlag) -> Clusters:
    plugin = model.plugin
    assert isinstance(plugin, Clusterer)
    start = perf_counter()
    found = find_clusters(matrix, model, seed, stop)
    seconds = perf_counter() - start

    remarks = [*found.notices, *map(note, plugin.notices(found.estimator, found.context))]
    return Clusters(
        name=name,
        configured=model,
        partition=found.partition,
        objective=float(plugin.objective(found.estimator)),
        internal=found.partition.internal_scores(found.space),
        projection=Projection.of(found.space),
        views=tuple(plugin.views(found.estimator, found.context)),
        seconds=seconds,
        notices=tuple(remark.about(name) for remark in remarks),
        chosen=_chosen(model, plugin.details(found.estimator, found.context)),
    )


def _chosen(model: Configured, details: Mapping[str, Any]) -> dict[str, float]:
    """Return those of a clusterer's details that are named after a parameter which was left on auto."""
    return {
        name: float(details[name])
        for name, setting in model.settings.items()
        if setting is None and isinstance(details.get(name), int | float)
    }
