"""The tables of new patients' predictions, and of the external validation where they have outcomes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.predict.predictor import Predictions
from workbench.data.schema import Role
from workbench.display.table import Table
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.tables import prediction_table
from workbench.wording import count

OUTSIDE = "Outside the training cohort"


def predictions_table(result: Predictions, values: bool = True) -> Table:
    """Every row, in the file's order. With `values`, its other columns follow the prediction."""
    table = prediction_table(result, result.scores)
    frame, actual = table.frame, 1 + len(result.tested_data.schema.having(Role.ID, Role.GROUP))
    end = actual + 2 + len(result.classes)
    frame = frame if values else frame.iloc[:, :end]
    if result.outside:
        frame.insert(end, OUTSIDE, result.reasons, allow_duplicates=True)
    if len(result.tested.scored):
        return replace(table, frame=frame)
    formats = {position - 1: form for position, form in table.formats.items()}
    return replace(table, frame=frame.iloc[:, np.arange(frame.shape[1]) != actual], formats=formats)


def answer_table(result: Predictions) -> Table:
    """One patient's probability of each class."""
    heading = "Probability" if result.scores.are_risks else "Score"
    frame = pd.DataFrame({"Class": result.classes, heading: result.scores.prediction.probabilities[0]})
    return Table(
        "Prediction", frame, "" if result.scores.are_risks else "Scores rank patients. They are not risks."
    )


def validation_metrics(result: Predictions) -> dict[str, dict[str, float]]:
    limits = intervals(result.scores, result.positive)
    return {
        name: dict(zip(("value", "low", "high"), (value, *limits.get(name, (np.nan, np.nan))), strict=True))
        for name, value in result.scores.overall(result.positive).items()
    }


def validation_table(result: Predictions) -> Table:
    rows = [(METRICS[name].title, *own.values()) for name, own in validation_metrics(result).items()]
    note = f"{count(len(result.tested.scored), 'row')} with outcomes."
    if result.tested.weights is not None:
        note += " Each counts by its weight."
    if result.positive is not None:
        note += f" The positive class is '{result.classes[result.positive]}'."
    note += " These scores hold only if none of the patients was in the training table."
    return Table(
        "External validation", pd.DataFrame(rows, columns=["Score", "Value", "95% from", "95% to"]), note
    )
