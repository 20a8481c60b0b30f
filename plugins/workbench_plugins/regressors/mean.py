"""The baseline for a number."""

from typing import Any

from workbench.registry import Context, Regressor, Settings, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.regression import Mean

    return Mean()


PLUGINS = [
    Regressor(
        id="mean",
        title="Mean",
        help="Always answers with the mean of the training rows. A useful model has to beat it.",
        make=make,
        saved_types=records.MEAN,
        takes=Takes(nominal=True, missing=True, weights=True),
        baseline=True,
    )
]
