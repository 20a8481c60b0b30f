"""The views that a run has only if its outcome is classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import Medium, Option, Reported, Subject, View, if_asked
from workbench.errors import Refusal
from workbench.evaluation.evaluation import Evaluation
from workbench.outcomes.classes import ranking, risks, tables
from workbench.outcomes.classes.calibration import calibration

EvaluationSubject = Subject[Evaluation]


def _labels(subject: EvaluationSubject) -> list[str]:
    return list(subject.result.data.class_counts)


def _positive(subject: EvaluationSubject) -> int | None:
    positive = subject.result.data.positive
    return None if positive is None else _labels(subject).index(positive)


def _is_scored(subject: EvaluationSubject) -> bool:
    return subject.result.is_scored


def _classes_on_offer(subject: EvaluationSubject) -> dict[str, int]:
    """Return every class, or of two just the positive one, since its curves tell those of the other."""
    offered = {label: position for position, label in enumerate(_labels(subject))}
    positive = subject.result.data.positive
    return {positive: offered[positive]} if positive is not None and len(offered) == 2 else offered


def _usual_class(subject: EvaluationSubject) -> list[int]:
    positive = _positive(subject)
    return [] if positive is None else [positive]


CLASS: Option[Evaluation] = Option(id="class", title="Class", offered=_classes_on_offer, usual=_usual_class)
THRESHOLD: Option[Evaluation] = Option(
    id="threshold", title="Threshold", offered=lambda subject: {"0.5": 0.5}, usual=lambda subject: []
)


def _curve_view(
    id: str,
    title: str,
    table: Callable[[Evaluation, int, bool], Table],
    chart: Callable[[Evaluation, int], Chart],
    **more: Any,
) -> View[Evaluation]:
    """Return a view of all the run's models, for one class against the rest."""
    return View(
        id=id,
        title=title,
        page="Curves",
        content=lambda subject: table(subject.result, subject.picks[CLASS.id], subject.titles),
        figure=lambda subject: chart(subject.result, subject.picks[CLASS.id]),
        options=(CLASS,),
        applies=_is_scored,
        **more,
    )


def _at_threshold(subject: EvaluationSubject) -> Table:
    threshold = subject.picks[THRESHOLD.id]
    positive = _positive(subject)
    if positive is None or not 0 <= threshold <= 1:
        raise Refusal("--threshold needs a positive class, and a value from 0 to 1.")
    table = tables.confusion_table(_labels(subject), subject.model.scores.at_threshold(positive, threshold))
    return replace(table, title=f"Confusion matrix at {threshold:g}")


def _by_class(subject: EvaluationSubject) -> Table:
    if subject.medium is Medium.REPORT and len(_labels(subject)) == 2 and not subject.is_asked:
        raise Refusal("With two classes, the scores of one tell those of the other.")
    return tables.class_table(_labels(subject), subject.model.scores)


def _model_record(subject: EvaluationSubject) -> dict[str, Any]:
    scores = subject.model.scores
    record = {"by_class": scores.by_class(), "gives_risks": scores.are_risks}
    positive = _positive(subject)
    if positive is None:
        return record
    try:
        found = calibration(scores, positive)
    except Refusal:
        return record
    return record | {
        "calibration": {"slope": found.slope, "intercept": found.intercept, "brier": found.brier}
    }


AGREEMENT: View[Evaluation] = View(
    id="confusion",
    title="Confusion matrix",
    content=lambda subject: tables.confusion_table(_labels(subject), subject.model.scores),
    applies=_is_scored,
    of_model=True,
    printed=True,
)
FURTHER_VIEWS: tuple[View[Evaluation], ...] = (
    View(
        id="by-class",
        title="By class",
        page="Scores",
        content=_by_class,
        record=_model_record,
        applies=_is_scored,
        of_model=True,
        printed=True,
    ),
    View(
        id="threshold",
        title="At a threshold",
        page="Confusion matrix",
        content=_at_threshold,
        record=if_asked(lambda subject: _at_threshold(subject).under_tables()),
        # The window has a slider under the confusion matrix in its place.
        applies=lambda subject: _is_scored(subject) and subject.medium is not Medium.WINDOW,
        options=(THRESHOLD,),
        of_model=True,
        reported=Reported.IF_ASKED,
    ),
    _curve_view("roc", "ROC", ranking.roc_table, ranking.roc_chart),
    _curve_view(
        "precision-recall", "Precision-recall", ranking.precision_recall_table, ranking.precision_recall_chart
    ),
    _curve_view(
        "calibration",
        "Calibration",
        risks.calibration_table,
        risks.calibration_chart,
        printed=True,
        reports_numbers=True,
    ),
    _curve_view("decision-curve", "Decision curve", risks.decision_table, risks.decision_chart),
)
