"""Gap filling, scaling and indicators, for when the user wants other than what each model does by itself."""

from functools import partial
from typing import Any

from workbench.data.encoding import Encoder
from workbench.registry import Choice, Context, Settings, Step, Takes

encoder = partial(
    Step, takes=Takes(nominal=True, missing=True), outputs=lambda fitted, context: fitted.outputs()
)


def make_impute(settings: Settings, context: Context) -> Any:
    return Encoder(context.features, fill=settings["method"])


def make_scale(settings: Settings, context: Context) -> Any:
    return Encoder(context.features, scaling=settings["method"])


PLUGINS = [
    encoder(
        id="impute",
        title="Fill gaps",
        help="Fills a numeric gap with the column's median or mean, and a nominal gap with its commonest label.",
        make=make_impute,
        parameters=(Choice("method", "median", "What fills a numeric gap.", ("median", "mean")),),
    ),
    encoder(
        id="scale",
        title="Scale",
        help="Puts numeric columns on one scale.",
        make=make_scale,
        parameters=(
            Choice(
                "method", "standard", "Mean 0 and deviation 1, or a range of 0 to 1.", ("standard", "range")
            ),
        ),
    ),
    encoder(
        id="one-hot",
        title="One-hot encode",
        help="Turns each nominal column into a yes/no column for each of its labels.",
        make=lambda settings, context: Encoder(context.features, one_hot=True),
    ),
]
