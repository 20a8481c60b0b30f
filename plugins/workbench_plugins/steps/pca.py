"""The step that replaces the inputs with their principal components."""

from typing import Any

from workbench.registry import Context, Feature, Integer, Number, Settings, Step, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from sklearn.decomposition import PCA

    if settings["k"] is None:
        return PCA(settings["variance"])
    components = min(settings["k"], context.rows, len(context.features))
    return PCA(components, random_state=context.seed)


def outputs(fitted: Any, context: Context) -> list[Feature]:
    return [Feature(f"PC{number}") for number in range(1, fitted.n_components_ + 1)]


PLUGINS = [
    Step(
        id="pca",
        title="Principal components",
        help="Replaces the inputs with a few uncorrelated combinations of them, after scaling.",
        make=make,
        saved_types=records.PCA,
        outputs=outputs,
        parameters=(
            Integer("k", None, "How many components to keep; auto goes by the variance.", title="Components"),
            Number(
                "variance",
                0.95,
                "The share of the variance to keep.",
                low=0.01,
                high=0.9999,
                when=("k", (None,)),
            ),
        ),
        takes=Takes(scaling="standard"),
    )
]
