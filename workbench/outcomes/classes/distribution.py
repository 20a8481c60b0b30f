"""How a table's rows divide among the classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from workbench.data.dataset import Dataset
from workbench.display.chart import Chart, short
from workbench.display.table import Table
from workbench.display.theme import class_colours
from workbench.errors import Refusal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BARS = 40
ROOM_IN_BARS = 6
"""The figure has room for at least this many bars, so that two do not fill it."""


def imbalance_ratio(data: Dataset) -> float:
    """Return the largest class over the smallest that has rows, or NaN if no row has a class."""
    sizes = [rows for rows in data.class_counts.values() if rows]
    return max(sizes) / min(sizes) if sizes else float("nan")


def classes_table(data: Dataset) -> Table:
    counts = _class_counts(data)
    frame = pd.DataFrame({"Class": counts.index, "Rows": counts, "Share": counts / counts.sum()})
    return Table("Classes", frame, _imbalance_note(data), number_format=".1%")


def classes_chart(data: Dataset) -> Chart:
    counts = _class_counts(data)
    colours = pd.Series(class_colours(list(counts.index), data.positive), counts.index)
    is_shown = counts.rank(method="first", ascending=False) <= MOST_BARS
    shown = counts[is_shown]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel="Rows")
        labels = [short(label) for label in shown.index]
        bars = axes.barh(range(len(shown)), shown, 0.7, color=list(colours[is_shown]), tick_label=labels)
        axes.bar_label(bars, [f"{rows:,} ({rows / counts.sum():.1%})" for rows in shown], padding=4)
        margin = max(0.6, (ROOM_IN_BARS - len(shown)) / 2)
        axes.set(ylim=(len(shown) - 1 + margin, -margin), xlim=(0, 1.2 * shown.max()))
        axes.locator_params(axis="x", integer=True)

    note = _imbalance_note(data)
    if not is_shown.all():
        note += f" The {MOST_BARS} largest are shown."
    return Chart("Classes", draw, note)


def _class_counts(data: Dataset) -> pd.Series:
    if not any(data.class_counts.values()):
        raise Refusal("No row has a class.")
    return pd.Series(data.class_counts)


def _imbalance_note(data: Dataset) -> str:
    return f"Imbalance ratio {imbalance_ratio(data):.2f}: the largest class over the smallest."
