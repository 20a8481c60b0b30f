from typing import Any

from workbench.registry import Choice, Classifier, Context, Flag, Integer, Settings, Takes
from workbench_plugins.saved import records
from workbench_plugins.views import importances


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.trees.forest import RandomForest

    chosen = {**settings, "attributes": settings["attributes"] or "sqrt"}
    return RandomForest(**chosen, label_counts=context.label_counts, random_state=context.seed)


PLUGINS = [
    Classifier(
        id="random-forest",
        title="Random forest",
        help="Averages many trees, each grown on a resampled table. A strong first choice.",
        citation="Breiman (2001), Random forests, Machine Learning 45(1).",
        make=make,
        parameters=(
            Integer("trees", 100, "The number of trees.", 1, 10_000),
            Choice(
                "criterion", "gini", "How a cut is judged.", ("gini", "entropy"), grid=("gini", "entropy")
            ),
            Integer(
                "attributes", None, "Attributes tried at each split; auto is the square root of their number."
            ),
            Integer("depth", None, "The most questions on the way to a leaf; auto sets no limit.", 1, 1000),
            Integer("leaf", 1, "The fewest rows in a leaf.", title="Rows in a leaf", grid=(1, 3, 10)),
            Flag("bootstrap", True, "Grow each tree on rows drawn with replacement."),
            Flag("balanced", False, "Weigh the classes equally, however rare.", title="Balance classes"),
        ),
        takes=Takes(nominal=True, missing=True, weights=True, stop=True),
        views=importances,
        saved_types=records.RANDOM_FOREST,
        evens_classes=lambda settings: settings["balanced"],
        compiled=True,
    )
]
