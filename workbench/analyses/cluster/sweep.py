"""How many clusters are there? The same clusterer is run for each number in turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from workbench.analyses.cluster.result import ClusterResult, Clusters
from workbench.analyses.cluster.running import matrix_to_cluster, run_clusterers
from workbench.analyses.cluster.tables import SCORE_HELP, titled_scores, with_note_under_tables
from workbench.display.chart import Chart
from workbench.display.table import Table, labelled
from workbench.display.theme import model_colour
from workbench.display.view import Option, Reported, Subject, View, if_asked
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.evaluation.warm_up import warm_up
from workbench.notation.spec import Spec
from workbench.registry import Clusterer, Configured, ModelSpec, Registry
from workbench.wording import number_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Sweep over k"
USUAL_LARGEST_K = 10
DRAWN_SCORES = ["objective", "silhouette", "davies_bouldin", "ari"]
HOW_TO_READ = {"Objective": "look for the bend", "Davies-Bouldin": "lower is better"}


@dataclass(frozen=True, eq=False)
class Sweep:
    scores: pd.DataFrame
    """The objective and the scores, with a row for each number of clusters."""
    chosen: str
    """What the clusterer chose for the most clusters and then kept for all, such as "fuzziness 1.3"."""

    @property
    def note(self) -> str:
        return f"All with {self.chosen}, as chosen for the most clusters." if self.chosen else ""


def cluster_counts(result: ClusterResult, largest: int) -> range:
    """Return the numbers of clusters to try. There must be fewer clusters than rows."""
    return range(2, min(largest, len(result.data) - 1) + 1)


def sweep(
    result: ClusterResult,
    model: Clusters,
    registry: Registry,
    control: Control,
    largest: int = USUAL_LARGEST_K,
    engine: Engine | None = None,
) -> Sweep:
    """Return the objective and the scores for each number of clusters from 2 to the `largest`.

    Objectives compare only under the same settings. So what the clusterer chooses for the most clusters, such
    as its fuzziness, holds for all.
    """
    count_parameter = model.plugin.count
    if not count_parameter:
        raise Refusal(f"{model.plugin.title} finds the number of clusters by itself.")
    counts = cluster_counts(result, largest)
    if not counts:
        raise Refusal("A sweep needs at least three rows.")
    matrix, _ = matrix_to_cluster(result.data)

    def run(tried: Sequence[int], chosen: Mapping[str, float]) -> tuple[Clusters, ...]:
        fixed = {name: number_text(value) for name, value in chosen.items()}
        variants = [
            _with_values(model.configured, fixed | {count_parameter: str(k)}, registry) for k in tried
        ]
        warm_up(variants, control)
        named_variants = [(str(variant.spec), variant) for variant in variants]
        return run_clusterers(matrix, named_variants, result.analysis.seed, engine, control)

    chooser = model
    if model.chosen:
        (with_most_clusters,) = run(counts[-1:], {})
        if with_most_clusters.chosen:
            chooser = with_most_clusters
    swept = run(counts, chooser.chosen)
    if all(clusters.error for clusters in swept):
        raise Refusal(swept[0].notices[0])
    scores = pd.DataFrame([result.objective_and_metrics(clusters) for clusters in swept], index=counts)
    return Sweep(scores, chooser.chosen_in_words)


def _with_values(model: Configured, values: Mapping[str, str], registry: Registry) -> Configured:
    """Return the model, behind the same steps, with these values in place of those that it has under any spelling."""
    algorithm = ModelSpec.parse(str(model.spec)).algorithm
    replaced = {name.lower() for name in values}
    kept = {name: value for name, value in algorithm.values.items() if name.lower() not in replaced}
    variant = registry.configure(Clusterer.kind, ModelSpec(Spec(algorithm.id, {**kept, **values})))
    return replace(variant, steps=model.steps)


def sweep_table(swept: Sweep) -> Table:
    frame = labelled("k", swept.scores.index, titled_scores(swept.scores))
    return Table(TITLE, frame, swept.note, SCORE_HELP)


def sweep_chart(swept: Sweep) -> Chart:
    drawn = titled_scores(swept.scores[DRAWN_SCORES])

    def draw(figure: Figure) -> None:
        from matplotlib.ticker import MaxNLocator

        for place, title in enumerate(drawn, 1):
            axes = figure.add_subplot(1, len(drawn.columns), place, xlabel="Clusters, k")
            axes.set_title(f"{title}\n{HOW_TO_READ.get(title, 'higher is better')}")
            axes.plot(drawn.index, drawn[title], "o-", color=model_colour(0), markersize=4)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid()

    note = swept.note
    silhouettes = swept.scores["silhouette"]
    if silhouettes.notna().any():
        note = f"The silhouette is highest at k = {silhouettes.idxmax()}. {note}".strip()
    return Chart(TITLE, draw, note, height=2.4)


LARGEST_K: Option[ClusterResult] = Option(
    id="largest_k",
    title="The most clusters to try",
    offered=lambda subject: {f"Up to {k} clusters": k for k in (USUAL_LARGEST_K, 20, 50)},
)


def largest_k(subject: Subject[ClusterResult]) -> int:
    return int(subject.picks.get(LARGEST_K.id, USUAL_LARGEST_K))


def _swept(subject: Subject[ClusterResult]) -> Sweep:
    result = subject.result
    largest = largest_k(subject)
    return result.remembered(
        (TITLE, subject.model, largest),
        lambda: sweep(result, subject.model, subject.plugins, subject.control, largest, subject.engine),
    )


def _applies(subject: Subject[ClusterResult]) -> bool:
    """Return whether the clusterer takes a number of clusters. Whoever asks all the same is told why not."""
    return bool(subject.model.plugin.count) or SWEEP_VIEW.id in subject.choices.asked


SWEEP_VIEW: View[ClusterResult] = View(
    id="sweep",
    title=TITLE,
    content=lambda subject: sweep_table(_swept(subject)),
    figure=lambda subject: sweep_chart(_swept(subject)),
    record=if_asked(lambda subject: with_note_under_tables(sweep_table(_swept(subject)))),
    applies=_applies,
    options=(LARGEST_K,),
    of_model=True,
    reported=Reported.IF_OPENED,
)
