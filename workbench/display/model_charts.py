"""The figures that a fitted plugin can offer, beside trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from workbench.display.chart import Chart, legend_beside
from workbench.display.theme import NEUTRAL_COLOUR, model_colour
from workbench.registry import CurveView, DendrogramView

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BRANCHES = 60


def curve_chart(view: CurveView) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=view.x_label, ylabel=view.y_label)
        for position, (name, values) in enumerate(view.lines.items()):
            axes.plot(np.arange(1, len(values) + 1), values, label=name, color=model_colour(position))
        axes.locator_params("x", integer=True)
        axes.ticklabel_format(axis="y", useOffset=False)
        _widen_if_flat(axes)
        axes.grid()
        legend_beside(axes)

    return Chart(view.title, draw, view.note)


def _widen_if_flat(axes: Axes) -> None:
    """Keep the rounding errors of a level curve from filling the plot."""
    low, high = axes.get_ylim()
    least_span = 1e-4 * max(abs(low), abs(high))
    if high - low < least_span:
        axes.set_ylim(low - 100 * least_span, high + 100 * least_span)


def dendrogram_chart(view: DendrogramView) -> Chart:
    merges = np.asarray(view.merges, dtype=float)

    def draw(figure: Figure) -> None:
        from scipy.cluster.hierarchy import dendrogram

        axes = figure.add_subplot(ylabel="Distance at which clusters merge", xlabel="Rows in each branch")
        sizes = np.append(np.ones(len(merges) + 1), merges[:, 3]).astype(int)
        tree = dendrogram(merges, MOST_BRANCHES, "lastp", no_plot=True)
        for across, up in zip(tree["icoord"], tree["dcoord"], strict=True):
            axes.plot(
                across, up, color=model_colour(0) if up[1] <= view.cut else NEUTRAL_COLOUR, linewidth=1.1
            )
        axes.axhline(view.cut, color=model_colour(1), linestyle="--", linewidth=1)
        axes.set_xticks(10 * np.arange(len(tree["leaves"])) + 5, sizes[tree["leaves"]], size=6, rotation=90)
        axes.set_ylim(bottom=0)

    top = f" Only the last {MOST_BRANCHES} branches are drawn." if len(merges) >= MOST_BRANCHES else ""
    return Chart(view.title, draw, f"The dashed line cuts the tree into the clusters.{top}")
