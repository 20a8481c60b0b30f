"""The views of new patients' predictions, and of the external validation where they have outcomes."""

from dataclasses import replace
from typing import Any

import pandas as pd

from workbench.analyses.new_patients import prediction_table
from workbench.analyses.predict.result import Predictions
from workbench.display.table import Table
from workbench.display.view import Medium, Purpose, Reported, Subject, View
from workbench.evaluation.metric import line_format
from workbench.wording import count

OUTSIDE = "Outside the training cohort"


def predictions_table(result: Predictions, values: bool = True) -> Table:
    """Return every row, in the file's order. With `values`, its other columns follow the prediction."""
    remarks = pd.DataFrame({OUTSIDE: result.reasons}) if result.outside else None
    return prediction_table(result.outcome, result.tested_data, result.scores, remarks=remarks, values=values)


def validation_metrics(result: Predictions) -> dict[str, dict[str, float]]:
    intervals = result.outcome.intervals(result.scores)
    values = result.outcome.overall(result.scores)
    return {name: {"value": value, **intervals[name]._asdict()} for name, value in values.items()}


def validation_table(result: Predictions) -> Table:
    metrics = result.outcome.metrics
    rows = [(metrics[name].title, *found.values()) for name, found in validation_metrics(result).items()]
    sentences = [f"{count(len(result.tested.scored), 'row')} with outcomes."]
    if result.tested.weights is not None:
        sentences.append("Each counts by its weight.")
    sentences.append(result.outcome.scores_note())
    sentences.append("These scores hold only if none of the patients was in the training table.")
    frame = pd.DataFrame(rows, columns=["Score", "Value", "95% from", "95% to"])
    return Table(
        "External validation",
        frame,
        " ".join(sentences),
        number_format=line_format(result.outcome.overall(result.scores), metrics),
    )


def _predictions_record(subject: Subject[Predictions]) -> dict[str, Any]:
    result = subject.result
    return {
        **result.outcome.record(),
        **result.outcome.prediction_record(result.scores),
        "outside": [reason or None for reason in result.reasons],
        **result.outcome.scores_record(result.scores if result.is_scored else None),
        "metrics": validation_metrics(result) if result.is_scored else None,
    }


def _is_scored(subject: Subject[Predictions]) -> bool:
    return subject.result.is_scored


PREDICTIONS: View[Predictions] = View(
    id="predictions",
    title="Predictions",
    content=lambda subject: predictions_table(subject.result, values=subject.medium is Medium.WINDOW),
    shows_rows=True,
    printed=True,
    record=_predictions_record,
    reported=Reported.ALWAYS,
)
VALIDATION: View[Predictions] = View(
    id="validation",
    title="External validation",
    content=lambda subject: validation_table(subject.result),
    applies=_is_scored,
    printed=True,
    reported=Reported.ALWAYS,
)
AGREEMENT: View[Predictions] = View(
    id="agreement",
    title="Predicted and actual",
    content=lambda subject: subject.result.outcome.agreement_table(subject.result.scores),
    figure=lambda subject: subject.result.outcome.agreement_chart(subject.result.scores),
    applies=_is_scored,
    printed=True,
)


def views_of(result: Predictions) -> list[View[Predictions]]:
    """Return the views. Without outcomes to validate on, the predictions themselves are the summary."""
    if result.is_scored:
        return [PREDICTIONS, replace(VALIDATION, purpose=Purpose.SUMMARY), AGREEMENT]
    return [replace(PREDICTIONS, purpose=Purpose.SUMMARY), VALIDATION, AGREEMENT]
