"""Agglomerative clustering, and its dendrogram."""

from typing import Any

from workbench.registry import Choice, Clusterer, Context, DendrogramView, PluginView, Settings, Takes
from workbench_plugins.tlbo_settings import K


def make(settings: Settings, context: Context) -> Any:
    from sklearn.cluster import AgglomerativeClustering

    return AgglomerativeClustering(settings["k"], linkage=settings["linkage"], compute_distances=True)


def views(fitted: Any, context: Context) -> list[PluginView]:
    sizes = [1] * fitted.n_leaves_  # of the single rows, and then of the cluster that each merge makes
    merges = []
    for (first, second), distance in zip(fitted.children_.tolist(), fitted.distances_.tolist(), strict=True):
        size = sizes[first] + sizes[second]
        sizes.append(size)
        merges.append((first, second, distance, size))
    return [DendrogramView("Dendrogram", merges, cut=_cut_height(fitted))]


def _cut_height(fitted: Any) -> float:
    """Return the height midway between the last merge that was made and the first that was not."""
    above_the_root = 1.05 * fitted.distances_[-1]
    heights = [0.0, *fitted.distances_.tolist(), above_the_root]
    merges_made = fitted.n_leaves_ - fitted.n_clusters_
    return (heights[merges_made] + heights[merges_made + 1]) / 2


PLUGINS = [
    Clusterer(
        id="hierarchical",
        title="Hierarchical",
        help="Merges the two nearest clusters again and again, and cuts the resulting tree into k.",
        citation="Ward (1963), Hierarchical grouping to optimize an objective function, JASA 58(301).",
        make=make,
        parameters=(
            K,
            Choice(
                "linkage",
                "ward",
                "The distance between two clusters.",
                ("ward", "average", "complete", "single"),
            ),
        ),
        takes=Takes(scaling="range"),
        count=K.name,
        views=views,
        # It needs all pairs of rows, and it freezes the window while it merges.
        most_rows=3_000,
    )
]
