"""Each model of a run as a line in a figure. A model has the same colour in all of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.display.chart import short
from workbench.display.table import Table, labelled
from workbench.display.theme import MODEL_COLOURS, NEUTRAL_COLOUR, model_colour
from workbench.errors import Refusal
from workbench.evaluation.evaluation import Evaluation
from workbench.evaluation.records import ModelResult


@dataclass(frozen=True, eq=False)
class ModelLine:
    name: str
    scores: Any
    style: Mapping[str, Any]
    """Keywords for matplotlib's `plot`."""
    is_baseline: bool

    @property
    def short_name(self) -> str:
        return short(self.name, 44)


def model_lines(result: Evaluation, titles: bool = True) -> Iterator[ModelLine]:
    """Yield the models that ran, and then the baseline."""
    for position, model in enumerate(result.named_models(titles)):
        if model.scores is None:
            continue
        is_baseline = position == len(result.models)
        if is_baseline:
            style = {"color": NEUTRAL_COLOUR, "linestyle": "--", "linewidth": 1, "zorder": 1}
        else:
            dashes = ("-", ":", "--")[position // len(MODEL_COLOURS) % 3]  # for colours that come round again
            style = {"color": model_colour(position), "linestyle": dashes, "linewidth": 1.8}
        yield ModelLine(model.name, model.scores, style, is_baseline)


def colour_of(result: Evaluation, model: ModelResult) -> str:
    return model_colour(result.models.index(model)) if model in result.models else NEUTRAL_COLOUR


def points_table(title: str, points: Mapping[ModelLine, pd.DataFrame]) -> Table:
    """Return the points of all the lines, one model after another."""
    if not points:
        raise Refusal("No model has such a curve.")
    frames = [labelled("Model", line.name, frame) for line, frame in points.items()]
    return Table(title, pd.concat(frames, ignore_index=True))
