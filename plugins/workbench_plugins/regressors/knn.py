"""k-nearest neighbours for a number."""

from dataclasses import replace
from typing import Any

from workbench.registry import Context, Settings
from workbench_plugins.classifiers.knn import DISTANCE, KNN, NEIGHBOURS, VOTES, search_arguments
from workbench_plugins.counterparts import regressor_like
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from sklearn.neighbors import KNeighborsRegressor

    return KNeighborsRegressor(**search_arguments(settings, context))


PLUGINS = [
    regressor_like(
        KNN,
        help="Averages the outcomes of the k most similar training patients.",
        make=make,
        parameters=(replace(NEIGHBOURS, default=10, grid=(1, 3, 5, 10, 20, 40)), VOTES, DISTANCE),
        saved_types=records.NUMBER_NEIGHBOURS,
    )
]
