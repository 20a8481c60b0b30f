"""DBSCAN, which finds dense clusters of any shape."""

from typing import Any

from workbench.registry import Clusterer, Context, Integer, Number, Settings, Takes


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.dbscan import Dbscan

    return Dbscan(eps=settings["eps"], min_samples=settings["neighbours"])


def notices(fitted: Any, context: Context) -> list[str]:
    found = []
    if not fitted.eps:
        found.append(f"it chose a radius of {fitted.eps_:.3g}.")
    clusters = fitted.labels_.max() + 1  # noise is labelled -1
    if clusters == 0:
        found.append("it found only noise. Try a larger radius.")
    elif clusters == 1:
        found.append("it found one cluster. Try a smaller radius.")
    return found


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
                low=1e-9,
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
