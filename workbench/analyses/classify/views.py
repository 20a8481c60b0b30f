"""The views of a run of Classify: those that any outcome has, and among them the outcome's own."""

from dataclasses import replace
from typing import Any

from workbench.analyses.classify import tables
from workbench.analyses.classify.differences import paired_table
from workbench.analyses.classify.importance import IMPORTANCE_VIEW
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.classify.subgroups import SUBGROUPS_VIEW
from workbench.analyses.classify.tuning import TUNING_VIEWS
from workbench.analyses.new_patients import prediction_table
from workbench.analyses.options import METRIC, chosen_metric
from workbench.analyses.question import answers
from workbench.data.privacy import FEWEST_ROWS, is_few
from workbench.display.model_views import MODEL_VIEW
from workbench.display.table import Table
from workbench.display.view import Medium, Purpose, Reported, Subject, View
from workbench.errors import Refusal

ClassifySubject = Subject[ClassifyResult]
WITH_INTERVALS = "intervals"
"""The pick by which the window asks for intervals in the summary."""
MOST_MODELS_ACROSS = 4
"""A report sets up to this many models side by side, with all their scores."""


def _is_scored(subject: ClassifySubject) -> bool:
    return subject.result.is_scored


def _summary(subject: ClassifySubject) -> Table:
    result = subject.result
    if subject.medium is Medium.TERMINAL:
        return tables.summary_table(result)
    if subject.medium is Medium.REPORT:
        result.require_scores()
        working = sum(model.scores is not None for model in result.models)
        if not working:
            raise Refusal("No model ran.")
        return tables.performance_table(result, is_brief=subject.is_brief or working > MOST_MODELS_ACROSS)
    with_intervals = subject.picks.get(WITH_INTERVALS, False)
    table = tables.summary_table(result, titles=True, intervals=with_intervals)
    if with_intervals:
        table = tables.main_scores_first(result, table)
    return replace(table, note=f"{table.note} {tables.headline(result)}.")


def _run_record(subject: ClassifySubject) -> dict[str, Any]:
    result = subject.result
    return {
        **result.outcome.record(),
        "question": answers(result.data),
        "validation": str(result.validation),
        "seconds": result.seconds,
    }


def _by_fold(subject: ClassifySubject) -> Table:
    if subject.is_private and any(is_few(len(fold)) for fold in subject.result.tested.folds):
        raise Refusal(f"A fold of under {FEWEST_ROWS} rows could tell of single patients.")
    return tables.fold_table(subject.result, subject.model)


def _differences(subject: ClassifySubject) -> Table:
    return paired_table(subject.result, chosen_metric(subject), subject.titles)


def _differences_record(subject: ClassifySubject) -> dict[str, Any]:
    table = _differences(subject)
    return {"pairs": {"verdict": table.note, "rows": table.records()}}


def _predictions(subject: ClassifySubject) -> Table:
    return prediction_table(subject.result.outcome, subject.result.tested_data, subject.model.scores)


def _predictions_record(subject: ClassifySubject) -> dict[str, Any]:
    """Return a test file's predictions in its order. Those of folds come only when asked for, with their rows."""
    if subject.result.test is not None:
        return subject.result.outcome.prediction_record(subject.model.scores)
    return _predictions(subject).under_tables() if subject.is_asked else {}


SUMMARY: View[ClassifyResult] = View(
    id="scores",
    title="Scores",
    purpose=Purpose.SUMMARY,
    content=_summary,
    record=_run_record,
    printed=True,
    reported=Reported.ALWAYS,
)
INTERVALS: View[ClassifyResult] = View(
    id="intervals",
    title="Intervals",
    page="Scores",
    content=lambda subject: tables.interval_table(subject.result, subject.model),
    applies=_is_scored,
    of_model=True,
    printed=True,
    reported=Reported.IF_ASKED,  # a report's summary has them
)
BY_FOLD: View[ClassifyResult] = View(
    id="by-fold",
    title="By fold",
    page="Scores",
    content=_by_fold,
    record=lambda subject: {"by_fold": subject.result.outcome.by_fold(subject.model.scores)},
    applies=_is_scored,
    of_model=True,
    reported=Reported.IF_ASKED,
)
DIFFERENCES: View[ClassifyResult] = View(
    id="differences",
    title="Differences between models",
    page="Scores",
    content=_differences,
    record=_differences_record,
    applies=_is_scored,
    options=(METRIC,),
    printed=True,
    leads_with_note=True,
)
PREDICTIONS: View[ClassifyResult] = View(
    id="predictions",
    title="Predictions",
    page="Scores",
    content=_predictions,
    record=_predictions_record,
    of_model=True,
    reported=Reported.ALWAYS,
    shows_rows=True,
)


def views_of(result: ClassifyResult) -> list[View[ClassifyResult]]:
    summary = SUMMARY
    predictions = PREDICTIONS
    if not result.is_scored:
        # The predictions are all that there is, so they are printed, and get a page of their own.
        summary = replace(SUMMARY, printed=False)
        predictions = replace(PREDICTIONS, printed=True, page="")
    return [
        summary,
        result.outcome.agreement_view,
        INTERVALS,
        *result.outcome.further_views,
        BY_FOLD,
        SUBGROUPS_VIEW,
        DIFFERENCES,
        predictions,
        MODEL_VIEW,
        IMPORTANCE_VIEW,
        *TUNING_VIEWS,
    ]
