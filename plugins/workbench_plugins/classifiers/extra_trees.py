"""Extra trees for classes."""

from dataclasses import replace
from typing import Any

from workbench.registry import Classifier, Context, Settings, Takes
from workbench_plugins.saved import records
from workbench_plugins.shared_parameters import DEPTH, LEAF, TREES
from workbench_plugins.views import importances


def make(settings: Settings, context: Context) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(
        n_estimators=settings["trees"],
        max_depth=settings["depth"],
        min_samples_leaf=settings["leaf"],
        random_state=context.seed,
    )


EXTRA_TREES = Classifier(
    id="extra-trees",
    title="Extra trees",
    help="Averages many trees whose cuts are drawn at random.",
    citation="Geurts, Ernst and Wehenkel (2006), Extremely randomized trees, Machine Learning 63.",
    make=make,
    saved_types=records.EXTRA_TREES,
    parameters=(TREES, DEPTH, replace(LEAF, grid=(1, 2, 5, 10))),
    takes=Takes(weights=True),
    views=importances,
)

PLUGINS = [EXTRA_TREES]
