"""The views of a study. Most come several times: the window offers a choice, and the other media give them all."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.analyses.cluster.published import replication_table
from workbench.analyses.recommend.forecast import POOR
from workbench.analyses.recommend.tables import tree_verdict
from workbench.analyses.study.result import StudyResult
from workbench.analyses.study.tables import our_figures, published_table, sources_table
from workbench.display.model_views import table_of
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.display.view import Medium, Option, Purpose, Reported, Subject, View
from workbench.registry import TreeView
from workbench.wording import distinct_names

StudySubject = Subject[StudyResult]


def _each_of(
    offered: Callable[[StudySubject], Mapping[str, Any]], *, id: str, title: str, names_parts: bool = False
) -> Option[StudyResult]:
    """Return an option of which every value holds until the user picks one."""
    return Option(
        id=id,
        title=title,
        offered=offered,
        usual=lambda subject: list(offered(subject).values()),
        names_parts=names_parts,
    )


def _grids(subject: StudySubject) -> dict[str, int]:
    """Return the positions of the published grids of which any figure was run, by their titles."""
    grids = subject.result.study.published
    titles = distinct_names(grid.title for grid in grids)
    return {
        titles[position]: position
        for position, grid in enumerate(grids)
        if not np.isnan(our_figures(subject.result, grid)).all()
    }


def _replications(subject: StudySubject) -> dict[str, Any]:
    addresses = list(subject.result.replications)
    titles = distinct_names(f"{address.model} on {address.table}" for address in addresses)
    return dict(zip(titles, addresses, strict=True))


def _drawable_trees(result: StudyResult) -> dict[str, TreeView]:
    """Return the trees, with their titles and verdicts, by the labels of the models that they grade."""
    return {
        label: replace(view, title=f"The tree that grades {label}", note=tree_verdict(tree))
        for label, tree in result.trees.items()
        for view in tree.training.models[0].views
        if isinstance(view, TreeView)
    }


def _graded_models(subject: StudySubject) -> dict[str, str]:
    return {label: label for label in _drawable_trees(subject.result)}


GRID = _each_of(_grids, id="grid", title="Figures", names_parts=True)
REPLICATION = _each_of(_replications, id="replication", title="Clusterer and table")
GRADED_MODEL = _each_of(_graded_models, id="graded_model", title="Model")


def _published(subject: StudySubject) -> Table:
    grid = subject.result.study.published[subject.picks[GRID.id]]
    return published_table(subject.result, grid)


def _replication(subject: StudySubject) -> Table:
    address = subject.picks[REPLICATION.id]
    table = replication_table(subject.result.replications[address])
    return replace(table, title=f"{table.title}: {address.model} on {address.table}")


def _sources_record(subject: StudySubject) -> dict[str, Any]:
    places = subject.result.places
    tables = {
        name: {"status": places[name].status.lower(), "file": table.file, "origin": table.origin}
        for name, table in subject.result.study.tables.items()
    }
    return {"tables": tables}


def _tree(subject: StudySubject) -> TreeView:
    return _drawable_trees(subject.result)[subject.picks[GRADED_MODEL.id]]


PUBLISHED: View[StudyResult] = View(
    id="published",
    title="Published beside ours",
    content=_published,
    applies=lambda subject: bool(_grids(subject)),
    options=(GRID,),
    printed=True,
    reported=Reported.ALWAYS,
)
REPLICATIONS: View[StudyResult] = View(
    id="replications",
    title="Published procedure",
    content=_replication,
    applies=lambda subject: bool(subject.result.replications),
    options=(REPLICATION,),
    reported=Reported.ALWAYS,
    leads_with_note=True,
)
SOURCES: View[StudyResult] = View(
    id="sources",
    title="Tables",
    content=lambda subject: sources_table(subject.result),
    record=_sources_record,
    reported=Reported.ALWAYS,
)
TREES: View[StudyResult] = View(
    id="trees",
    title="Grading trees",
    content=lambda subject: table_of(_tree(subject)),
    figure=lambda subject: TreeDrawing(_tree(subject), POOR),
    applies=lambda subject: bool(_graded_models(subject)),
    options=(GRADED_MODEL,),
    reported=Reported.ALWAYS,
)
VIEWS = (PUBLISHED, REPLICATIONS, SOURCES, TREES)


def views_of(result: StudyResult) -> list[View[StudyResult]]:
    """Return the views. The summary is the most telling of them that this result has."""
    subject = Subject(result, Medium.TERMINAL)
    summary = next((view for view in (PUBLISHED, REPLICATIONS) if view.applies(subject)), SOURCES)
    return [replace(view, purpose=Purpose.SUMMARY) if view is summary else view for view in VIEWS]
