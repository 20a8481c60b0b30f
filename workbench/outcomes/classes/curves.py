"""How well scores rank patients: ROC and precision-recall curves, and the pairs behind the AUC."""

from collections.abc import Sequence

import numpy as np

ROC_GRID = np.linspace(0, 1, 401)


def auc(is_event: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Return the area under the ROC curve; NaN unless there are both events and others."""
    if is_event.all() or not is_event.any():
        return np.nan
    found, false_alarms = _counts_by_threshold(is_event, scores, weights)
    return float(np.trapezoid(found, false_alarms) / (found[-1] * false_alarms[-1]))


def mean_roc(
    is_event: np.ndarray, scores: np.ndarray, pools: Sequence[np.ndarray], weights: np.ndarray | None = None
) -> np.ndarray | None:
    """Return the sensitivity at each false-positive rate of `ROC_GRID`, or `None` if no pool has both classes.

    Each pool's curve counts by its pairs of an event and another row, so the area under the mean is the AUC.
    """
    curves = []
    pairs = []
    for rows in pools:
        pool_weights = None if weights is None else weights[rows]
        found, false_alarms = _counts_by_threshold(is_event[rows], scores[rows], pool_weights)
        if found[-1] and false_alarms[-1]:
            curves.append(np.interp(ROC_GRID, false_alarms / false_alarms[-1], found / found[-1]))
            pairs.append(found[-1] * false_alarms[-1])
    return np.average(curves, axis=0, weights=pairs) if curves else None


def precision_recall(
    is_event: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sensitivity and the PPV at each threshold, from the highest down. There must be an event."""
    found, false_alarms = (counts[1:] for counts in _counts_by_threshold(is_event, scores, weights))
    return found / found[-1], found / (found + false_alarms)


def placements(
    is_event: np.ndarray, scores: np.ndarray, pool: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each row, how many of its pairs are ranked rightly, as a share; and its share of all pairs.

    A pair is an event and another row with the same number in `pool`, and a tie is half right. The AUC is the
    product of the two arrays, summed over the events or over the others.
    """
    order = np.argsort(scores)
    narrow_pool = pool[order].astype(np.min_scalar_type(pool.max()))  # which gets a radix sort
    order = order[np.argsort(narrow_pool, kind="stable")]
    is_event = is_event[order]
    pool = pool[order]
    weights = weights[order]
    tie = np.append(0, np.cumsum((np.diff(scores[order]) != 0) | (np.diff(pool) != 0)))

    def below(side: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return how much of a side each row outscores in its pool, and how much of it the pool holds."""
        tied = np.bincount(tie, side * weights)
        totals = np.bincount(pool, side * weights)
        return (np.cumsum(tied) - tied / 2)[tie] - (np.cumsum(totals) - totals)[pool], totals[pool]

    events_below, events = below(is_event)
    others_below, others = below(~is_event)
    rivals = np.where(is_event, others, events)
    right = np.where(is_event, others_below, events - events_below)
    pairs = weights * rivals

    placed = np.empty(len(order))
    placed[order] = right / np.where(rivals > 0, rivals, 1)
    share = np.empty(len(order))
    share[order] = pairs / pairs[is_event].sum()
    return placed, share


def _counts_by_threshold(
    is_event: np.ndarray, scores: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the events and the others that reach each threshold, from above the highest score down."""
    order = np.argsort(-scores)
    last_of_ties = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    is_event = is_event[order]
    row_weights = 1.0 if weights is None else weights[order]
    found = np.cumsum(is_event * row_weights)[last_of_ties]
    false_alarms = np.cumsum(~is_event * row_weights)[last_of_ties]
    return np.append(0.0, found), np.append(0.0, false_alarms)
