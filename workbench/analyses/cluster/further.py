"""Further questions to one clusterer: how many clusters, and what its published procedure gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.fitting import unlabelled
from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.evaluation.preparation import Preparer
from workbench.notation.spec import Spec
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Classifier, Clusterer, ModelSpec, Plugin, Registry, TableView
from workbench.wording import number_text

LARGEST_K = 10


def sweep(
    result: ClusterResult,
    model: Clusters,
    registry: Registry,
    control: Control,
    largest: int = LARGEST_K,
    engine: Engine | None = None,
) -> pd.DataFrame:
    """Returns the objective and the scores for each number of clusters from 2 up.

    Objectives compare only under the same settings. So what the clusterer chooses for the most clusters, such
    as its fuzziness, holds for all, and is in the frame's `attrs["chosen"]`.
    """
    plugin, spec = model.configured.plugin, ModelSpec.parse(str(model.configured.spec))
    if not isinstance(plugin, Clusterer) or not (parameter := plugin.count):
        raise Refusal(f"{plugin.title} finds the number of clusters by itself.")
    counts = range(2, min(largest, len(result.data) - 1) + 1)
    if not counts:
        raise Refusal("A sweep needs at least three rows.")

    def run(cluster_counts: Sequence[int], chosen: Mapping[str, float]) -> tuple[Clusters, ...]:
        fixed = {name: number_text(value) for name, value in chosen.items()}
        specs = tuple(_with_values(spec, {**fixed, parameter: str(k)}) for k in cluster_counts)
        return replace(result.analysis, models=specs).run(registry, result.data, engine, control).models

    chosen = model.chosen and (run(counts[-1:], {})[0].chosen or model.chosen)
    swept = run(counts, chosen)
    if all(clusters.error for clusters in swept):
        raise Refusal(str(swept[0].error))
    rows = [{"objective": clusters.objective, **result.metrics(clusters)} for clusters in swept]
    frame = pd.DataFrame(rows, index=counts)
    frame.attrs["chosen"] = chosen_in_words(plugin, chosen)
    return frame


def chosen_in_words(plugin: Plugin, chosen: Mapping[str, float]) -> str:
    """Returns a phrase such as `fuzziness 1.3`, which is empty if the clusterer chose nothing."""
    labels = {parameter.name: parameter.label.lower() for parameter in plugin.parameters}
    return ", ".join(f"{labels.get(name, name)} {value:g}" for name, value in chosen.items())


def _with_values(model: ModelSpec, values: Mapping[str, str]) -> ModelSpec:
    """Returns the model with these values in place of its own, however it spells their names."""
    replaced = {name.lower() for name in values}
    kept = {name: value for name, value in model.algorithm.values.items() if name.lower() not in replaced}
    return replace(model, algorithm=Spec(model.algorithm.id, {**kept, **values}), typed="")


@dataclass(frozen=True)
class Replication:
    """A published figure that needs the labels. It is shown only with its control and with an honest score."""

    figures: TableView
    cross_validated: float
    """The accuracy of the classifier of the same id, with the settings that were given and that both have."""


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
    declared = registry.configure(Classifier.kind, plugin.id).settings
    shared = {name: value for name, value in model.configured.spec.values.items() if name.lower() in declared}
    honest = Classify(analysis.source, (ModelSpec(Spec(plugin.id, shared)),), steps, analysis.seed)
    scored = honest.run(registry, result.data, control=control, final=False)
    return Replication(figures, scored.metrics(scored.models[0])["accuracy"])
