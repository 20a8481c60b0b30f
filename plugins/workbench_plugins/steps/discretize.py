"""The step that cuts numeric columns into ranges."""

from itertools import pairwise
from typing import Any

from workbench.registry import Choice, Context, Feature, Integer, Settings, Step, Takes
from workbench_plugins.saved import records

FEWEST_DIGITS = 5
MOST_DIGITS = 17
"""So many significant digits tell any two floats apart."""


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.discretizer import Discretizer

    return Discretizer(**settings, label_counts=context.label_counts)


def outputs(fitted: Any, context: Context) -> list[Feature]:
    features = list(context.features)
    for column, cuts in fitted.cuts_.items():
        feature = features[column]
        cuts_in_units = cuts * feature.scale + feature.centre
        features[column] = Feature(feature.name, _range_labels(cuts_in_units.tolist()))
    return features


def _range_labels(cuts: list[float]) -> tuple[str, ...]:
    if not cuts:
        return ("all",)
    ends = _written_apart(cuts)
    between = [f"{low} to {high}" for low, high in pairwise(ends)]
    return (f"≤ {ends[0]}", *between, f"> {ends[-1]}")


def _written_apart(numbers: list[float]) -> list[str]:
    """Return the numbers as text, with just enough digits to tell them all apart."""
    for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        texts = [f"{number:.{digits}g}" for number in numbers]
        if len(set(texts)) == len(texts):
            break
    return texts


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
            Integer(
                "bins", 5, "The number of ranges.", low=2, high=100, when=("method", ("frequency", "width"))
            ),
        ),
        takes=Takes(nominal=True, missing=True),
        uses_classes=lambda settings: settings["method"] == "mdl",
    )
]
