"""k-nearest neighbours for classes."""

from typing import Any

from workbench.registry import Choice, Classifier, Context, Integer, Settings, Takes
from workbench_plugins.saved import records

NEIGHBOURS = Integer(
    "k", 5, "The number of neighbours.", 1, 10_000, title="Neighbours", grid=(1, 3, 5, 9, 15, 25)
)
VOTES = Choice("votes", "uniform", "Equal votes, or more for the nearer.", ("uniform", "distance"))
DISTANCE = Choice("distance", "euclidean", "How similarity is measured.", ("euclidean", "manhattan"))


def search_arguments(settings: Settings, context: Context) -> dict[str, Any]:
    """Return the settings as scikit-learn names them. There cannot be more neighbours than rows."""
    return {
        "n_neighbors": min(settings["k"], context.rows),
        "weights": settings["votes"],
        "metric": settings["distance"],
    }


def make(settings: Settings, context: Context) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(**search_arguments(settings, context))


KNN = Classifier(
    id="knn",
    title="k-nearest neighbours",
    help="Lets the k most similar training patients vote.",
    citation="Cover and Hart (1967), Nearest neighbor pattern classification, IEEE Trans. Inf. Theory 13(1).",
    make=make,
    parameters=(NEIGHBOURS, VOTES, DISTANCE),
    takes=Takes(scaling="standard"),
    saved_types=records.NEIGHBOURS,
    holds_rows=True,
)

PLUGINS = [KNN]
