"""One model's scores among the patients who share a label."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.data import yes_no
from workbench.data.dataset import Dataset
from workbench.data.matrix import numbers
from workbench.data.privacy import FEWEST_ROWS, names_rows
from workbench.data.schema import Kind, Role
from workbench.display.table import Table, labelled
from workbench.display.view import Option, Reported, Subject, View, if_asked
from workbench.errors import Refusal
from workbench.evaluation.metric import column_formats, help_by_title
from workbench.evaluation.outcome import Outcome
from workbench.wording import count, suggestion

MOST_SUBGROUPS = 50


def subgroup_columns(data: Dataset) -> dict[str, tuple[str, ...]]:
    """Return the labels of each column that can divide the rows: a nominal one, or one of 0 and 1."""
    labels = {}
    for column in data.schema.columns:
        if column.kind is Kind.NOMINAL:
            labels[column.name] = column.labels
        elif yes_no.is_yes_no(column, data.frame[column.name]):
            labels[column.name] = yes_no.LABELS
    return labels


def subgroup_labels(data: Dataset, column: str) -> tuple[str, ...]:
    """Return the labels of a column, or refuse one that cannot divide the rows."""
    dividing = subgroup_columns(data)
    if column not in dividing:
        raise Refusal(
            f"'{data.name}' has no nominal column '{column}', nor one of 0 and 1. {suggestion(column, dividing)}"
        )
    return dividing[column]


def subgroup_table(result: ClassifyResult, scores: Any, column: str) -> Table:
    """Return the scores among the tested rows with each label of a nominal or yes/no column."""
    result.require_scores()
    data = result.tested_data
    labels = [*subgroup_labels(data, column), "(missing)"]
    values = numbers(data, data.schema[column])[result.tested.rows]
    codes = np.nan_to_num(values, nan=len(labels) - 1).astype(np.intp)
    present = np.unique(codes[result.tested.scored])
    if len(present) > MOST_SUBGROUPS:
        raise Refusal(
            f"'{column}' would make {count(len(present), 'subgroup')}; the limit is {MOST_SUBGROUPS}. "
            "Merge some of its labels first."
        )
    metrics = result.outcome.metrics
    overall = result.outcome.overall(scores)
    formats = {name: metrics[name].format_for([overall[name]]) for name in metrics}
    frame = pd.DataFrame([_line(result.outcome, scores.among(codes == code), formats) for code in present])
    help = {
        **help_by_title(metrics),
        "Rows": "Tested rows in the subgroup. Repeats count once.",
        "Events": "Those of them with the event.",
        **{title: "The 95% interval." for title in frame if title.endswith("95% CI")},
    }
    note = (
        "One model, trained on all subgroups together. Small subgroups differ by chance alone, so mind the "
        "intervals."
    )
    frame = labelled(column, [labels[code] for code in present], frame)
    return Table(f"Subgroups by {column}", frame, note, help, formats=column_formats(frame, metrics))


def _line(outcome: Outcome, scores: Any, formats: dict[str, str]) -> dict[str, object]:
    values = outcome.overall(scores)
    intervals = outcome.intervals(scores)
    line: dict[str, object] = {"Rows": scores.tested.row_count(scores.tested.scored)}
    line |= outcome.subgroup_counts(scores)
    for name, shows_interval in outcome.subgroup_metrics.items():
        title = outcome.metrics[name].title
        line[title] = values[name]
        if shows_interval:
            low, high = intervals[name]
            digits = formats[name]
            line[f"{title} 95% CI"] = None if np.isnan(low) else f"{low:z{digits}} to {high:z{digits}}"
    return line


def _columns_on_offer(subject: Subject[ClassifyResult]) -> dict[str, str]:
    data = subject.result.tested_data
    return {
        name: name
        for name, labels in subgroup_columns(data).items()
        if data.schema[name].role is not Role.TARGET and len(labels) <= MOST_SUBGROUPS
    }


SUBGROUPS: Option[ClassifyResult] = Option(
    id="subgroups",
    title="Subgroups by",
    offered=_columns_on_offer,
    usual=lambda subject: [],
    is_cumulative=True,
)


def _content(subject: Subject[ClassifyResult]) -> Table:
    if SUBGROUPS.id not in subject.picks:
        raise Refusal(
            "Subgroups need a column of labels, or of 0 and 1. In Preprocess, a column's kind can be changed."
        )
    name = subject.picks[SUBGROUPS.id]
    table = subgroup_table(subject.result, subject.model.scores, name)
    if not subject.is_private:
        return table
    data = subject.result.tested_data
    if names_rows(data, data.schema[name]):
        raise Refusal("The labels could be names.")
    is_large = table.frame.iloc[:, 1] >= FEWEST_ROWS
    if is_large.all():
        return table
    note = f"{table.note} Subgroups of under {FEWEST_ROWS} rows are not shown."
    return replace(table, frame=table.frame[is_large], note=note)


SUBGROUPS_VIEW: View[ClassifyResult] = View(
    id="subgroups",
    title="Subgroups",
    page="Scores",
    content=_content,
    record=if_asked(lambda subject: _content(subject).under_tables()),
    applies=lambda subject: subject.result.is_scored,
    options=(SUBGROUPS,),
    of_model=True,
    reported=Reported.IF_OPENED,
)
