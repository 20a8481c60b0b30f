"""The figures that describe a dataset."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.tables import imbalance_note
from workbench.data.dataset import Dataset
from workbench.data.matrix import numbers
from workbench.data.sampling import sampled
from workbench.data.schema import Column, Kind
from workbench.display.chart import Chart, colour_legend, heat_map, short
from workbench.display.theme import CLASS_COLOURS, NEUTRAL_COLOUR, class_colours
from workbench.errors import Refusal

MOST_CLASSES = 40
MOST_BOXES = 8
MOST_SCATTERED = 5
MOST_CORRELATED = 40


def numeric_inputs(data: Dataset) -> list[str]:
    return [column.name for column in data.schema.inputs if column.kind is Kind.NUMERIC]


def classes_chart(profile: Profile) -> Chart:
    data = profile.data
    if not (total := sum(data.class_counts.values())):
        raise Refusal("Choose a target to see its classes.")
    labels, colours = _classes(data)
    counts = [data.class_counts[label] for label in labels]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel="Rows")
        bars = axes.barh(range(len(labels)), counts, 0.7, color=colours, tick_label=list(map(short, labels)))
        axes.bar_label(bars, [f"{rows:,} ({rows / total:.1%})" for rows in counts], padding=4)
        margin = max(0.6, (6 - len(labels)) / 2)
        axes.set(ylim=(len(labels) - 1 + margin, -margin), xlim=(0, 1.2 * max(counts)))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))

    cut = f" The {MOST_CLASSES} largest are shown." if len(labels) < len(data.class_counts) else ""
    return Chart("Classes", draw, imbalance_note(profile) + cut)


def box_chart(data: Dataset, names: Sequence[str]) -> Chart:
    shown, columns, note = _subset(data, names, MOST_BOXES, 100_000)

    def draw(figure: Figure) -> None:
        across = min(len(columns), ceil(len(columns) / 2) if len(columns) > 3 else 3)
        members = _members(shown)
        for position, column in enumerate(columns):
            axes = figure.add_subplot(
                ceil(len(columns) / across), across, position + 1, title=short(column.name)
            )
            values = numbers(shown, column)
            parts = [values[rows & ~np.isnan(values)] for rows, _ in members]
            ink = {"color": axes.title.get_color(), "linewidth": 0.8}
            boxes = axes.boxplot(
                parts,
                widths=0.6,
                patch_artist=True,
                medianprops=ink | {"linewidth": 1.5},
                whiskerprops=ink,
                capprops=ink,
                flierprops={"markersize": 2.5, "markeredgecolor": NEUTRAL_COLOUR},
            )
            for box, (_, colour) in zip(boxes["boxes"], members, strict=True):
                box.set(facecolor=colour, linewidth=0)
            axes.set_xticks([])
            axes.yaxis.set_major_locator(MaxNLocator(4))
            axes.grid(axis="y")
        colour_legend(figure, *_classes(shown))

    return Chart("Box plots", draw, note)


def scatter_chart(data: Dataset, names: Sequence[str]) -> Chart:
    shown, columns, note = _subset(data, names, MOST_SCATTERED, 3_000, fewest=2)

    def draw(figure: Figure) -> None:
        values, members = [numbers(shown, column) for column in columns], _members(shown)
        grid = figure.subplots(len(columns), len(columns), sharex="col", squeeze=False)
        # The largest class goes first, so that it does not bury the others.
        members.sort(key=lambda member: -member[0].sum())
        for (row, place), axes in np.ndenumerate(grid):
            x, y = values[place], values[row]
            for rows, colour in members:
                if row != place:
                    axes.plot(x[rows], y[rows], ".", color=colour, markersize=4, alpha=0.6, markeredgewidth=0)
                elif (known := ~np.isnan(x)).any():
                    edges = np.histogram_bin_edges(x[known], 15)
                    axes.stairs(
                        np.histogram(x[rows & known], edges)[0], edges, color=colour, fill=True, alpha=0.6
                    )
            axes.xaxis.set_major_locator(MaxNLocator(3))
            axes.yaxis.set_major_locator(MaxNLocator(3))
            if place or not row:
                axes.set_yticks([])
            axes.set(
                xlabel=short(columns[place].name, 20), ylabel=short(columns[row].name, 70 // len(columns) - 2)
            )
            axes.label_outer(remove_inner_ticks=True)
        colour_legend(figure, *_classes(shown))

    return Chart("Scatter matrix", draw, note)


def correlation_chart(data: Dataset, names: Sequence[str]) -> Chart:
    shown, columns, note = _subset(data, names, MOST_CORRELATED, 50_000, fewest=2)

    def draw(figure: Figure) -> None:
        correlations = shown.frame[[column.name for column in columns]].corr().to_numpy()
        labels = [short(column.name, 22) for column in columns]
        heat_map(figure, correlations, labels, labels, "Pearson's r", 2, cmap="RdBu_r", vmin=-1, vmax=1)

    return Chart("Correlations", draw, note)


def _subset(
    data: Dataset, names: Sequence[str], columns: int, rows: int, fewest: int = 1
) -> tuple[Dataset, list[Column], str]:
    """As much of the table as a figure can show, and a note on what that leaves out."""
    if len(names) < fewest:
        raise Refusal(f"This figure needs {'a numeric input' if fewest == 1 else 'two numeric inputs'}.")
    notes = [f"The first {columns} of {len(names):,} columns."] if len(names) > columns else []
    notes += [f"A random sample of {rows:,} rows."] if len(data) > rows else []
    return sampled(data, rows), [data.schema[name] for name in names[:columns]], " ".join(notes)


def _classes(data: Dataset) -> tuple[list[str], list[str]]:
    """The labels and colours of the largest classes, in declared order."""
    labels = list(data.class_counts)
    largest = set(sorted(labels, key=lambda label: -data.class_counts[label])[:MOST_CLASSES])
    colours = dict(zip(labels, class_colours(labels, data.positive), strict=True))
    shown = [label for label in labels if label in largest]
    return shown, [colours[label] for label in shown]


def _members(data: Dataset) -> list[tuple[np.ndarray, str]]:
    """Each class's rows and colour."""
    if not any(data.class_counts.values()) or data.schema.target is None:
        return [(np.ones(len(data), bool), CLASS_COLOURS[0])]
    cells = data.frame[data.schema.target.name]
    return [((cells == label).to_numpy(), colour) for label, colour in zip(*_classes(data), strict=True)]
