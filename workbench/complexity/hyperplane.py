"""The hyperplane of least hinge loss, by a primal-dual interior-point method.

With Z the rows times their signs, the primal minimises Σ loss where Z·w + loss − surplus = 1, and the dual
maximises Σ a where Zᵀ·a = 0 and 0 ≤ a ≤ 1. A step solves one system of columns × columns, and some fifteen
steps do. Unlike a library's solver it can be stopped between them, and ends as soon as the classes are divided.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from workbench.engine.control import StopFlag

Design: TypeAlias = np.ndarray | sparse.csr_array
Solver: TypeAlias = Callable[[np.ndarray], np.ndarray]

ZERO = 1e-6
"""A score this small is on the hyperplane."""
TOLERANCE = 1e-8
MOST_STEPS = 200
RIDGE = 1e-13
"""It keeps the system solvable when columns depend on each other, as indicators do."""
NEGLIGIBLE_SIZE = 1e-12
"""A direction this much smaller than the largest is mere rounding error."""
SHORT_OF_ZERO = 0.99
"""A step takes a value at most this share of the way to 0."""
OPPOSITE = np.array([[1.0], [-1.0]])
"""Whatever a gains, 1 − a loses."""


class _Variables(NamedTuple):
    """The method's variables, or a change in them. Each array is 2 × rows."""

    dual: np.ndarray
    """a, and 1 − a."""
    slack: np.ndarray
    """The surplus, and the loss."""

    @property
    def gap(self) -> float:
        """The duality gap, which is 0 at the optimum."""
        return np.vdot(self.dual, self.slack)

    def moved(self, change: "_Variables") -> "_Variables":
        return _Variables(_moved(self.dual, change.dual), _moved(self.slack, change.slack))


def dense(X: Design) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def hinge_loss(margins: np.ndarray) -> float:
    """Return the mean of max(0, 1 − margin), where a margin is a row's score times its sign."""
    return np.maximum(1 - margins, 0).mean()


def best_scores(X: Design, signs: np.ndarray, stop: StopFlag) -> np.ndarray:
    """Return each row's score w·x + b under the hyperplane of least hinge loss. `signs` are the classes, ±1."""
    Z = _signed(X, signs)
    rows = len(signs)
    best_margins = np.zeros(rows)
    variables = _Variables(dual=np.full((2, rows), 0.5), slack=np.repeat([[1.0], [2.0]], rows, axis=1))
    for _ in range(MOST_STEPS):
        stop.check()
        variables = _step(Z, variables)
        surplus, loss = variables.slack
        margins = 1 + surplus - loss
        if margins.min() > ZERO:  # the classes are divided, so a steeper hyperplane has no loss at all
            return signs * np.maximum(margins / margins.min(), 1)
        best_margins = min(margins, best_margins, key=hinge_loss)
        if variables.gap < TOLERANCE * rows:
            break
    return signs * best_margins


def _signed(X: Design, signs: np.ndarray) -> Design:
    """Return Z with a column for the intercept, or fewer columns that can give the same scores."""
    if not isinstance(X, np.ndarray):
        return sparse.diags_array(signs) @ sparse.hstack([X, np.ones((len(signs), 1))], format="csr")
    X = X - X[0]  # Far from its origin, a column would pass for the intercept.
    varying = X[:, X.any(axis=0)]
    Z = np.column_stack([varying, np.ones(len(X))]) * signs[:, None]
    if Z.shape[1] <= len(Z):
        return Z
    # Directions that are mere rounding error must go, or they would tell identical rows apart.
    sizes, directions = np.linalg.eigh(Z @ Z.T)
    return directions[:, sizes > NEGLIGIBLE_SIZE * sizes[-1]]


def _step(Z: Design, variables: _Variables) -> _Variables:
    """Take one step of Mehrotra's method: a trial aimed at the optimum shows how far to aim in earnest."""
    dual, slack = variables
    ratios = slack / dual
    weights = 1 / (ratios[0] + ratios[1])
    solve = _solver(Z, weights)

    def direction(shift: np.ndarray) -> _Variables:
        """Return Newton's direction for changing `dual × slack` by `dual × shift`."""
        pull = shift[0] - shift[1]
        hyperplane_change = solve(Z.T @ (weights * pull + dual[0]))
        dual_change = OPPOSITE * weights * (pull - Z @ hyperplane_change)
        return _Variables(dual_change, slack=shift - ratios * dual_change)

    trial = direction(-slack)
    gap = variables.gap
    trial_gap = variables.moved(trial).gap
    aim = (trial_gap / gap) ** 3 * gap / dual.size
    corrected = direction((aim - trial.dual * trial.slack) / dual - slack)
    return variables.moved(corrected)


def _moved(values: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Return the values after as much of `change` as keeps every one of them above 0."""
    steepest_fall = -(change / values).min()
    return values + change / max(1, steepest_fall / SHORT_OF_ZERO)


def _solver(Z: Design, weights: np.ndarray) -> Solver:
    """Return a function that solves systems with the matrix Zᵀ·diag(weights)·Z."""
    if isinstance(Z, np.ndarray):
        scaled = Z * np.sqrt(weights)[:, None]
        normal = scaled.T @ scaled
        np.fill_diagonal(normal, normal.diagonal() * (1 + RIDGE) + np.finfo(float).tiny)
        return partial(np.linalg.solve, normal)
    system = (Z.T @ sparse.diags_array(weights) @ Z).tocsc()
    system.setdiag(system.diagonal() * (1 + RIDGE))
    return splu(system, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
