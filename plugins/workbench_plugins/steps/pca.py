from typing import Any

from workbench.registry import Context, Feature, Integer, Number, Settings, Step, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from sklearn.decomposition import PCA

    if settings["k"] is None:
        return PCA(settings["variance"])
    return PCA(min(settings["k"], context.rows, len(context.features)), random_state=context.seed)


PLUGINS = [
    Step(
        id="pca",
        title="Principal components",
        help="Replaces the inputs with a few uncorrelated combinations of them, after scaling.",
        make=make,
        saved_types=records.PCA,
        outputs=lambda fitted, context: [Feature(f"PC{n + 1}") for n in range(fitted.n_components_)],
        parameters=(
            Integer("k", None, "How many components to keep; auto goes by the variance.", title="Components"),
            Number("variance", 0.95, "The share of the variance to keep.", 0.01, 0.9999, when=("k", (None,))),
        ),
        takes=Takes(scaling="standard"),
    )
]
