"""How well scores rank patients: ROC and precision-recall curves."""

from collections.abc import Sequence

import numpy as np

ROC_GRID = np.linspace(0, 1, 401)


def auc(is_event: np.ndarray, scores: np.ndarray) -> float:
    """The area under the ROC curve; NaN unless there are both events and others."""
    if is_event.all() or not is_event.any():
        return np.nan
    found, false_alarms = _counts_by_threshold(is_event, scores)
    return float(np.trapezoid(found, false_alarms) / (found[-1] * false_alarms[-1]))


def mean_roc(is_event: np.ndarray, scores: np.ndarray, folds: Sequence[np.ndarray]) -> np.ndarray | None:
    """Sensitivity at each false-positive rate of `ROC_GRID`, averaged over the folds as AUC is."""
    curves = []
    for rows in folds:
        found, false_alarms = _counts_by_threshold(is_event[rows], scores[rows])
        if found[-1] and false_alarms[-1]:
            curves.append(np.interp(ROC_GRID, false_alarms / false_alarms[-1], found / found[-1]))
    return np.mean(curves, axis=0) if curves else None


def precision_recall(is_event: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sensitivity and PPV at each threshold, from the highest down."""
    found, false_alarms = (counts[1:] for counts in _counts_by_threshold(is_event, scores))
    return found / max(found[-1], 1), found / (found + false_alarms)


def _counts_by_threshold(is_event: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])) + 1, len(order))
    found = np.append(0.0, np.cumsum(is_event[order])[ends - 1])
    return found, np.append(0, ends) - found
