"""Logistic regression and the linear discriminant."""

from typing import Any

from workbench.registry import Classifier, Context, Number, PluginView, Settings, Takes
from workbench_plugins.odds_ratios import fitted_odds_ratios, odds_ratio_intervals
from workbench_plugins.saved import records
from workbench_plugins.shared_parameters import BALANCED
from workbench_plugins.views import coefficients

MOST_ITERATIONS = 1000
MOST_COLUMNS_FOR_NEWTON = 150
"""Newton's method needs few steps, but each costs the square of the number of weights."""


def make_logistic(settings: Settings, context: Context) -> Any:
    from sklearn.linear_model import LogisticRegression

    has_few_columns = len(context.features) <= min(context.rows, MOST_COLUMNS_FOR_NEWTON)
    return LogisticRegression(
        C=settings["C"],
        class_weight="balanced" if settings["balanced"] else None,
        solver="newton-cholesky" if has_few_columns and len(context.classes) == 2 else "lbfgs",
        max_iter=MOST_ITERATIONS,
    )


def logistic_views(fitted: Any, context: Context) -> list[PluginView]:
    return [*coefficients(fitted, context), *fitted_odds_ratios(fitted, context)]


def logistic_notices(fitted: Any, context: Context) -> list[str]:
    if fitted.n_iter_.max() < MOST_ITERATIONS:
        return []
    return ["the fit did not settle. A lower C would steady it."]


def make_lda(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.discriminant import LinearDiscriminant

    return LinearDiscriminant(settings["shrinkage"])


PLUGINS = [
    Classifier(
        id="logistic",
        title="Logistic regression",
        help="Adds up weighted inputs to give the log-odds of each class, with a ridge penalty.",
        citation="le Cessie and van Houwelingen (1992), Ridge estimators in logistic regression, Appl. Stat. 41(1).",
        make=make_logistic,
        saved_types=records.LOGISTIC,
        parameters=(
            Number("C", 1, "Lower values shrink the weights more.", 1e-6, 1e9, grid=(0.01, 0.1, 1, 10, 100)),
            BALANCED,
        ),
        takes=Takes(scaling="standard", weights=True),
        views=logistic_views,
        inference=odds_ratio_intervals,
        notices=logistic_notices,
        follows_shares=True,
        evens_classes=lambda settings: settings["balanced"],
    ),
    Classifier(
        id="lda",
        title="Linear discriminant",
        help="Models the classes as normal distributions with one shared covariance.",
        citation="Fisher (1936), The use of multiple measurements in taxonomic problems, Ann. Eugenics 7(2).",
        make=make_lda,
        saved_types=records.DISCRIMINANT,
        parameters=(
            Number(
                "shrinkage",
                0,
                "Steadies the model when columns are many.",
                low=0,
                high=1,
                grid=(0, 0.05, 0.2, 0.5, 0.9),
            ),
        ),
        takes=Takes(scaling="standard"),
        views=coefficients,
        follows_shares=True,
    ),
]
