"""How much each tested row adds to a score, to first order. A score's sampling variance follows from it."""

import numpy as np

from workbench.evaluation.patient_test import Influence
from workbench.outcomes.classes.confusion import Margins, margin_scores
from workbench.outcomes.classes.curves import placements
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.patients import ClassPatients
from workbench.outcomes.classes.scores import ClassScores

NUDGE = 1e-7
"""The share of all rows by which a count is moved, to find a score's slope."""


def influence(scores: ClassScores, metric: str, positive: int | None, patients: ClassPatients) -> Influence:
    """Return the metric's influence function at each scored entry. Its value is NaN if the metric is undefined."""
    value = scores.metric(metric, positive)
    if np.isnan(value):
        return Influence(value, np.zeros(len(scores.tested.scored)), 0.0)
    if metric == "auc":
        return Influence(value, *_on_auc(scores, positive, patients))
    if metric in LOSSES:
        weights = scores.tested.weights_of(scores.tested.scored)
        losses = scores.losses(metric, scores.tested.scored)
        return Influence(value, weights * (losses - value) / weights.sum(), 0.0)
    return Influence(value, *_on_decisions(scores, metric, positive, patients))


def _on_auc(scores: ClassScores, positive: int | None, patients: ClassPatients) -> tuple[np.ndarray, float]:
    """Return the parts and the step of the AUC. The parts are those of DeLong's variance."""
    tested = scores.tested
    scored = tested.scored
    labels = scores.ranked_labels(positive)
    parts = np.zeros(len(scored))
    step = 0.0
    for label in labels:
        is_event = tested.truth[scored] == label
        risks = scores.prediction.probabilities[scored, label]
        placed, share = placements(is_event, risks, scores.pools.number[scored], tested.weights_of(scored))
        parts += share * (placed - scores.class_auc[label])
        # A patient who is got wrong is put among the other class, and loses half their pairs.
        step = max(step, patients.typical(share * is_event) / 2, patients.typical(share * ~is_event) / 2)
    return parts / len(labels), step / len(labels)


def _on_decisions(
    scores: ClassScores, metric: str, positive: int | None, patients: ClassPatients
) -> tuple[np.ndarray, float]:
    """Return the parts and the step of a score of the confusion matrix."""
    tested = scores.tested
    margins = Margins.of(scores.confusion)
    counts = np.concatenate(margins)
    nudge = NUDGE * margins.actual.sum()
    # The first row is left as it is, and each later one has one count nudged.
    nudged = counts + nudge * np.eye(len(counts) + 1, len(counts), -1)
    values = margin_scores(Margins(*np.split(nudged, 3, axis=1)), positive)[metric]
    per_hit, per_actual, per_said = np.split((values[1:] - values[0]) / nudge, 3)
    per_cell = per_actual[:, None] + per_said + np.diag(per_hit)

    weights = tested.weights_of(tested.scored)
    parts = weights * per_cell[tested.truth[tested.scored], scores.prediction.classes[tested.scored]]
    possible = per_cell[np.ix_(margins.actual > 0, margins.said > 0)]
    return parts, float(np.ptp(possible, axis=1).max()) * patients.typical(weights)
