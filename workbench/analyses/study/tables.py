"""A study's tables, and its published figures beside ours."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.cluster.published import replication_table
from workbench.analyses.study.request import Place, Published, Study
from workbench.analyses.study.running import StudyResult
from workbench.display.table import UNDEFINED, Table, labelled

MOST_APART = 3
"""A grid of more published columns has their figure and ours in one cell, to fit a page."""


def sources_table(study: Study, places: Mapping[str, Place]) -> Table:
    rows = [
        (name, places[name].status, table.file, f"{table.origin} {table.unusable}".strip())
        for name, table in study.tables.items()
    ]
    frame = pd.DataFrame(rows, columns=["Table", "Status", "File", "Where to get it"])
    bundled = any(place.status == "Bundled" for place in places.values())
    note = (
        "A bundled table is an edition of the same data. A file of that name in the folder takes its place."
    )
    return Table("The study's tables", frame, note * bundled)


def published_table(result: StudyResult, grid: Published) -> Table:
    """Without the rows that were not run."""
    cells = np.array(
        [[(own.value, result.ours(own.address)) for own in line.figures] for line in grid.lines], float
    )
    apart = (~np.isnan(cells[..., 0])).any(axis=0).sum() <= MOST_APART
    number_format, columns = f".{grid.decimals}f", {}

    def text(value: float) -> str:
        return UNDEFINED if np.isnan(value) else format(value, number_format)

    for title, (theirs, ours) in zip(grid.columns, cells.transpose(1, 2, 0), strict=True):
        if np.isnan(theirs).all():
            columns[title] = ours
        elif apart:
            columns |= {f"{title}, published": theirs, f"{title}, ours": ours}
        else:
            columns[title] = [f"{text(one)} / {text(other)}" for one, other in zip(theirs, ours, strict=True)]
    ran = ~np.isnan(cells[..., 1]).all(axis=1)
    frame = labelled(grid.heading, [line.title for line in grid.lines], pd.DataFrame(columns))[ran]
    remarks = [
        f"{own.title}: {own.remark}" for own, kept in zip(grid.lines, ran, strict=True) if kept and own.remark
    ]
    note = " ".join(filter(None, ["" if apart else "Published / ours.", grid.note, *remarks]))
    return Table(grid.title, frame.reset_index(drop=True), note, number_format=number_format)


def published_tables(result: StudyResult) -> list[Table]:
    tables = (published_table(result, grid) for grid in result.study.published)
    return [table for table in tables if len(table.frame)]


def replication_tables(result: StudyResult) -> Iterator[Table]:
    for address, found in result.replications.items():
        table = replication_table(found)
        yield replace(table, title=f"{table.title}: {address.model} on {address.table}")
