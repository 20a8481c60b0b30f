"""The methods of a run of Cluster in words, from what it really did."""

from collections.abc import Iterator

from workbench.analyses.cluster.published import PUBLISHED_VIEW, can_replicate
from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.cluster.sweep import SWEEP_VIEW, cluster_counts, largest_k
from workbench.analyses.model_methods import encoding_sentences, failure_sentences, named, step_sentences
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.wording import listed


def methods(subject: Subject[ClusterResult], references: References) -> Iterator[str]:
    result = subject.result
    models = [model.configured for model in result.models]
    yield f"Rows were clustered on their inputs by {listed([named(model, references) for model in models])}."
    yield from step_sentences(models, references, "")
    yield from encoding_sentences(result.datasets, models, "")
    yield from _sample_sentences(result)
    yield from failure_sentences(result.models)
    if result.data.schema.weight:
        yield "Each row counted once, whatever its weight."
    if result.has_classes:
        yield "The outcome took no part in the clustering, and was only compared with the clusters."
    elif result.data.schema.target:
        yield "The outcome took no part in the clustering, and was only described within each cluster."
    yield from _further_sentences(subject)
    yield f"The random seed was {result.analysis.seed}."


def _sample_sentences(result: ClusterResult) -> Iterator[str]:
    for model in result.models:
        most_rows = model.plugin.most_rows
        if most_rows and len(result.data) > most_rows:
            yield (
                f"{model.configured.title} ran on a random sample of {most_rows:,} rows, and each other row "
                "joined the cluster of its nearest row in that sample."
            )


def _further_sentences(subject: Subject[ClusterResult]) -> Iterator[str]:
    """Yield the methods of the views that the report has only because they were asked for."""
    result = subject.result
    working = [model for model in result.models if not model.error]

    swept = [model.configured.title for model in working if model.plugin.count]
    counts = cluster_counts(result, largest_k(subject))
    if subject.choices.asks_for(SWEEP_VIEW.id) and swept and counts:
        yield f"The clustering by {listed(swept)} was repeated for each number of clusters from 2 to {counts[-1]}."

    replicated = [model.configured.title for model in working if can_replicate(result, model)]
    if subject.choices.asks_for(PUBLISHED_VIEW.id) and replicated:
        yield (
            f"Apart from that, the published procedure of {listed(replicated)}, which does use the classes, was run "
            "on the true classes and on shuffled ones, and the classifier of that name was cross-validated."
        )
