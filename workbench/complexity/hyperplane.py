"""The hyperplane of least hinge loss, by a primal-dual interior-point method.

With Z the rows times their signs, the primal minimises Σ loss where Z·w + loss − surplus = 1, and the dual
maximises Σ a where Zᵀ·a = 0 and 0 ≤ a ≤ 1. A step solves one system of columns × columns, and some fifteen
steps do. Unlike a library's solver it can be stopped between them, and ends as soon as the classes are divided.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from workbench.engine.control import StopFlag

Design: TypeAlias = np.ndarray | sparse.csr_array
Solver: TypeAlias = Callable[[np.ndarray], np.ndarray]

ZERO = 1e-6
"""A score this small is on the hyperplane."""
TOLERANCE, MOST_STEPS = 1e-8, 200
RIDGE = 1e-13
"""Keeps the system solvable when columns depend on each other, as indicators do."""
OPPOSITE = np.array([[1.0], [-1.0]])


def dense(X: Design) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def hinge_loss(margins: np.ndarray) -> float:
    return np.maximum(1 - margins, 0).mean()


def best_scores(X: Design, signs: np.ndarray, stop: StopFlag) -> np.ndarray:
    """w·x + b for each row."""
    Z, rows = _signed(X, signs), len(signs)
    best = np.zeros(rows)
    dual = np.full((2, rows), 0.5)  # a, and 1 − a
    slack = np.repeat([[1.0], [2.0]], rows, axis=1)  # surplus, and loss
    for _ in range(MOST_STEPS):
        stop.check()
        dual, slack = _step(Z, dual, slack)
        margins = 1 + slack[0] - slack[1]
        if margins.min() > ZERO:
            return signs * np.maximum(margins / margins.min(), 1)
        best = min(margins, best, key=hinge_loss)
        if np.vdot(dual, slack) < TOLERANCE * rows:
            break
    return signs * best


def _signed(X: Design, signs: np.ndarray) -> Design:
    """Z, or other columns that can give the same scores."""
    if not isinstance(X, np.ndarray):
        return sparse.diags_array(signs) @ sparse.hstack([X, np.ones((len(signs), 1))], format="csr")
    X = X - X[0]  # Far from its origin, a column would pass for the intercept.
    Z = np.column_stack([X[:, X.any(axis=0)], np.ones(len(X))]) * signs[:, None]
    if Z.shape[1] <= len(Z):
        return Z
    # Directions that are mere rounding error must go, or they would tell identical rows apart.
    sizes, directions = np.linalg.eigh(Z @ Z.T)
    return directions[:, sizes > 1e-12 * sizes[-1]]


def _step(Z: Design, dual: np.ndarray, slack: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mehrotra's: a trial aimed at the optimum shows how far to aim in earnest."""
    ratios = slack / dual
    weights = 1 / (ratios[0] + ratios[1])
    solve = _solver(Z, weights)

    def towards(shift: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Newton's direction for changing `dual × slack` by `dual × shift`."""
        pull = shift[0] - shift[1]
        change = OPPOSITE * weights * (pull - Z @ solve(Z.T @ (weights * pull + dual[0])))
        return change, shift - ratios * change

    of_dual, of_slack = towards(-slack)
    gap = np.vdot(dual, slack)
    trial_gap = np.vdot(_moved(dual, of_dual), _moved(slack, of_slack))
    aim = (trial_gap / gap) ** 3 * gap / dual.size
    of_dual, of_slack = towards((aim - of_dual * of_slack) / dual - slack)
    return _moved(dual, of_dual), _moved(slack, of_slack)


def _moved(values: np.ndarray, change: np.ndarray) -> np.ndarray:
    """As far along `change` as keeps every value above 0."""
    return values + change / max(1, -(change / values).min() / 0.99)


def _solver(Z: Design, weights: np.ndarray) -> Solver:
    """For systems with the matrix Zᵀ·diag(weights)·Z."""
    if isinstance(Z, np.ndarray):
        scaled = Z * np.sqrt(weights)[:, None]
        normal = scaled.T @ scaled
        normal.flat[:: len(normal) + 1] = normal.diagonal() * (1 + RIDGE) + np.finfo(float).tiny
        return partial(np.linalg.solve, normal)
    system = (Z.T @ sparse.diags_array(weights) @ Z).tocsc()
    system.setdiag(system.diagonal() * (1 + RIDGE))
    return splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
