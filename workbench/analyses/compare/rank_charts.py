"""The critical-difference diagram: the models along an axis of mean ranks, with bars over those that are alike."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from workbench.analyses.compare.rank_tables import level_text
from workbench.display.chart import Chart, short
from workbench.display.theme import model_colour
from workbench.stats.ranks import RankTests

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LANE = 0.42
"""The height of a bar's lane. The vertical axis counts in rows of names."""
POINTS_PER_INCH = 72
TITLE_INCHES = 0.6
NAME_SHARE = 0.26
"""The share of the figure's width that the names on one side may take."""
LETTER_WIDTH = 0.6
"""The width of an average letter, as a share of the font's size."""
RANK_LETTERS = 6
"""The room that the mean rank takes beside a name."""


class Bar(NamedTuple):
    """It joins the models whose mean ranks lie from `low` to `high`."""

    low: float
    high: float
    lane: int


def critical_difference_chart(tests: RankTests) -> Chart:
    model_count = len(tests.order)
    spans = [(tests.ranks[group[0]], tests.ranks[group[-1]]) for group in groups(tests)]
    bars = _in_lanes(spans, gap=model_count / 30)
    lanes = max((bar.lane for bar in bars), default=0) + 1
    first_name_row = LANE * lanes + 0.8
    margin = model_count / 40

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        rows = max(first_name_row + ceil(model_count / 2) - 0.4, figure.get_figheight() * 2)
        row_points = (figure.get_figheight() - TITLE_INCHES) * POINTS_PER_INCH / rows
        axes.set(xlim=(1 - margin, model_count + margin), ylim=(rows, 0), yticks=[])
        _draw_names(figure, axes, tests, first_row=first_name_row, row_points=row_points)
        _draw_bars(axes, bars, row_points)
        _draw_rank_axis(figure, axes, model_count)
        axes.set_title(f"Mean rank (1 is best). Critical difference by Holm: {tests.holm_difference:.2f}")

    note = (
        f"A bar joins models that Holm's test of all pairs cannot tell apart at {level_text(tests)}, which does "
        f"not make them equal. Nemenyi's critical difference is {tests.critical_difference:.2f}."
    )
    return Chart("Critical difference", draw, note, height=min(6, 0.9 + 0.12 * model_count))


def groups(tests: RankTests) -> list[list[str]]:
    """Return the longest runs of models with no clear difference. A wider gap in rank is never less clear."""
    alike = {(pair.first, pair.second) for pair in tests.pairs if not pair.rejected}
    runs: list[list[str]] = []
    for model in tests.order:
        run = [model, *(other for other in tests.order if (model, other) in alike)]
        is_inside_the_last = bool(runs) and run[-1] in runs[-1]
        if len(run) > 1 and not is_inside_the_last:
            runs.append(run)
    return runs


def _in_lanes(spans: list[tuple[float, float]], gap: float) -> list[Bar]:
    """Return each span, from left to right, as a bar in the first lane that has room for it."""
    lane_ends: dict[int, float] = {}
    bars = []
    for low, high in spans:
        lane = next((lane for lane, end in lane_ends.items() if end + gap < low), len(lane_ends))
        lane_ends[lane] = high
        bars.append(Bar(low, high, lane))
    return bars


def _draw_names(figure: Figure, axes: Axes, tests: RankTests, *, first_row: float, row_points: float) -> None:
    """Draw a line from each mean rank to its model's name. The better half of the names stand on the left."""
    from matplotlib import rcParams

    models = tests.order
    font_size = min(9.5, max(5, 0.8 * row_points))
    name_points = figure.get_figwidth() * POINTS_PER_INCH * NAME_SHARE
    letters = max(10, int(name_points / (LETTER_WIDTH * font_size)) - RANK_LETTERS)
    left, right = axes.get_xlim()
    for position, model in enumerate(models):
        rank = tests.ranks[model]
        name = short(model, letters)
        is_left = position < len(models) / 2
        edge = left if is_left else right
        row = first_row + min(position, len(models) - 1 - position)
        axes.plot([rank, rank, edge], [0, row, row], color=rcParams["xtick.color"], lw=0.7, clip_on=False)
        axes.annotate(
            f"{name} ({rank:.2f})" if is_left else f"({rank:.2f}) {name}",
            xy=(edge, row),
            xytext=(-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            size=font_size,
            annotation_clip=False,
        )


def _draw_bars(axes: Axes, bars: list[Bar], row_points: float) -> None:
    width = min(4, 0.55 * LANE * row_points)
    for low, high, lane in bars:
        row = LANE * (lane + 1)
        # The markers keep a bar visible between models of the same rank.
        axes.plot(
            [low, high], [row, row], "o-", color=model_colour(0), lw=width, ms=width, solid_capstyle="round"
        )


def _draw_rank_axis(figure: Figure, axes: Axes, model_count: int) -> None:
    from matplotlib import rcParams

    most_ticks = 1.5 * figure.get_figwidth()
    axes.set_xticks(range(1, model_count + 1, ceil(model_count / most_ticks)))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, color=rcParams["xtick.color"], bounds=(1, model_count))
