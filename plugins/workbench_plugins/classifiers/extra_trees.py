from typing import Any

from workbench.registry import Classifier, Context, Integer, Settings, Takes
from workbench_plugins.saved import records
from workbench_plugins.views import importances


def make(settings: Settings, context: Context) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(
        settings["trees"],
        max_depth=settings["depth"],
        min_samples_leaf=settings["leaf"],
        random_state=context.seed,
    )


PLUGINS = [
    Classifier(
        id="extra-trees",
        title="Extra trees",
        help="Averages many trees whose cuts are drawn at random.",
        citation="Geurts, Ernst and Wehenkel (2006), Extremely randomized trees, Machine Learning 63.",
        make=make,
        saved_types=records.EXTRA_TREES,
        parameters=(
            Integer("trees", 100, "The number of trees.", 1, 10_000),
            Integer("depth", None, "The most questions on the way to a leaf; auto sets no limit.", 1, 1000),
            Integer("leaf", 1, "The fewest rows in a leaf.", title="Rows in a leaf", grid=(1, 2, 5, 10)),
        ),
        takes=Takes(weights=True),
        views=importances,
    )
]
