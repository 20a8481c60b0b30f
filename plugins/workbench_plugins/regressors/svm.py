"""The support vector machine for a number."""

from dataclasses import replace
from typing import Any

from workbench.registry import Context, Number, Settings
from workbench_plugins.classifiers.svm import COST, DEGREE, GAMMA, KERNEL, POLYNOMIAL_CONSTANT, SVM
from workbench_plugins.counterparts import regressor_like
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.support_vectors import SupportVectorRegression

    return SupportVectorRegression(**settings, coef0=POLYNOMIAL_CONSTANT)


PLUGINS = [
    regressor_like(
        SVM,
        help="Fits the smoothest curve that passes near most rows. Slow above some 20,000 rows.",
        make=make,
        parameters=(
            replace(KERNEL, help="The shape of the curve."),
            COST,
            replace(GAMMA, help="Higher values bend the curve more; auto suits it to the data."),
            DEGREE,
            Number(
                "epsilon", 0.1, "The error that costs nothing, in the outcome's standard deviations.", high=10
            ),
        ),
        saved_types=records.SUPPORT_VECTOR_REGRESSION,
    )
]
