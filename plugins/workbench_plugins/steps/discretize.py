from itertools import pairwise
from typing import Any

from workbench.registry import Choice, Context, Feature, Integer, Settings, Step, Takes
from workbench_plugins.saved import records


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.discretizer import Discretizer

    return Discretizer(**settings, label_counts=context.label_counts)


def outputs(fitted: Any, context: Context) -> list[Feature]:
    features = list(context.features)
    for column, cuts in fitted.cuts_.items():
        feature = features[column]
        features[column] = Feature(feature.name, _ranges((cuts * feature.scale + feature.centre).tolist()))
    return features


def _ranges(cuts: list[float]) -> tuple[str, ...]:
    if not cuts:
        return ("all",)
    digits = next((d for d in range(5, 17) if len({f"{cut:.{d}g}" for cut in cuts}) == len(cuts)), 17)
    ends = [f"{cut:.{digits}g}" for cut in cuts]
    return (f"≤ {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"> {ends[-1]}")


PLUGINS = [
    Step(
        id="discretize",
        title="Discretize",
        help="Cuts each numeric column into ranges.",
        citation="Fayyad and Irani (1993), Multi-interval discretization of continuous-valued attributes, IJCAI.",
        make=make,
        saved_types=records.DISCRETIZE,
        outputs=outputs,
        parameters=(
            Choice(
                "method",
                "frequency",
                "Ranges with equally many rows, ranges of equal width, or cuts that the classes justify (mdl).",
                ("frequency", "width", "mdl"),
            ),
            Integer("bins", 5, "The number of ranges.", 2, 100, when=("method", ("frequency", "width"))),
        ),
        takes=Takes(nominal=True, missing=True),
        uses_classes=lambda settings: settings["method"] == "mdl",
    )
]
