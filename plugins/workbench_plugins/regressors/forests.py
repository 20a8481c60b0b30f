"""The random forest and extra trees for a number."""

from functools import partial
from typing import Any

from workbench.registry import Context, Integer, Settings
from workbench_plugins.classifiers.extra_trees import EXTRA_TREES
from workbench_plugins.classifiers.random_forest import BOOTSTRAP, RANDOM_FOREST
from workbench_plugins.counterparts import regressor_like
from workbench_plugins.saved import records
from workbench_plugins.shared_parameters import DEPTH, LEAF, TREES

ATTRIBUTES = Integer(
    "attributes", None, "Inputs tried at each split; auto is half of them.", title="Inputs tried"
)


def make(settings: Settings, context: Context, **fixed: Any) -> Any:
    from workbench_plugins.estimators.trees.number_forest import NumberForest

    chosen = {**settings, **fixed, "attributes": settings["attributes"] or "half"}
    return NumberForest(**chosen, label_counts=context.label_counts, random_state=context.seed)


PLUGINS = [
    regressor_like(
        RANDOM_FOREST,
        make=make,
        parameters=(TREES, ATTRIBUTES, DEPTH, LEAF, BOOTSTRAP),
        saved_types=records.NUMBER_FOREST,
    ),
    regressor_like(
        EXTRA_TREES,
        make=partial(make, cuts="random", bootstrap=False),
        parameters=(*EXTRA_TREES.parameters, ATTRIBUTES),
        takes=RANDOM_FOREST.takes,
        saved_types=records.NUMBER_FOREST,
        compiled=True,
    ),
]
