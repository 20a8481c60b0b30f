"""The views of a table."""

from dataclasses import asdict
from typing import Any

from workbench.analyses.profile.columns import ColumnProfile
from workbench.analyses.profile.plots import PLOTS
from workbench.analyses.profile.preview import AFTER_THE_STEPS
from workbench.analyses.profile.ranking import RANKING
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.tables import columns_table
from workbench.analyses.question import answers
from workbench.data.schema import ROW_WEIGHT, Kind
from workbench.display.table import data_table
from workbench.display.view import Purpose, Reported, Subject, View
from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome


def _table_record(subject: Subject[Profile]) -> dict[str, Any]:
    profile = subject.result
    data = profile.data
    return {
        "rows": len(data),
        "target": data.schema.target.name if data.schema.target else None,
        "outcome": profile.outcome.name if profile.outcome else None,
        "positive": data.positive,
        "question": answers(data),
        "class_counts": data.class_counts,
        "imbalance_ratio": profile.imbalance_ratio,
        "attributes": [_column_record(each) for each in profile.columns if each.column.name != ROW_WEIGHT],
        "reading": asdict(data.origin.used) if data.origin else None,
    }


def _column_record(described: ColumnProfile) -> dict[str, Any]:
    column = described.column
    return {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "missing": described.missing,
        "mean": described.mean if column.kind is Kind.NUMERIC else None,
        "values": column.labels if column.kind is Kind.NOMINAL else None,
    }


def _outcome(subject: Subject[Profile]) -> Outcome:
    """Return the outcome, or refuse if there is none that may be shown."""
    if subject.result.outcome is None:
        raise Refusal("Choose a target to see how it is distributed.")
    if subject.is_private and subject.result.data_is_telling:
        raise Refusal("The outcome's distribution could tell of single patients.")
    return subject.result.outcome


COLUMNS: View[Profile] = View(
    id="columns",
    title="Columns",
    purpose=Purpose.SUMMARY,
    content=lambda subject: columns_table(subject.result, is_private=subject.is_private),
    record=_table_record,
    printed=True,
    reported=Reported.ALWAYS,
)
DATA: View[Profile] = View(
    id="data",
    title="Data",
    content=lambda subject: data_table(subject.result.data),
    shows_rows=True,
)
OUTCOME: View[Profile] = View(
    id="outcome",
    title="Outcome",
    content=lambda subject: _outcome(subject).distribution_table(subject.result.data),
    figure=lambda subject: _outcome(subject).distribution_chart(subject.result.data),
    printed=True,
)
PLOT_VIEWS = {plot: plot.view() for plot in PLOTS}
VIEWS = (COLUMNS, DATA, OUTCOME, *PLOT_VIEWS.values(), RANKING, AFTER_THE_STEPS)
