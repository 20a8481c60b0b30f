"""Real learners that are quick enough to be cross-validated many thousands of times.

Each takes the inputs, the outcomes (0 or 1) and a matrix with a row of training weights for each fold, in which a
held-out row has 0. It returns every fold's risks for all rows.
"""

import numpy as np
from numba import njit
from scipy.special import expit

NEWTON_STEPS = 5
DEPTH = 3


def logistic(X: np.ndarray, y: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Return the risks of a logistic regression with scikit-learn's default penalty. It is stable."""
    design = np.column_stack([np.ones(len(X)), X])
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(X), -1)
    penalty = np.append(1e-3, np.ones(size - 1))
    weights = np.zeros((len(training), size))
    for _ in range(NEWTON_STEPS):
        risks = expit(weights @ design.T)
        slope = (training * (y - risks)) @ design - penalty * weights
        curvature = ((training * risks * (1 - risks)) @ products).reshape(-1, size, size) + np.diag(penalty)
        weights += np.linalg.solve(curvature, slope[..., None])[..., 0]
    return expit(weights @ design.T)


def nearest(X: np.ndarray, y: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Return 0.9 where the nearest training row is an event, and otherwise 0.1. It is unstable."""
    squares = np.square(X).sum(axis=1)
    distances = squares - 2 * X @ X.T
    risks = np.zeros(training.shape)
    for fold, weights in enumerate(training):
        held_out = weights == 0
        closest = (distances[held_out] + np.where(held_out, np.inf, 0)).argmin(axis=1)
        risks[fold, held_out] = 0.1 + 0.8 * y[closest]
    return risks


def tree(X: np.ndarray, y: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Return the risks of an unpruned Gini tree of depth 3, with Laplace's correction. It is unstable."""
    return _grown(X, np.argsort(X, axis=0).T.copy(), y.astype(float), training)


@njit
def _grown(X: np.ndarray, orders: np.ndarray, y: np.ndarray, training: np.ndarray) -> np.ndarray:
    risks = np.empty(training.shape)
    for fold, weights in enumerate(training):
        node = np.zeros(len(y), np.intp)
        for _ in range(DEPTH):
            columns, cuts = _best_cuts(X, orders, y, weights, node)
            for row, parent in enumerate(node):
                node[row] = 2 * parent + (X[row, columns[parent]] > cuts[parent])
        leaf_risks = (np.bincount(node, weights * y) + 1) / (np.bincount(node, weights) + 2)
        risks[fold] = leaf_risks[node]
    return risks


@njit
def _best_cuts(
    X: np.ndarray, orders: np.ndarray, y: np.ndarray, weights: np.ndarray, node: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the column and the value at which each node is best cut."""
    sizes = np.bincount(node, weights)
    events = np.bincount(node, weights * y)
    gains = np.full(len(sizes), 1e-9)
    columns = np.zeros(len(sizes), np.intp)
    cuts = np.full(len(sizes), np.inf)
    for column, order in enumerate(orders):
        size_below = np.zeros(len(sizes))
        events_below = np.zeros(len(sizes))
        for row in order:
            leaf = node[row]
            size_below[leaf] += weights[row]
            events_below[leaf] += weights[row] * y[row]
            size_above = sizes[leaf] - size_below[leaf]
            if weights[row] and size_above > 1e-9:
                excess = events_below[leaf] - size_below[leaf] * events[leaf] / sizes[leaf]
                gain = excess**2 / (size_below[leaf] * size_above)
                if gain > gains[leaf]:
                    gains[leaf] = gain
                    columns[leaf] = column
                    cuts[leaf] = X[row, column]
    return columns, cuts
