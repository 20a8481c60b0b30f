"""STAC, and the three associative memories that its study compares it with."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.matrix import Feature
from workbench.registry import (
    Choice,
    Classifier,
    Context,
    Integer,
    Number,
    PluginView,
    Settings,
    TableView,
    Takes,
)
from workbench.wording import count, quoted
from workbench_plugins.saved import records

MOST_OF_THE_BITS = 0.95
"""An input with more than this share of the bits leaves the others hardly any say."""


def _coding(settings: Settings, context: Context) -> dict[str, Any]:
    decimals = settings["decimals"]
    return {"decimals": "auto" if decimals is None else decimals, "label_counts": context.label_counts}


def make_stac(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.stac import Stac

    margin = settings["margin"]
    if margin == "fixed":
        margin = settings["width"]
    return Stac(margin=margin, vote=settings["vote"], **_coding(settings, context))


def make_tau9(settings: Settings, context: Context) -> Any:
    return make_stac({**settings, "margin": "fixed", "width": 0, "vote": "balanced"}, context)


def make_lernmatrix(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.memories import Lernmatrix

    return Lernmatrix(**_coding(settings, context))


def make_correlograph(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.memories import Correlograph

    return Correlograph(**_coding(settings, context))


def coding_details(fitted: Any, context: Context) -> dict[str, int]:
    return {"decimals": fitted.decimals_, "bits": fitted.bits_}


def stac_details(fitted: Any, context: Context) -> dict[str, int]:
    return coding_details(fitted, context) | {"radius": fitted.radius_}


def notices(fitted: Any, context: Context) -> list[str]:
    """Say where the coding erased an input, had to keep more decimals, or let one input outweigh the rest."""
    names = np.array(context.names, object)
    found = []
    if fitted.decimals != "auto" and fitted.flattened_.any():
        found.append(
            f"Rounding with decimals={fitted.decimals_} leaves only one value in "
            f"{quoted(names[fitted.flattened_])}, which the model therefore ignores. Leave the decimals on auto."
        )
    if np.any(fitted.extra_decimals_):
        found.append(
            f"More decimals were kept of {quoted(names[fitted.extra_decimals_ > 0])}, which rounding to "
            f"{fitted.decimals_} would have erased."
        )
    widest = fitted.lengths_.argmax()
    has_other_inputs = np.count_nonzero(fitted.lengths_) > 1
    if has_other_inputs and fitted.lengths_[widest] > MOST_OF_THE_BITS * fitted.bits_:
        found.append(
            f"'{names[widest]}' has so wide a range that the other inputs hardly count. To let all count alike, "
            "add a step that scales them."
        )
    return found


def views(fitted: Any, context: Context) -> list[PluginView]:
    def shown(values: Any) -> list[str]:
        pairs = zip(context.features, values.tolist(), strict=True)
        return [_as_written(feature, value) for feature, value in pairs]

    columns = {
        "Attribute": context.names,
        "Lowest": shown(fitted.lowest_ / fitted.steps_per_unit_),
        "Highest": shown((fitted.lowest_ + fitted.lengths_) / fitted.steps_per_unit_),
        "Gaps become": shown(fitted.fill_),
        "Decimals": np.broadcast_to(fitted.decimals_ + fitted.extra_decimals_, len(context.names)).tolist(),
        "Bits": fitted.lengths_.tolist(),
        "Share of bits": (fitted.lengths_ / max(fitted.bits_, 1)).tolist(),
    }
    note = "An input has a bit for each step of its range. The more bits, the more it can weigh."
    return [TableView("Coding", columns, note)]


def explain(fitted: Any, context: Context, row: Any) -> PluginView:
    """Return a table of the training patterns that voted on this row."""
    admitted = fitted.explain(row)
    values = (fitted.patterns_[admitted.patterns] + fitted.lowest_) / fitted.steps_per_unit_
    columns = {
        "Class": [context.classes[label] for label in admitted.classes],
        "Distance": admitted.distances.tolist(),
        "Differs most in": [
            context.names[shares.argmax()] if shares.any() else "" for shares in admitted.shares
        ],
    }
    for feature, column in zip(context.features, values.T.tolist(), strict=True):
        heading = f"{feature.name} (input)" if feature.name in columns else feature.name
        columns[heading] = [_as_written(feature, value) for value in column]
    note = f"{count(len(values), 'training pattern')} near enough to vote, nearest first."
    return TableView("Admitted patterns", columns, note)


def _as_written(feature: Feature, value: float) -> str:
    """Return a prepared value as its label, or as a number in the table's own units."""
    if feature.labels:
        return feature.labels[round(value)]
    return f"{value * feature.scale + feature.centre:.7g}"


DECIMALS = Integer(
    "decimals",
    None,
    "Decimal places kept in all inputs. Auto keeps up to 2, and more of an input that this would erase.",
    low=0,
    high=15,
    grid=(0, 1, 2, 3),
)
MARGINS = ("log2", "sqrt", "fixed")
VOTES = ("balanced", "majority")

STAC = Classifier(
    id="stac",
    title="STAC",
    help="Lets the nearest rows, and those almost as near, vote with equal weight for each class. "
    "Its threshold and vote are a reconstruction of the published method.",
    citation="Velázquez-González and Villuendas-Rey (2024), Computación y Sistemas 28(3), "
    "doi:10.13053/cys-28-3-4961.",
    make=make_stac,
    version=2,
    parameters=(
        DECIMALS,
        Choice(
            "margin",
            "log2",
            "How far below the best score a row still votes: log2 of twice the bits, their root, or a fixed width.",
            MARGINS,
            grid=("log2", "sqrt"),
        ),
        Number("width", 4, "The margin. Half of it is the radius, in steps.", when=("margin", ("fixed",))),
        Choice("vote", "balanced", "Whether votes are divided by the size of the class.", VOTES, grid=VOTES),
    ),
    takes=Takes(nominal=True, missing=True, stop=True),
    views=views,
    explain=explain,
    details=stac_details,
    notices=notices,
    saved_types=records.STAC,
    holds_rows=True,
    compiled=True,
    gives_risks=False,
)
LERNMATRIX = replace(
    STAC,
    id="lernmatrix",
    title="Lernmatrix",
    help="An associative memory that adds up the bits of each class's rows. A weak baseline for STAC.",
    citation="Steinbuch (1961), Die Lernmatrix, Kybernetik 1.",
    make=make_lernmatrix,
    parameters=(DECIMALS,),
    takes=Takes(nominal=True, missing=True),
    explain=None,
    details=coding_details,
    saved_types=records.LERNMATRIX,
    compiled=False,
)

PLUGINS = [
    STAC,
    replace(
        STAC,
        id="lernmatrix-tau9",
        title="Lernmatrix τ[9]",
        help="STAC with no margin: only the nearest rows vote.",
        citation="Velázquez-Rodríguez et al. (2020), Mathematics 8(5), 732.",
        make=make_tau9,
        parameters=(DECIMALS,),
    ),
    LERNMATRIX,
    replace(
        LERNMATRIX,
        id="correlograph",
        title="Correlograph",
        help="An associative memory of each class's highest values. A baseline for STAC that does about as well "
        "as chance.",
        citation="Willshaw, Buneman and Longuet-Higgins (1969), Non-holographic associative memory, Nature 222.",
        make=make_correlograph,
        saved_types=records.CORRELOGRAPH,
        holds_rows=False,
    ),
]
