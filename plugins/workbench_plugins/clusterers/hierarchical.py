from typing import Any

from workbench.registry import Choice, Clusterer, Context, DendrogramView, Settings, Takes, View
from workbench_plugins.tlbo_settings import K


def make(settings: Settings, context: Context) -> Any:
    from sklearn.cluster import AgglomerativeClustering

    return AgglomerativeClustering(settings["k"], linkage=settings["linkage"], compute_distances=True)


def views(fitted: Any, context: Context) -> list[View]:
    sizes, merges = [1] * fitted.n_leaves_, []
    for (first, second), distance in zip(fitted.children_.tolist(), fitted.distances_.tolist(), strict=True):
        sizes.append(sizes[first] + sizes[second])
        merges.append((first, second, distance, sizes[-1]))
    heights = [0.0, *fitted.distances_.tolist(), 1.05 * fitted.distances_[-1]]
    last_made = fitted.n_leaves_ - fitted.n_clusters_
    return [DendrogramView("Dendrogram", merges, (heights[last_made] + heights[last_made + 1]) / 2)]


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
        most_rows=3_000,  # it needs all pairs of rows, and holds the interpreter, and so the window, while it merges
    )
]
