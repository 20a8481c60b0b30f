"""The figure of a recommendation."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from workbench.analyses.recommend.forecast import GRADES, POOR
from workbench.analyses.recommend.result import Recommendation
from workbench.analyses.recommend.settings import settings_in_words
from workbench.display.chart import Chart, colour_legend, short
from workbench.display.theme import class_colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GRADE_COLOURS = dict(zip(GRADES, class_colours(list(GRADES), POOR), strict=True))


def ranking_chart(result: Recommendation) -> Chart:
    ranking = result.ranking
    guessing = 1 / result.character["classes"]
    labels = [
        f"{short(title, 24)} ({short(settings_in_words(spec), 32)})"
        for spec, title in ranking["title"].items()
    ]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel="Expected balanced accuracy")
        rows = np.arange(len(ranking))
        colours = ranking["grade"].map(GRADE_COLOURS).tolist()
        axes.hlines(rows, ranking["low"], ranking["high"], colors=colours, alpha=0.45, linewidth=2.5)
        axes.scatter(ranking["expected"], rows, c=colours, s=26)
        axes.set_yticks(rows, labels, size=8)
        if ranking["low"].min() <= guessing:
            axes.axvline(guessing, color="grey", linestyle="--", linewidth=1)
            axes.set_title("Dashed: chance", size=8)
        axes.invert_yaxis()
        axes.grid(axis="x")
        colour_legend(figure, GRADES, list(GRADE_COLOURS.values()))

    coverage = result.knowledge.record["claimed coverage"]
    note = f"With {coverage:.0%} intervals. Much of their width is shared by all classifiers."
    return Chart("Recommendation", draw, note, height=min(7, 0.8 + 0.13 * len(ranking)))
