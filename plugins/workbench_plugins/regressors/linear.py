"""Linear regression: least squares, ridge and lasso."""

from typing import Any

from workbench.registry import Choice, Context, Number, Regressor, Settings, Takes
from workbench_plugins.coefficients import coefficient_intervals, contributions, fitted_coefficients
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.linear import LinearRegression

    return LinearRegression(**settings, random_state=context.seed)


PLUGINS = [
    Regressor(
        id="linear",
        title="Linear regression",
        help="Adds up weighted inputs, with a penalty that keeps the weights small. The easiest model to read.",
        make=make,
        parameters=(
            Choice(
                "method",
                "ridge",
                "Ridge shrinks every weight; the lasso also sets some to 0.",
                ("ridge", "lasso"),
                grid=("ridge", "lasso"),
            ),
            Number(
                "penalty",
                None,
                "Higher values shrink the weights more, and 0 is least squares; auto is chosen on the training rows.",
                high=1e6,
            ),
        ),
        takes=Takes(scaling="standard", weights=True, groups=True, stop=True),
        views=fitted_coefficients,
        inference=coefficient_intervals,
        explain=contributions,
        details=lambda fitted, context: {"penalty": fitted.penalty_},
        saved_types=records.LINEAR,
    )
]
