"""F1 to F3 and L1 to L3, which look at two classes at a time."""

import numpy as np
from scipy import sparse

from workbench.complexity.hyperplane import ZERO, Design, best_scores, dense, hinge_loss
from workbench.complexity.points import Points
from workbench.complexity.sampling import Blends
from workbench.engine.control import StopFlag

HIGHEST_F1 = 1000.0
BLOCK = 256
"""The number of columns that are made dense at a time."""
SPARSE_BELOW = 0.1
"""A wide table stays sparse if less than this share of its values is other than 0."""


def pair_measures(
    points: Points, rows_by_class: list[np.ndarray], pairs: np.ndarray, blends: Blends, stop: StopFlag
) -> dict[str, float]:
    """Return these measures, as means over the `pairs` of classes.

    F1: the largest, over the columns, of (mean₁ − mean₂)² / (variance₁ + variance₂).
    F2: the product, over the columns, of the range that the classes share divided by their whole range.
    F3: the largest share of rows that one column puts outside the shared range.
    L1: the least hinge loss of any hyperplane.
    L2, L3: the share of the rows, and of the blends, on the wrong side of that hyperplane.

    F1 is averaged as 1 / (1 + F1), so that one easy pair cannot swamp the others.
    """
    design = _design(points)
    scores = np.zeros(len(points.y))
    by_pair = []
    for pair in pairs:
        first_rows, second_rows = (rows_by_class[label] for label in pair)
        rows = np.concatenate([first_rows, second_rows])
        X = _compact(design[rows])
        f1, f2, f3 = _overlap(X, len(first_rows), stop)
        linear = (0.0, 0.0, 0.0)
        if f3 < 1:  # Otherwise one column divides the pair, and its blends too.
            signs = np.where(points.y[rows] == pair[1], 1.0, -1.0)
            scores[rows] = best_scores(X, signs, stop)
            # A linear score of a blend is the blend of the scores.
            first, second, share = (part[pair] for part in blends)
            blend_scores = share * scores[first] + (1 - share) * scores[second]
            linear = _linear_measures(scores[rows], signs, blend_scores)
        by_pair.append((1 / (1 + f1), f2, f3, *linear))
    inverse_f1, f2, f3, l1, l2, l3 = np.mean(by_pair, axis=0)
    return {"F1": min(1 / inverse_f1 - 1, HIGHEST_F1), "F2": f2, "F3": f3, "L1": l1, "L2": l2, "L3": l3}


def _linear_measures(
    scores: np.ndarray, signs: np.ndarray, blend_scores: np.ndarray
) -> tuple[float, float, float]:
    """Return L1, L2 and L3. `blend_scores` has a row for the first class's blends, and one for the second's."""
    is_wrong = (scores > ZERO) != (signs > 0)
    is_second_class = np.array([[False], [True]])
    blend_is_wrong = (blend_scores > ZERO) != is_second_class
    return hinge_loss(signs * scores), is_wrong.mean(), blend_is_wrong.mean()


def _design(points: Points) -> Design:
    """Return the points as rows × columns, with an indicator for each label.

    An indicator's height matters to none of these measures, so it is 1.
    """
    if not len(points.codes):
        return np.ascontiguousarray(points.numbers.T)
    rows = np.tile(np.arange(len(points.y)), len(points.codes))
    indicators = sparse.csr_array((np.ones(len(rows)), (rows, points.codes.ravel())))
    return _compact(sparse.hstack([sparse.csr_array(points.numbers.T), indicators], format="csr"))


def _compact(X: Design) -> Design:
    """Drop the empty columns of a sparse table, and make it dense unless staying sparse pays."""
    if isinstance(X, np.ndarray):
        return X
    X = X[:, np.flatnonzero(np.bincount(X.indices))]
    if X.shape[1] > BLOCK and X.nnz < SPARSE_BELOW * np.prod(X.shape):
        return X
    return X.toarray()


def _overlap(X: Design, split: int, stop: StopFlag) -> tuple[float, float, float]:
    """Return F1, F2 and F3 of the rows before `split` against the rest."""
    f1 = 0.0
    f2 = 1.0
    f3 = 0.0
    for start in range(0, X.shape[1], BLOCK):
        stop.check()
        columns = dense(X[:, start : start + BLOCK]).T.copy()
        whole_range = np.ptp(columns, axis=1)
        varies = whole_range > 0
        columns = columns[varies]
        first = columns[:, :split]
        second = columns[:, split:]

        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            ratios = (first.mean(axis=1) - second.mean(axis=1)) ** 2 / (_variance(first) + _variance(second))
        f1 = np.fmax.reduce(ratios, initial=f1)

        shared_low = np.maximum(first.min(axis=1), second.min(axis=1))
        shared_high = np.minimum(first.max(axis=1), second.max(axis=1))
        f2 *= np.prod(np.maximum(shared_high - shared_low, 0) / whole_range[varies])

        is_outside = (columns < shared_low[:, None]) | (columns > shared_high[:, None])
        f3 = is_outside.mean(axis=1).max(initial=f3)
    return min(f1, HIGHEST_F1), f2, f3


def _variance(columns: np.ndarray) -> np.ndarray:
    """Return each column's sample variance, which is 0 for a single row."""
    rows = columns.shape[1]
    return columns.var(axis=1, ddof=1 if rows > 1 else 0)
