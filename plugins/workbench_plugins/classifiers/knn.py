from typing import Any

from workbench.registry import Choice, Classifier, Context, Integer, Settings, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(
        min(settings["k"], context.rows), weights=settings["votes"], metric=settings["distance"]
    )


PLUGINS = [
    Classifier(
        id="knn",
        title="k-nearest neighbours",
        help="Lets the k most similar training patients vote.",
        citation="Cover and Hart (1967), Nearest neighbor pattern classification, IEEE Trans. Inf. Theory 13(1).",
        make=make,
        parameters=(
            Integer(
                "k", 5, "The number of neighbours.", 1, 10_000, title="Neighbours", grid=(1, 3, 5, 9, 15, 25)
            ),
            Choice("votes", "uniform", "Equal votes, or more for the nearer.", ("uniform", "distance")),
            Choice("distance", "euclidean", "How similarity is measured.", ("euclidean", "manhattan")),
        ),
        takes=Takes(scaling="standard"),
        saved_types=records.NEIGHBOURS,
        holds_rows=True,
    )
]
