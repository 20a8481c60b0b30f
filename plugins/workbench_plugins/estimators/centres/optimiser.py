"""Teaching-learning-based optimisation (Rao, Savsani and Vakharia, 2011)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine import StopFlag


class Outcome(NamedTuple):
    population: np.ndarray
    best: np.ndarray
    history: np.ndarray
    """The best value at the start, and after each generation."""


def tlbo(
    objective: Callable[[np.ndarray], np.ndarray],
    population: np.ndarray,
    bounds: tuple[np.ndarray | float, np.ndarray | float],
    generations: int,
    rng: np.random.Generator,
    *,
    maximise: bool = False,
    teaching_factor: int | None = None,
    polish: Callable[[np.ndarray], np.ndarray] = lambda moved: moved,
    stop: StopFlag | None = None,
) -> Outcome:
    """Improve a population of learners, which lie along the first axis. `objective` values them all at once.

    In each generation every learner x tries two moves, and keeps each only if it is better for it:
    x + r (best − TF × mean), and x + r (x − p) for a random partner p, reversed if p is the better.
    r is uniform on [0, 1] for each coordinate. TF is `teaching_factor`, or else 1 or 2 at random.
    """
    learners, sign = np.array(population, dtype=float), -1 if maximise else 1
    costs, size = sign * objective(learners), len(learners)
    each, history = (size, *[1] * (learners.ndim - 1)), [costs.min()]

    def attempt(directions: np.ndarray) -> None:
        moved = polish(np.clip(learners + rng.random(learners.shape) * directions, *bounds))
        new_costs = sign * objective(moved)
        better = new_costs < costs
        learners[better], costs[better] = moved[better], new_costs[better]

    for _ in range(generations):
        if stop:
            stop.check()
        attempt(
            learners[costs.argmin()] - (teaching_factor or rng.integers(1, 3, each)) * learners.mean(axis=0)
        )
        if size > 1:
            partners = (np.arange(size) + rng.integers(1, size, size)) % size
            attempt(np.where(costs < costs[partners], 1, -1).reshape(each) * (learners - learners[partners]))
        history.append(costs.min())
    return Outcome(learners, learners[costs.argmin()], sign * np.array(history))
