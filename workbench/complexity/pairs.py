"""F1 to F3 and L1 to L3, which look at two classes at a time."""

import numpy as np
from scipy import sparse

from workbench.complexity.hyperplane import ZERO, Design, best_scores, dense, hinge_loss
from workbench.complexity.points import Points
from workbench.complexity.sampling import Blends
from workbench.engine.control import StopFlag

HIGHEST_F1 = 1000.0
BLOCK = 256
"""Columns that are made dense at a time."""


def pair_measures(
    points: Points, members: list[np.ndarray], pairs: np.ndarray, blends: Blends, stop: StopFlag
) -> dict[str, float]:
    design, scores, found = _design(points), np.zeros(len(points.y)), []
    for pair in pairs:
        first, second = (members[label] for label in pair)
        rows = np.concatenate([first, second])
        X = _compact(design[rows])
        f1, f2, f3 = _overlap(X, len(first), stop)
        l1 = l2 = l3 = 0.0
        if f3 < 1:  # Otherwise one column divides the pair, and its blends too.
            in_second = points.y[rows] == pair[1]
            signs = np.where(in_second, 1.0, -1.0)
            scores[rows] = best_scores(X, signs, stop)
            # A linear score of a blend is the blend of the scores.
            one, other, share = (part[pair] for part in blends)
            blended = share * scores[one] + (1 - share) * scores[other]
            l1 = hinge_loss(signs * scores[rows])
            l2 = np.mean((scores[rows] > ZERO) != in_second)
            l3 = np.mean((blended > ZERO) != [[False], [True]])
        found.append((1 / (1 + f1), f2, f3, l1, l2, l3))
    means = dict(zip(("F1", "F2", "F3", "L1", "L2", "L3"), np.mean(found, axis=0), strict=True))
    return means | {"F1": min(1 / means["F1"] - 1, HIGHEST_F1)}


def _design(points: Points) -> Design:
    """Rows × columns, with an indicator for each label. Its height matters to none of these measures."""
    if not len(points.codes):
        return np.ascontiguousarray(points.numbers.T)
    rows = np.indices(points.codes.shape)[1].ravel()
    indicators = sparse.csr_array((np.ones(len(rows)), (rows, points.codes.ravel())))
    return _compact(sparse.hstack([sparse.csr_array(points.numbers.T), indicators], format="csr"))


def _compact(X: Design) -> Design:
    """Sparse only if that pays, once the labels that these rows lack are gone."""
    if isinstance(X, np.ndarray):
        return X
    X = X[:, np.flatnonzero(np.bincount(X.indices))]
    return X if X.shape[1] > BLOCK and X.nnz < 0.1 * np.prod(X.shape) else X.toarray()


def _overlap(X: Design, split: int, stop: StopFlag) -> tuple[float, float, float]:
    """F1, F2 and F3 of the rows before `split` against the rest."""
    f1, f2, f3 = 0.0, 1.0, 0.0
    for start in range(0, X.shape[1], BLOCK):
        stop.check()
        block = dense(X[:, start : start + BLOCK]).T.copy()
        span = np.ptp(block, axis=1)
        block, span = block[span > 0], span[span > 0]
        a, b = block[:, :split], block[:, split:]
        low, high = np.maximum(a.min(axis=1), b.min(axis=1)), np.minimum(a.max(axis=1), b.max(axis=1))
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            ratios = (a.mean(axis=1) - b.mean(axis=1)) ** 2 / (_variance(a) + _variance(b))
        f1 = np.fmax.reduce(ratios, initial=f1)
        f2 *= np.prod(np.maximum(high - low, 0) / span)
        f3 = ((block < low[:, None]) | (block > high[:, None])).mean(axis=1).max(initial=f3)
    return min(f1, HIGHEST_F1), f2, f3


def _variance(columns: np.ndarray) -> np.ndarray:
    return columns.var(axis=1, ddof=min(1, columns.shape[1] - 1))
