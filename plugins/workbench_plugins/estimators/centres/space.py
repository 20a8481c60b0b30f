"""A table in which centres move."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import kmeans_plusplus

from workbench.engine import StopFlag
from workbench_plugins.estimators.centres.steps import HARD, step

CREEPING = 0.01
"""Once no fuzzy membership changes by more, the centres move slowly enough to be extrapolated."""


class Settled(NamedTuple):
    objective: float
    centres: np.ndarray
    iterations: int


class Space:
    def __init__(self, X: np.ndarray, fuzziness: float, stop: StopFlag | None = None) -> None:
        if fuzziness < 1:
            raise ValueError("fuzziness must be above 1.")
        self.X, self.columns = X, np.ascontiguousarray(X.T)
        self.fuzziness, self.stop = float(fuzziness), stop or StopFlag()
        self._memberships = np.zeros((0, len(X)))

    def step(self, centres: np.ndarray) -> tuple[float, np.ndarray, float]:
        self.stop.check()
        if centres.shape[1:] != self.X.shape[1:]:
            raise ValueError("The centres must have the table's columns.")
        if len(self._memberships) != len(centres):
            self._memberships = np.zeros((len(centres), len(self.X)))
        return step(
            self.columns, np.ascontiguousarray(centres, dtype=float), self.fuzziness, self._memberships
        )

    def memberships(self, centres: np.ndarray) -> np.ndarray:
        self.step(centres)
        return self._memberships.T.copy()

    def settle(
        self, centres: np.ndarray, tolerance: float = 2e-5, most: int = 300, leaps: bool = True
    ) -> Settled:
        """Alternate memberships and centres until no membership changes by more than `tolerance`."""
        objective, following, _ = self.step(centres)
        for iteration in range(1, most + 1):  # noqa: B007
            earlier, centres = centres, following
            objective, following, change = self.step(centres)
            if change <= tolerance:
                break
            if leaps and self.fuzziness != HARD and change < CREEPING:
                centres, objective, following = self._leap(earlier, centres, following, objective)
        return Settled(objective, centres, iteration)

    def _leap(
        self, first: np.ndarray, second: np.ndarray, third: np.ndarray, objective: float
    ) -> tuple[np.ndarray, float, np.ndarray]:
        """Skip to where three successive centres are heading, by SQUAREM (Varadhan and Roland, 2008).

        If that is worse than `objective`, which is `second`'s, go on from `third`. Returns the centres, their
        objective and the next centres.
        """
        move, bend = second - first, third - 2 * second + first
        length = np.clip(np.linalg.norm(move) / (np.linalg.norm(bend) + 1e-300), 1, 100)
        for centres in (first + 2 * length * move + length**2 * bend, third):
            found, following, _ = self.step(centres)
            if found <= objective:
                break
        return centres, found, following

    def starts(self, k: int, count: int, rng: np.random.Generator, tolerance: float = 2e-5) -> list[Settled]:
        """Runs from k-means++ starts, best first."""
        seeds = rng.integers(2**31, size=count).tolist()
        runs = [self.settle(kmeans_plusplus(self.X, k, random_state=seed)[0], tolerance) for seed in seeds]
        return sorted(runs, key=lambda run: run.objective)

    def classes_of(self, centres: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With a centre for each class: the matching that makes the most rows right, and each row's class by it."""
        nearest, k = self.memberships(centres).argmax(axis=1), len(centres)
        counts = np.bincount(nearest * k + y, minlength=k * k).reshape(k, k)
        owners = linear_sum_assignment(counts, maximize=True)[1]
        return owners, owners[nearest]
