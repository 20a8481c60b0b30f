from typing import Any

from workbench.registry import Clusterer, Context, Integer, Number, Settings, Takes


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.dbscan import Dbscan

    return Dbscan(settings["eps"], settings["neighbours"])


def notices(fitted: Any, context: Context) -> list[str]:
    chosen = [] if fitted.eps else [f"it chose a radius of {fitted.eps_:.3g}."]
    advice = {
        -1: "it found only noise. Try a larger radius.",
        0: "it found one cluster. Try a smaller radius.",
    }
    return [*chosen, *filter(None, [advice.get(fitted.labels_.max())])]


PLUGINS = [
    Clusterer(
        id="dbscan",
        title="DBSCAN",
        help="Joins rows that lie densely together, whatever the shape, and leaves the others as noise.",
        citation="Ester, Kriegel, Sander and Xu (1996), A density-based algorithm for discovering clusters, KDD.",
        make=make,
        parameters=(
            Number(
                "eps",
                None,
                "How near a neighbour is, with each column running from 0 to 1.",
                1e-9,
                title="Radius",
            ),
            Integer(
                "neighbours", 5, "The rows within the radius, itself included, that make a row a core row."
            ),
        ),
        takes=Takes(scaling="range"),
        notices=notices,
        most_rows=5_000,  # with a wide radius it lists all pairs of rows
    )
]
