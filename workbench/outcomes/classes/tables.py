"""The tables of one classifier's predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.display.table import Table, labelled
from workbench.evaluation.metric import help_by_title, titled
from workbench.outcomes.classes.confusion import macro
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.ratios import mean_known, ratio


def confusion_table(labels: Sequence[str], scores: ClassScores, shares: bool = False) -> Table:
    """Return the confusion matrix in counts, or with each row as `shares` of its actual class."""
    cells = scores.confusion
    notes = []
    if scores.tested.weights is not None:
        notes.append("Each row counts by its weight.")
    if shares:
        cells = ratio(cells, cells.sum(axis=1, keepdims=True))
        number_format = ".1%"
    else:
        number_format = _count_format(cells)
        repeats = int(scores.tested.repeat.max()) + 1
        if repeats > 1:
            notes.append(f"The counts add up {repeats} repeats.")
    frame = labelled("Actual ↓ Predicted →", list(labels), pd.DataFrame(cells, columns=list(labels)))
    return Table("Confusion matrix", frame, " ".join(notes), number_format=number_format)


def _count_format(weights: np.ndarray) -> str:
    """Return a format for summed weights, which may be whole numbers or may add up to 1."""
    if (weights == weights.round()).all():
        return ",.0f"
    return ",.1f" if weights.sum() > 10 else ".3f"


def class_table(labels: Sequence[str], scores: ClassScores) -> Table:
    tested = scores.tested
    truth = tested.truth[tested.scored]
    rows = np.array([tested.row_count(tested.scored[truth == label]) for label in range(scores.classes)])
    by_class = scores.by_class()
    means = {name: macro(values, rows) for name, values in by_class.items()}
    means["auc"] = mean_known(by_class["auc"])
    frame = titled(pd.DataFrame({name: np.append(by_class[name], means[name]) for name in by_class}), METRICS)
    frame.insert(0, "Rows", np.append(rows, rows.sum()))
    frame = labelled("Class", [*labels, "Macro average"], frame)
    return Table("Scores by class", frame, "Each class against all the others.", help_by_title(METRICS))


def prediction_columns(labels: Sequence[str], scores: ClassScores, entries: np.ndarray) -> pd.DataFrame:
    heading = "P" if scores.are_risks else "Score"
    names = [f"{heading}({label})" for label in labels]
    frame = pd.DataFrame(scores.prediction.probabilities[entries], columns=names)
    frame.insert(0, "Predicted", pd.Categorical.from_codes(scores.prediction.classes[entries], list(labels)))
    frame.insert(0, "Actual", pd.Categorical.from_codes(scores.tested.truth[entries], list(labels)))
    return frame


def answer_table(labels: Sequence[str], scores: ClassScores) -> Table:
    """Return the first patient's probability of each class."""
    heading = "Probability" if scores.are_risks else "Score"
    frame = pd.DataFrame({"Class": labels, heading: scores.prediction.probabilities[0]})
    return Table("Prediction", frame, "" if scores.are_risks else "Scores rank patients. They are not risks.")
