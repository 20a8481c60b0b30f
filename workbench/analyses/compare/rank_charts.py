"""The critical-difference diagram."""

from math import ceil

from matplotlib import rcParams
from matplotlib.figure import Figure

from workbench.analyses.compare.rank_tables import level_text
from workbench.display.chart import Chart, short
from workbench.display.theme import model_colour
from workbench.stats.ranks import RankTests

LANE = 0.42
"""The height of a bar's lane, in rows of names."""


def critical_difference_chart(tests: RankTests) -> Chart:
    models, ranks = tests.order, tests.ranks
    k, half = len(models), ceil(len(models) / 2)
    bars = _lanes([(ranks[group[0]], ranks[group[-1]]) for group in groups(tests)], gap=k / 30)
    top = LANE * (max((lane for lane, _ in bars), default=0) + 1) + 0.8

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        height = max(top + half - 0.4, figure.get_figheight() * 2)
        row = (figure.get_figheight() - 0.6) * 72 / height  # in points
        size = min(9.5, max(5, 0.8 * row))
        letters = max(10, int(figure.get_figwidth() * 72 * 0.26 / (0.6 * size)) - 6)
        left, right = 1 - k / 40, k + k / 40
        for at, model in enumerate(models):
            rank, name = ranks[model], short(model, letters)
            edge, side, y = (left, -1, top + at) if at < half else (right, 1, top + k - 1 - at)
            axes.plot([rank, rank, edge], [0, y, y], color=rcParams["xtick.color"], lw=0.7, clip_on=False)
            axes.annotate(
                f"{name} ({rank:.2f})" if side < 0 else f"({rank:.2f}) {name}",
                (edge, y),
                (4 * side, 0),
                textcoords="offset points",
                ha="right" if side < 0 else "left",
                va="center",
                size=size,
                annotation_clip=False,
            )
        for lane, ends in bars:
            y, width = LANE * (lane + 1), min(4, 0.55 * LANE * row)
            # The markers keep a bar visible between models of the same rank.
            axes.plot(ends, [y, y], "o-", color=model_colour(0), lw=width, ms=width, solid_capstyle="round")
        axes.set(xlim=(left, right), ylim=(height, 0), yticks=[])
        axes.set_xticks(range(1, k + 1, ceil(k / (1.5 * figure.get_figwidth()))))
        axes.xaxis.tick_top()
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set(visible=True, color=rcParams["xtick.color"], bounds=(1, k))
        axes.set_title(f"Mean rank (1 is best). Critical difference by Holm: {tests.holm_difference:.2f}")

    note = (
        f"A bar joins models that Holm's test of all pairs cannot tell apart at {level_text(tests)}, which does "
        f"not make them equal. Nemenyi's critical difference is {tests.critical_difference:.2f}."
    )
    return Chart("Critical difference", draw, note)


def groups(tests: RankTests) -> list[list[str]]:
    """The longest runs of models with no clear difference. A wider gap in rank is never less clear."""
    alike = {(pair.first, pair.second) for pair in tests.pairs if not pair.rejected}
    models, runs = tests.order, list[list[str]]()
    for model in models:
        run = [model, *(other for other in models if (model, other) in alike)]
        if len(run) > 1 and not (runs and run[-1] in runs[-1]):
            runs.append(run)
    return runs


def _lanes(spans: list[tuple[float, float]], gap: float) -> list[tuple[int, tuple[float, float]]]:
    """Each span, from left to right, in the first lane that has room for it."""
    ends: dict[int, float] = {}
    placed = []
    for low, high in spans:
        lane = next((lane for lane, end in ends.items() if end + gap < low), len(ends))
        ends[lane] = high
        placed.append((lane, (low, high)))
    return placed
