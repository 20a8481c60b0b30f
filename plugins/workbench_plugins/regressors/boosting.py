"""Gradient boosting for a number."""

from dataclasses import replace
from typing import Any

from workbench.registry import Context, Settings
from workbench_plugins.classifiers.boosting import (
    GRADIENT_BOOSTING,
    LEAF_ROWS,
    LEAVES,
    RATE,
    ROUNDS,
    leaf_rows,
)
from workbench_plugins.counterparts import regressor_like
from workbench_plugins.saved import records

ROWS_PER_LEAF = 100
FEWEST_LEAVES = 4
MOST_LEAVES = 31
"""On a small table, large trees mostly learn its noise."""
AUTO_LEAVES = f"auto is one for every {ROWS_PER_LEAF} rows, from {FEWEST_LEAVES} to {MOST_LEAVES}"


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.trees.boosting import NumberBoosting

    suited_leaves = min(max(context.rows // ROWS_PER_LEAF, FEWEST_LEAVES), MOST_LEAVES)
    return NumberBoosting(
        trees=settings["trees"],
        rate=settings["rate"],
        leaves=settings["leaves"] or suited_leaves,
        leaf=leaf_rows(settings, context),
        random_state=context.seed,
    )


PLUGINS = [
    regressor_like(
        GRADIENT_BOOSTING,
        make=make,
        parameters=(
            ROUNDS,
            RATE,
            replace(LEAVES, default=None, help=f"The most leaves in a tree; {AUTO_LEAVES}."),
            LEAF_ROWS,
        ),
        saved_types=records.NUMBER_BOOSTING,
        compiled=True,
    )
]
