"""How a measurement is distributed over a table's rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.data.matrix import Matrix
from workbench.display.chart import Chart, colour_legend, short
from workbench.display.table import Table, brief_number
from workbench.display.theme import ordered_colours
from workbench.errors import Refusal
from workbench.outcomes.number.bands import banded
from workbench.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BINS = 40


def bands_table(target: str, table: Matrix) -> Table:
    """Return the rows in each band of the table's `y`."""
    note = _summary(_known_values(target, table))
    bands = banded(table)
    rows = np.bincount(bands.y[bands.y >= 0], minlength=len(bands.classes))
    frame = pd.DataFrame({"Band": bands.classes, "Rows": rows, "Share": rows / rows.sum()})
    return Table(f"Distribution of {target}", frame, note, number_format=".1%")


def histogram_chart(target: str, table: Matrix) -> Chart:
    """Return a histogram of the table's `y`, in the colours of its bands."""
    values = _known_values(target, table)
    bands = banded(table)
    by_band = [table.y[bands.y == band] for band in range(len(bands.classes))]
    colours = ordered_colours(len(by_band))

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=short(target, 60), ylabel="Rows")
        axes.hist(by_band, _bin_edges(values).tolist(), stacked=True, color=colours, rwidth=0.94)
        axes.locator_params(axis="y", integer=True)
        axes.grid(axis="y")
        colour_legend(figure, bands.classes, colours, title=target)

    return Chart(f"Distribution of {target}", draw, _summary(values))


def _known_values(target: str, table: Matrix) -> np.ndarray:
    values = table.y[~np.isnan(table.y)]
    if not len(values):
        raise Refusal(f"No row has a value for '{target}'.")
    return values


def _bin_edges(values: np.ndarray) -> np.ndarray:
    """Return about √n equal bins. Each spans as many steps of a rounded scale, or the bars would form a comb."""
    levels = np.unique(values)
    if len(levels) == 1:
        half_width = max(abs(levels[0]), 1) / 2
        return levels[0] + np.array([-half_width, half_width])
    bins = min(np.ceil(np.sqrt(len(values))), MOST_BINS)
    span = levels[-1] - levels[0]
    step = max(np.diff(levels).min(), span / 1e6)
    width = step * np.ceil(span / bins / step)
    start = levels[0] - step / 2
    return start + width * np.arange((levels[-1] - start) // width + 2)


def _summary(values: np.ndarray) -> str:
    first, median, third = map(brief_number, np.percentile(values, [25, 50, 75]))
    spread = f" (SD {brief_number(values.std(ddof=1))})" if len(values) > 1 else ""
    mean = f"mean {brief_number(values.mean())}{spread}"
    return f"{count(len(values), 'row')}: {mean}, median {median}, quartiles {first} and {third}."
