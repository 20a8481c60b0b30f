"""A study's tables, and its published figures beside ours."""

import numpy as np
import pandas as pd

from workbench.analyses.study.places import Status
from workbench.analyses.study.published import Published
from workbench.analyses.study.result import StudyResult
from workbench.display.table import UNDEFINED, Table, labelled

MOST_APART = 3
"""A grid of more published columns has their figure and ours in one cell, to fit a page."""


def sources_table(result: StudyResult) -> Table:
    """Return whether each of the study's tables is at hand, and where to get it."""
    lines = [
        (name, str(result.places[name].status), table.file, f"{table.origin} {table.unusable}".strip())
        for name, table in result.study.tables.items()
    ]
    frame = pd.DataFrame(lines, columns=["Table", "Status", "File", "Where to get it"])
    note = ""
    if any(place.status is Status.BUNDLED for place in result.places.values()):
        note = "A bundled table is an edition of the same data. A file of that name in the folder takes its place."
    return Table("The study's tables", frame, note)


def our_figures(result: StudyResult, grid: Published) -> np.ndarray:
    """Return our figure for each cell of the grid, or NaN."""
    return np.array([[result.ours(figure.address) for figure in line.figures] for line in grid.lines], float)


def published_table(result: StudyResult, grid: Published) -> Table:
    """Return the grid's figures beside ours, without the lines that were not run."""
    theirs = np.array([[figure.value for figure in line.figures] for line in grid.lines], float)
    ours = our_figures(result, grid)
    is_published = ~np.isnan(theirs).all(axis=0)
    are_apart = is_published.sum() <= MOST_APART
    number_format = f".{grid.decimals}f"

    columns: dict[str, np.ndarray | list[str]] = {}
    for position, title in enumerate(grid.columns):
        if not is_published[position]:
            columns[title] = ours[:, position]
        elif are_apart:
            columns[f"{title}, published"] = theirs[:, position]
            columns[f"{title}, ours"] = ours[:, position]
        else:
            pairs = zip(theirs[:, position], ours[:, position], strict=True)
            columns[title] = [" / ".join(_text(value, number_format) for value in pair) for pair in pairs]

    was_run = ~np.isnan(ours).all(axis=1)
    lines = [grid.lines[position] for position in np.flatnonzero(was_run)]
    frame = labelled(grid.heading, [line.title for line in lines], pd.DataFrame(columns)[was_run])

    notes = [] if are_apart else ["Published / ours."]
    notes.append(grid.note)
    notes += [f"{line.title}: {line.remark}" for line in lines if line.remark]
    return Table(grid.title, frame, " ".join(filter(None, notes)), number_format=number_format)


def _text(value: float, number_format: str) -> str:
    return UNDEFINED if np.isnan(value) else format(value, number_format)
