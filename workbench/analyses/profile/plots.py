"""Box plots, the scatter matrix and the correlations of the numeric columns that the user chooses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.shading import Shading
from workbench.data.sampling import sampled_rows
from workbench.data.schema import Kind
from workbench.display.chart import Chart, colour_legend, heat_map, short
from workbench.display.table import Table, labelled
from workbench.display.theme import NEUTRAL_COLOUR
from workbench.display.view import Option, Reported, Subject, View
from workbench.errors import Refusal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_SHADES = 40
DIAGONAL_BINS = 15
MOST_BOXES_ACROSS = 3
"""More box plots than this take two rows."""
FIVE_NUMBERS = ("Minimum", "First quartile", "Median", "Third quartile", "Maximum")


class Group(NamedTuple):
    """The rows of one shade."""

    label: str
    colour: str
    rows: np.ndarray
    """It is a mask."""


@dataclass(frozen=True, eq=False)
class Plotted:
    """As much of a table as a figure can show."""

    frame: pd.DataFrame
    shading: Shading
    target: str
    note: str
    """It says what was left out."""

    def groups(self) -> list[Group]:
        """Return the groups that are drawn. Rows without an outcome are left out, unless no row has one."""
        shading = self.shading
        shades = shading.commonest(MOST_SHADES)
        if not shades:
            return [Group("All", shading.colours[-1], np.ones(len(self.frame), bool))]
        return [
            Group(shading.labels[shade], shading.colours[shade], shading.of_rows == shade) for shade in shades
        ]

    def add_legend(self, figure: Figure) -> None:
        shades = self.shading.commonest(MOST_SHADES)
        labels = [self.shading.labels[shade] for shade in shades]
        colour_legend(figure, labels, [self.shading.colours[shade] for shade in shades], title=self.target)


@dataclass(frozen=True, kw_only=True)
class Plot:
    """A figure of several numeric columns, and how much of a table it has room for."""

    id: str
    title: str
    draw: Callable[[Plotted, Figure], None]
    numbers: Callable[[Plotted], pd.DataFrame]
    """Returns the numbers that are drawn."""
    fewest_columns: int
    usual_columns: int
    most_columns: int
    most_rows: int
    height: float
    shows_rows: bool
    """Whether single patients can be seen in it."""
    includes_outcome: bool = False
    """Whether an outcome that is measured is one of its columns. The other figures are shaded by it."""

    @property
    def option_id(self) -> str:
        """The pick under this id is a tuple of names, or `None` for the first few columns."""
        return f"{self.id}-columns"

    def offered(self, profile: Profile) -> list[str]:
        """Return the names of the columns that it can show."""
        inputs = [column.name for column in profile.data.schema.inputs if column.kind is Kind.NUMERIC]
        if self.includes_outcome and profile.outcome:
            return [*profile.outcome.measurements, *inputs]
        return inputs

    def chosen(self, profile: Profile, picked: Sequence[str] | None) -> list[str]:
        """Return those of the picked columns that it can show or, if there was no pick, the first few."""
        offered = self.offered(profile)
        if picked is None:
            return offered[: self.usual_columns]
        available = set(offered)
        return [name for name in dict.fromkeys(picked) if name in available]

    def chart(self, profile: Profile, picked: Sequence[str] | None = None) -> Chart:
        plotted = self._plotted(profile, picked)
        return Chart(self.title, lambda figure: self.draw(plotted, figure), plotted.note, self.height)

    def table(self, profile: Profile, picked: Sequence[str] | None = None) -> Table:
        plotted = self._plotted(profile, picked)
        return Table(self.title, self.numbers(plotted), plotted.note, number_format=".4g")

    def view(self) -> View[Profile]:
        def picked(subject: Subject[Profile]) -> Sequence[str] | None:
            return subject.picks.get(self.option_id)

        columns: Option[Profile] = Option(id=self.option_id, title="Columns", offered=lambda _: {"": None})
        return View(
            id=self.id,
            title=self.title,
            page="Plots",
            content=lambda subject: self.table(subject.result, picked(subject)),
            figure=lambda subject: self.chart(subject.result, picked(subject)),
            options=(columns,),
            reported=Reported.IN_FULL,
            shows_rows=self.shows_rows,
        )

    def _plotted(self, profile: Profile, picked: Sequence[str] | None) -> Plotted:
        data = profile.data
        names = self.chosen(profile, picked)
        if len(names) < self.fewest_columns:
            needed = "a numeric input" if self.fewest_columns == 1 else "two numeric inputs"
            raise Refusal(f"This figure needs {needed}.")

        notes = []
        offered = len(self.offered(profile))
        if len(names) < offered:
            notes.append(f"{len(names)} of {offered:,} numeric columns chosen.")
        if len(names) > self.most_columns:
            notes.append(f"The first {self.most_columns} of {len(names):,} columns.")
        if len(data) > self.most_rows:
            notes.append(f"A random sample of {self.most_rows:,} rows.")
        rows = sampled_rows(len(data), self.most_rows)
        frame = data.frame[names[: self.most_columns]].iloc[rows].astype(float)
        target = data.schema.target.name if data.schema.target else ""
        return Plotted(frame, profile.shading.take(rows), target, " ".join(notes))


def _draw_boxes(plotted: Plotted, figure: Figure) -> None:
    plots = plotted.frame.shape[1]
    across = plots if plots <= MOST_BOXES_ACROSS else ceil(plots / 2)
    groups = plotted.groups()
    for place, (name, values) in enumerate(plotted.frame.items(), 1):
        axes = figure.add_subplot(ceil(plots / across), across, place, title=short(str(name)))
        ink = {"color": axes.title.get_color(), "linewidth": 0.8}
        drawn = axes.boxplot(
            [values[group.rows].dropna().to_numpy() for group in groups],
            widths=0.6,
            patch_artist=True,
            medianprops=ink | {"linewidth": 1.5},
            whiskerprops=ink,
            capprops=ink,
            flierprops={"markersize": 2.5, "markeredgecolor": NEUTRAL_COLOUR},
        )
        for box, group in zip(drawn["boxes"], groups, strict=True):
            box.set(facecolor=group.colour, linewidth=0)
        axes.locator_params(axis="y", nbins=4)
        axes.set_xticks([])
        axes.grid(axis="y")
    plotted.add_legend(figure)


def _box_numbers(plotted: Plotted) -> pd.DataFrame:
    groups = plotted.groups()
    lines = [
        (name, label, int(values[rows].count()), *values[rows].quantile([0, 0.25, 0.5, 0.75, 1]))
        for name, values in plotted.frame.items()
        for label, _, rows in groups
    ]
    return pd.DataFrame(lines, columns=["Input", "Outcome", "Rows", *FIVE_NUMBERS])


def _draw_scatter(plotted: Plotted, figure: Figure) -> None:
    names = list(plotted.frame.columns)
    values = plotted.frame.to_numpy().T
    groups = plotted.groups()
    largest_first = sorted(groups, key=lambda group: -group.rows.sum())  # so that it buries no other
    grid = figure.subplots(len(names), len(names), sharex="col", squeeze=False)
    letters_down = 70 // len(names) - 2
    for (down, across), axes in np.ndenumerate(grid):
        x = values[across]
        y = values[down]
        if down == across:
            _draw_histogram(axes, x, groups)
        else:
            for _, colour, rows in largest_first:
                axes.plot(x[rows], y[rows], ".", color=colour, markersize=5, alpha=0.7, markeredgewidth=0)
        axes.locator_params(nbins=3)
        if across > 0 or down == 0:
            axes.set_yticks([])
        axes.set(xlabel=short(names[across], 20), ylabel=short(names[down], letters_down))
        axes.label_outer(remove_inner_ticks=True)
    plotted.add_legend(figure)


def _draw_histogram(axes: Axes, values: np.ndarray, groups: Sequence[Group]) -> None:
    """Draw a histogram with the groups stacked on each other."""
    is_known = ~np.isnan(values)
    if not is_known.any():
        return
    edges = np.histogram_bin_edges(values[is_known], DIAGONAL_BINS)
    below = np.zeros(DIAGONAL_BINS)
    for group in groups:
        counts, _ = np.histogram(values[group.rows & is_known], edges)
        axes.stairs(below + counts, edges, baseline=below, color=group.colour, fill=True)
        below = below + counts


def _scatter_numbers(plotted: Plotted) -> pd.DataFrame:
    labels = np.array([*plotted.shading.labels, None], dtype=object)
    return labelled("Outcome", labels[plotted.shading.of_rows], plotted.frame)


def _draw_correlations(plotted: Plotted, figure: Figure) -> None:
    labels = [short(name, 22) for name in plotted.frame.columns]
    correlations = plotted.frame.corr().to_numpy()
    heat_map(
        figure,
        correlations,
        labels,
        labels,
        "Pearson's r",
        number_format=".2f",
        cmap="RdBu_r",
        vmin=-1,
        vmax=1,
    )


def _correlation_numbers(plotted: Plotted) -> pd.DataFrame:
    return labelled("Column", plotted.frame.columns, plotted.frame.corr())


BOX_PLOTS = Plot(
    id="box-plots",
    title="Box plots",
    draw=_draw_boxes,
    numbers=_box_numbers,
    fewest_columns=1,
    usual_columns=8,
    most_columns=8,
    most_rows=100_000,
    height=4.0,
    shows_rows=True,
)
SCATTER_MATRIX = Plot(
    id="scatter-matrix",
    title="Scatter matrix",
    draw=_draw_scatter,
    numbers=_scatter_numbers,
    fewest_columns=2,
    usual_columns=4,
    most_columns=5,
    most_rows=3_000,
    height=5.0,
    shows_rows=True,
)
CORRELATIONS = Plot(
    id="correlations",
    title="Correlations",
    draw=_draw_correlations,
    numbers=_correlation_numbers,
    fewest_columns=2,
    usual_columns=40,
    most_columns=40,
    most_rows=50_000,
    height=4.6,
    shows_rows=False,
    includes_outcome=True,
)
PLOTS = (BOX_PLOTS, SCATTER_MATRIX, CORRELATIONS)
