"""A mixture of normal distributions, fitted by expectation-maximisation."""

from typing import Any

from workbench.registry import Choice, Clusterer, Context, Settings, Takes
from workbench_plugins.tlbo_settings import K

LEAST_VARIANCE = 1e-3
"""It keeps a yes/no column from deciding the clusters all by itself."""


def make(settings: Settings, context: Context) -> Any:
    from sklearn.mixture import GaussianMixture

    return GaussianMixture(
        settings["k"],
        covariance_type=settings["covariance"],
        reg_covar=LEAST_VARIANCE,
        n_init=3,
        random_state=context.seed,
    )


PLUGINS = [
    Clusterer(
        id="em",
        title="EM (Gaussian mixture)",
        help="Fits k normal distributions, and gives each row a probability of coming from each.",
        citation="Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data, JRSS B 39(1).",
        make=make,
        parameters=(
            K,
            Choice(
                "covariance",
                "diag",
                "With full, columns may be correlated within a cluster.",
                ("diag", "full"),
            ),
        ),
        takes=Takes(scaling="range"),
        count=K.name,
        objective=lambda fitted: -fitted.lower_bound_,
    )
]
