"""Further questions to one clusterer: how many clusters, and what its published procedure gives."""

from dataclasses import dataclass, replace

import pandas as pd

from workbench.analyses.classify import Classify
from workbench.analyses.cluster import ClusterResult, Clusters
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.evaluation.clustering import unlabelled
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.preparation import Preparer
from workbench.registry import Clusterer, ModelSpec, Registry, TableView
from workbench.spec import Spec

LARGEST_K = 10


def sweep(
    result: ClusterResult,
    model: Clusters,
    registry: Registry,
    control: Control,
    largest: int = LARGEST_K,
    engine: Engine | None = None,
) -> pd.DataFrame:
    """The objective and the scores for each number of clusters from 2 up."""
    plugin, spec = model.configured.plugin, ModelSpec.parse(str(model.configured.spec))
    if not isinstance(plugin, Clusterer) or not (parameter := plugin.count):
        raise Refusal(f"{plugin.title} finds the number of clusters by itself.")
    counts, values = range(2, min(largest, len(result.data) - 1) + 1), spec.algorithm.values
    if not counts:
        raise Refusal("A sweep needs at least three rows.")
    others = {key: value for key, value in values.items() if key.lower() != parameter.lower()}
    specs = [
        replace(spec, algorithm=Spec(plugin.id, {**others, parameter: str(k)}), typed="") for k in counts
    ]
    swept = replace(result.analysis, models=tuple(specs)).run(registry, result.data, engine, control)
    if all(own.error for own in swept.models):
        raise Refusal(str(swept.models[0].error))
    return pd.DataFrame(
        [{"objective": own.objective, **swept.metrics(own)} for own in swept.models], index=counts
    )


@dataclass(frozen=True)
class Replication:
    """A published figure that needs the labels. It is shown only with its control and with an honest score."""

    figures: TableView
    cross_validated: float
    """The accuracy of the classifier of the same id."""


def replication(result: ClusterResult, model: Clusters, registry: Registry, control: Control) -> Replication:
    plugin, analysis = model.configured.plugin, result.analysis
    if not isinstance(plugin, Clusterer) or plugin.replicate is None:
        raise Refusal(f"{plugin.title} has no published procedure to replicate.")
    if result.data.schema.target is None:
        raise Refusal("The published procedure needs the classes. Choose a target.")
    matrix = cohort_of(result.data).matrix
    fold = Preparer(unlabelled(matrix), matrix.X[:0], analysis.seed, control.stop)
    prepared = fold.suited(fold.after(model.configured.steps), plugin.takes).train
    table = replace(prepared, y=matrix.y, classes=matrix.classes, positive=matrix.positive)
    figures = plugin.replicate(table, model.configured.settings, analysis.seed, control.stop)

    steps = tuple(str(step.spec) for step in model.configured.steps)
    honest = Classify(analysis.source, (ModelSpec(Spec(plugin.id)),), steps, analysis.seed)
    scored = honest.run(registry, result.data, control=control, final=False)
    return Replication(figures, scored.metrics(scored.models[0])["accuracy"])
