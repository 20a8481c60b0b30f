"""The views of a run of Cluster."""

from dataclasses import replace
from typing import Any

from workbench.analyses.cluster import tables
from workbench.analyses.cluster.projection import PROJECTION_VIEW
from workbench.analyses.cluster.published import PUBLISHED_VIEW
from workbench.analyses.cluster.result import ClusterResult
from workbench.analyses.cluster.sweep import SWEEP_VIEW
from workbench.display.model_views import MODEL_VIEW
from workbench.display.view import Purpose, Reported, Subject, View

ClusterSubject = Subject[ClusterResult]


def _has_classes(subject: ClusterSubject) -> bool:
    return subject.result.has_classes


def _confusion_record(subject: ClusterSubject) -> dict[str, Any]:
    return {"confusion": tables.require_matching(subject.result, subject.model).confusion}


def _rows_record(subject: ClusterSubject) -> dict[str, Any]:
    partition = subject.model.require_partition()
    return {"assignments": partition.labels, "memberships": partition.memberships, "sizes": partition.sizes}


SUMMARY: View[ClusterResult] = View(
    id="scores",
    title="Scores",
    purpose=Purpose.SUMMARY,
    content=lambda subject: tables.summary_table(subject.result, subject.titles),
    record=lambda subject: {"seconds": subject.result.seconds},
    printed=True,
    reported=Reported.ALWAYS,
)
PROFILES: View[ClusterResult] = View(
    id="profiles",
    title="Profiles",
    content=lambda subject: tables.profile_table(
        subject.result, subject.model, is_private=subject.is_private
    ),
    of_model=True,
    printed=True,
)
CLASSES: View[ClusterResult] = View(
    id="classes",
    title="Classes to clusters",
    page="Classes",
    content=lambda subject: tables.matching_table(subject.result, subject.model),
    applies=_has_classes,
    of_model=True,
    printed=True,
)
CONFUSION: View[ClusterResult] = View(
    id="confusion",
    title="Confusion matrix",
    page="Classes",
    content=lambda subject: tables.matched_confusion_table(subject.result, subject.model),
    record=_confusion_record,
    applies=_has_classes,
    of_model=True,
    reported=Reported.IF_ASKED,
)
ATTRIBUTES: View[ClusterResult] = View(
    id="attributes",
    title="Inputs",
    content=lambda subject: tables.dominating_table(subject.result, subject.model),
    of_model=True,
    printed=True,
    reported=Reported.IF_ASKED,
)
ROWS: View[ClusterResult] = View(
    id="rows",
    title="Rows",
    content=lambda subject: tables.assignment_table(subject.result, subject.model),
    record=_rows_record,
    of_model=True,
    reported=Reported.ALWAYS,
    shows_rows=True,
)
MODEL: View[ClusterResult] = replace(
    MODEL_VIEW,
    applies=lambda subject: bool(subject.model.views),
    record=None,  # a clustering's `tables` have another shape, so this goes under `views`
    reported=Reported.IF_OPENED,
)

VIEWS = (
    SUMMARY,
    PROFILES,
    PROJECTION_VIEW,
    CLASSES,
    CONFUSION,
    ATTRIBUTES,
    SWEEP_VIEW,
    ROWS,
    MODEL,
    PUBLISHED_VIEW,
)
