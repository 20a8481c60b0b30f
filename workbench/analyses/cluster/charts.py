"""The figures of a clustering."""

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.analyses.cluster.tables import cluster_names, partition_of, scores_frame, sweep_note
from workbench.display.chart import Chart, colour_legend, short
from workbench.display.theme import NEUTRAL_COLOUR, class_colours, model_colour
from workbench.errors import Refusal

MOST_IN_LEGEND = 18


def projection_chart(result: ClusterResult, model: Clusters, by_class: bool = False) -> Chart:
    partition, projection, data = partition_of(model), model.projection, result.data
    assert projection is not None
    if by_class:
        if data.schema.target is None:
            raise Refusal("This run had no target.")
        names, shades = dict(enumerate(data.class_counts)), data.codes(data.schema.target.name)
        colours = class_colours(list(data.class_counts), data.positive)
    else:
        names, shades = cluster_names(partition), partition.labels
        colours = [model_colour(number) for number in range(len(partition.sizes))]
    colours.append(NEUTRAL_COLOUR)  # for -1: noise, or no class
    paint = to_rgba_array(colours)[shades[projection.rows]]
    paint[:, 3], notes = 0.8, []
    if partition.memberships is not None and (clusters := partition.memberships.shape[1]) > 1:
        sureness = (partition.memberships[projection.rows].max(axis=1) * clusters - 1) / (clusters - 1)
        paint[:, 3] = np.clip(0.1 + 0.9 * sureness, 0, 1)
        notes.append("A fainter point belongs less to its cluster.")
    if len(projection.rows) < len(data):
        notes.append(f"A random sample of {len(projection.rows):,} rows.")

    def draw(figure: Figure) -> None:
        labels = [
            f"Component {n + 1} ({share:.0%} of the variance)" for n, share in enumerate(projection.shares)
        ]
        axes = figure.add_subplot(xlabel=labels[0], ylabel=labels[1])
        axes.scatter(
            projection.points[:, 0],
            projection.points[:, 1],
            s=24 if len(paint) < 1000 else 9,
            c=paint,
            linewidths=0,
        )
        listed = list(names)[:MOST_IN_LEGEND]
        colour_legend(
            figure, [short(names[number]) for number in listed], [colours[number] for number in listed]
        )

    return Chart("Projection", draw, " ".join(notes))


def sweep_chart(swept: pd.DataFrame) -> Chart:
    frame = scores_frame(swept[["objective", "silhouette", "davies_bouldin", "ari"]])
    hints = {"Objective": "look for the bend", "Davies-Bouldin": "lower is better"}

    def draw(figure: Figure) -> None:
        for place, title in enumerate(frame):
            axes = figure.add_subplot(1, frame.shape[1], place + 1, xlabel="Clusters, k")
            axes.set_title(f"{title}\n{hints.get(title, 'higher is better')}")
            axes.plot(frame.index, frame[title], "o-", color=model_colour(0), markersize=4)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid()

    best = (
        f"The silhouette is highest at k = {swept['silhouette'].idxmax()}."
        if swept["silhouette"].notna().any()
        else ""
    )
    return Chart("Sweep over k", draw, f"{best} {sweep_note(swept)}".strip())
