"""Teaching-learning-based optimisation (Rao, Savsani and Vakharia, 2011)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine import StopFlag


class Optimised(NamedTuple):
    """The learners after the last generation, and the best of them."""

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
) -> Optimised:
    """Improve a population of learners by having them learn from the best of them and from each other.

    In each generation every learner x tries two moves, and keeps each only if its own value improves:

        teacher phase:  x + r (best − TF × mean)
        learner phase:  x + r (x − p) for a random partner p, or x + r (p − x) unless x is the better

    r is uniform on [0, 1], and is drawn anew for each coordinate.

    Args:
        objective: Returns the value of each learner in a population.
        population: The learners to start from, along the first axis.
        bounds: The lowest and highest coordinates, to which a move is clipped.
        generations: The number of times that both phases are run.
        rng: The source of all random draws.
        maximise: Whether a higher value is the better.
        teaching_factor: TF. With `None`, it is 1 or 2 at random for each move.
        polish: Improves the moved learners before they are valued.
        stop: A flag that is checked before each generation.
    """
    learners = np.array(population, dtype=float)
    size = len(learners)
    sign = -1 if maximise else 1
    costs = sign * objective(learners)
    history = [costs.min()]
    one_per_learner = (size,) + (1,) * (learners.ndim - 1)  # a shape that broadcasts over the coordinates

    def attempt(directions: np.ndarray) -> None:
        moves = rng.random(learners.shape) * directions
        moved = polish(np.clip(learners + moves, *bounds))
        new_costs = sign * objective(moved)
        is_better = new_costs < costs
        learners[is_better] = moved[is_better]
        costs[is_better] = new_costs[is_better]

    def teacher_phase() -> None:
        teacher = learners[costs.argmin()]
        factor = teaching_factor or rng.integers(1, 3, one_per_learner)
        attempt(teacher - factor * learners.mean(axis=0))

    def learner_phase() -> None:
        partners = (np.arange(size) + rng.integers(1, size, size)) % size  # never the learner itself
        away_or_towards = np.where(costs < costs[partners], 1, -1).reshape(one_per_learner)
        attempt(away_or_towards * (learners - learners[partners]))

    for _ in range(generations):
        if stop:
            stop.check()
        teacher_phase()
        if size > 1:
            learner_phase()
        history.append(costs.min())
    return Optimised(learners, best=learners[costs.argmin()], history=sign * np.array(history))
