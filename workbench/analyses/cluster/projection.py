"""The rows on their first two principal components, coloured by cluster or by class."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.analyses.cluster.result import ClusterResult, Clusters, Projection
from workbench.analyses.cluster.tables import cluster_names
from workbench.display.chart import Chart, colour_legend
from workbench.display.table import Table
from workbench.display.theme import NEUTRAL_COLOUR, class_colours, model_colour
from workbench.display.view import Option, Subject, View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Projection"
MOST_IN_LEGEND = 18
MOST_LARGE_POINTS = 1_000
CRISP_OPACITY = 0.8
LEAST_OPACITY = 0.1


def projection_table(result: ClusterResult, model: Clusters) -> Table:
    """Return the points that are drawn."""
    projection = _projection_of(model)
    frame = pd.DataFrame(
        {
            "Row": result.data.frame.index[projection.rows] + 1,
            "Component 1": projection.points[:, 0],
            "Component 2": projection.points[:, 1],
            "Cluster": model.require_partition().labels[projection.rows],
        }
    )
    first, second = projection.shares
    note = f"The components hold {first:.0%} and {second:.0%} of the variance. {_sample_note(result, projection)}"
    return Table(TITLE, frame, note.strip())


def projection_chart(result: ClusterResult, model: Clusters, by_class: bool = False) -> Chart:
    partition = model.require_partition()
    projection = _projection_of(model)
    if by_class:
        classes = list(result.data.class_counts)
        names = dict(enumerate(classes))
        colour_numbers = result.truth.y[projection.rows]
        colours = class_colours(classes, result.data.positive)
    else:
        names = cluster_names(partition)
        colour_numbers = partition.labels[projection.rows]
        colours = [model_colour(number) for number in range(len(partition.sizes))]
    colours.append(NEUTRAL_COLOUR)  # for -1, which is noise or no class

    notes = []
    opacity = np.full(len(projection.rows), CRISP_OPACITY)
    if partition.memberships is not None and partition.memberships.shape[1] > 1:
        opacity = _fuzzy_opacity(partition.memberships[projection.rows])
        notes.append("A fainter point belongs less to its cluster.")
    notes.append(_sample_note(result, projection))

    def draw(figure: Figure) -> None:
        from matplotlib.colors import to_rgba_array

        x_label, y_label = (
            f"Component {number} ({share:.0%} of the variance)"
            for number, share in enumerate(projection.shares, 1)
        )
        axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
        paint = to_rgba_array(colours)[colour_numbers]
        paint[:, 3] = opacity
        size = 24 if len(paint) < MOST_LARGE_POINTS else 9
        axes.scatter(projection.points[:, 0], projection.points[:, 1], s=size, c=paint, linewidths=0)
        listed = list(names)[:MOST_IN_LEGEND]
        colour_legend(figure, [names[number] for number in listed], [colours[number] for number in listed])

    return Chart(TITLE, draw, " ".join(notes).strip())


def _projection_of(model: Clusters) -> Projection:
    model.require_partition()
    assert model.projection is not None
    return model.projection


def _fuzzy_opacity(memberships: np.ndarray) -> np.ndarray:
    """Return each row's opacity, which is least if it belongs to all clusters alike and 1 if to one alone."""
    cluster_count = memberships.shape[1]
    sureness = (memberships.max(axis=1) * cluster_count - 1) / (cluster_count - 1)
    return np.clip(LEAST_OPACITY + (1 - LEAST_OPACITY) * sureness, 0, 1)


def _sample_note(result: ClusterResult, projection: Projection) -> str:
    is_sample = len(projection.rows) < len(result.data)
    return f"A random sample of {len(projection.rows):,} rows." if is_sample else ""


def _colourings(subject: Subject[ClusterResult]) -> dict[str, str]:
    colourings = {"Colour by cluster": "cluster"}
    if subject.result.has_classes:
        colourings["Colour by class"] = "class"
    return colourings


COLOURING: Option[ClusterResult] = Option(id="colouring", title="Colour by", offered=_colourings)


def _figure(subject: Subject[ClusterResult]) -> Chart:
    by_class = subject.picks.get(COLOURING.id) == "class"
    return projection_chart(subject.result, subject.model, by_class)


PROJECTION_VIEW: View[ClusterResult] = View(
    id="projection",
    title=TITLE,
    content=lambda subject: projection_table(subject.result, subject.model),
    figure=_figure,
    options=(COLOURING,),
    of_model=True,
)
