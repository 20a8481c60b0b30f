"""How well all the models of a run rank the patients for one class: ROC and precision-recall curves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.display.chart import Chart, legend_beside, short, unit_square
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.evaluation.evaluation import Evaluation
from workbench.evaluation.model_lines import ModelLine, model_lines, points_table
from workbench.outcomes.classes.curves import ROC_GRID, mean_roc, precision_recall
from workbench.outcomes.classes.pools import Pools, pair_counts, share_of
from workbench.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 2000


def class_name(result: Evaluation, label: int) -> str:
    return list(result.data.class_counts)[label]


def roc_table(result: Evaluation, label: int, titles: bool = True) -> Table:
    curves = {line: pd.DataFrame(points) for line, points in _roc_curves(result, label, titles).items()}
    return points_table(f"ROC curves for '{class_name(result, label)}'", curves)


def roc_chart(result: Evaluation, label: int) -> Chart:
    """Return every model's ROC curve for one class against the rest."""
    curves = _roc_curves(result, label, titles=True)
    event = class_name(result, label)

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, "1 − specificity", f"Sensitivity for '{short(event)}'")
        for line, points in curves.items():
            legend = f"{line.short_name}, AUC {line.scores.class_auc[label]:.3f}"
            axes.plot(*points.values(), label=legend, **line.style)
        legend_beside(axes)

    notes = [_unranked_note(result)]
    if len(result.tested.folds) > 1:
        notes.insert(0, "Curves are averaged over the folds, each by its pairs of patients.")
    return Chart(f"ROC curves for '{event}'", draw, " ".join(notes).strip(), height=2.7)


def _roc_curves(result: Evaluation, label: int, titles: bool) -> dict[ModelLine, dict[str, np.ndarray]]:
    is_event = _events(result, label)
    tested = result.tested
    pools = Pools(tested).entries
    if not pair_counts(tested, pools, len(result.data.class_counts))[:, label].any():
        raise Refusal(
            f"No fold holds rows both with and without '{class_name(result, label)}'. Use fewer folds."
        )
    curves = {}
    for line in model_lines(result, titles):
        if line.scores.ranks:
            curve = mean_roc(is_event, line.scores.prediction.probabilities[:, label], pools, tested.weights)
            assert curve is not None, "a pool has both classes"
            curves[line] = {"1 − specificity": np.append(0, ROC_GRID), "Sensitivity": np.append(0, curve)}
    return curves


def precision_recall_table(result: Evaluation, label: int, titles: bool = True) -> Table:
    curves = {line: pd.DataFrame(points) for line, points in _precision_curves(result, label, titles).items()}
    return points_table(f"Precision-recall curves for '{class_name(result, label)}'", curves)


def precision_recall_chart(result: Evaluation, label: int) -> Chart:
    curves = _precision_curves(result, label, titles=True)
    event = class_name(result, label)

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, f"Sensitivity for '{short(event)}'", "PPV")
        for line, points in curves.items():
            axes.step(*points.values(), label=line.short_name, **line.style)
        legend_beside(axes)

    note = f"All folds' predictions together. The baseline is the class's share. {_unranked_note(result)}"
    return Chart(f"Precision-recall curves for '{event}'", draw, note.strip(), height=2.7)


def _precision_curves(result: Evaluation, label: int, titles: bool) -> dict[ModelLine, dict[str, np.ndarray]]:
    tested = result.tested
    is_event = _events(result, label)[tested.scored]
    weights = tested.weights_of(tested.scored)
    curves = {}
    for line in model_lines(result, titles):
        if line.is_baseline:
            curves[line] = {"Sensitivity": np.array([0.0, 1.0]), "PPV": np.full(2, share_of(tested, label))}
        elif line.scores.ranks:
            risks = line.scores.prediction.probabilities[tested.scored, label]
            found, ppv = precision_recall(is_event, risks, weights)
            kept = np.unique(np.linspace(0, len(found) - 1, MOST_POINTS).astype(int))
            curves[line] = {"Sensitivity": np.append(0, found[kept]), "PPV": np.append(ppv[0], ppv[kept])}
    return curves


def _unranked_note(result: Evaluation) -> str:
    names = [model.configured.title for model in result.models if model.scores and not model.scores.ranks]
    return f"Left out, as giving only labels: {quoted(names)}." if names else ""


def _events(result: Evaluation, label: int) -> np.ndarray:
    """Return whether each entry has the class, or refuse if the entries cannot be ranked."""
    if not result.tested.ranked:
        raise Refusal(
            "Rows that are tested one at a time cannot be ranked. Cross-validate to see this curve."
        )
    if not 0 < share_of(result.tested, label) < 1:
        raise Refusal(f"This curve needs tested rows both with and without '{class_name(result, label)}'.")
    return result.tested.truth == label
