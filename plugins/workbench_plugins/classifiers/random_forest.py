"""The random forest for classes."""

from typing import Any

from workbench.registry import Choice, Classifier, Context, Flag, Integer, Settings, Takes
from workbench_plugins.saved import records
from workbench_plugins.shared_parameters import BALANCED, DEPTH, LEAF, TREES
from workbench_plugins.views import importances

BOOTSTRAP = Flag("bootstrap", True, "Grow each tree on rows drawn with replacement.")


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.trees.forest import RandomForest

    chosen = {**settings, "attributes": settings["attributes"] or "sqrt"}
    return RandomForest(**chosen, label_counts=context.label_counts, random_state=context.seed)


RANDOM_FOREST = Classifier(
    id="random-forest",
    title="Random forest",
    help="Averages many trees, each grown on a resampled table. A strong first choice.",
    citation="Breiman (2001), Random forests, Machine Learning 45(1).",
    make=make,
    parameters=(
        TREES,
        Choice("criterion", "gini", "How a cut is judged.", ("gini", "entropy"), grid=("gini", "entropy")),
        Integer(
            "attributes",
            None,
            "Inputs tried at each split; auto is the square root of their number.",
            title="Inputs tried",
        ),
        DEPTH,
        LEAF,
        BOOTSTRAP,
        BALANCED,
    ),
    takes=Takes(nominal=True, missing=True, weights=True, stop=True),
    views=importances,
    saved_types=records.RANDOM_FOREST,
    evens_classes=lambda settings: settings["balanced"],
    compiled=True,
)

PLUGINS = [RANDOM_FOREST]
