"""The figure of a recommendation."""

import numpy as np
from matplotlib.figure import Figure

from workbench.analyses.recommend.forecast import GRADES
from workbench.analyses.recommend.request import Recommendation
from workbench.analyses.recommend.settings import settings_in_words
from workbench.display.chart import Chart, colour_legend, short
from workbench.display.theme import class_colours

GRADE_COLOURS = dict(zip(GRADES, class_colours(list(GRADES), GRADES[-1]), strict=True))


def ranking_chart(result: Recommendation) -> Chart:
    ranking = result.ranking
    guessing = 1 / result.character["classes"]
    labels = [
        f"{short(title, 24)} ({short(settings_in_words(spec), 32)})"
        for spec, title in ranking["title"].items()
    ]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel="Expected balanced accuracy")
        places = np.arange(len(ranking))
        colours = ranking["grade"].map(GRADE_COLOURS).tolist()
        axes.hlines(places, ranking["low"], ranking["high"], colors=colours, alpha=0.45, linewidth=2.5)
        axes.scatter(ranking["expected"], places, c=colours, s=26)
        axes.set_yticks(places, labels, size=8)
        if ranking["low"].min() <= guessing:
            axes.axvline(guessing, color="grey", linestyle="--", linewidth=1)
            axes.set_title("Dashed: chance", size=8)
        axes.invert_yaxis()
        axes.grid(axis="x")
        colour_legend(figure, GRADES, list(GRADE_COLOURS.values()))

    coverage = result.knowledge.record["claimed coverage"]
    return Chart(
        "Recommendation",
        draw,
        f"With {coverage:.0%} intervals. Much of their width is shared by all classifiers.",
    )
