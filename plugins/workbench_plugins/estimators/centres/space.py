"""A table in which centres move."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import kmeans_plusplus

from workbench.engine import StopFlag
from workbench_plugins.estimators.centres.steps import HARD, step

CREEPING = 0.01
"""Once no fuzzy membership changes by more, the centres move slowly enough to be extrapolated."""
LONGEST_LEAP = 100
TOLERANCE = 2e-5
"""The strictest of the tolerances that the TLBO study tries."""


class Settled(NamedTuple):
    """Where one run of k-means or fuzzy c-means ended."""

    objective: float
    centres: np.ndarray
    iterations: int


class Step(NamedTuple):
    """What one pass over the rows finds out about a set of centres."""

    objective: float
    next_centres: np.ndarray
    change: float
    """The largest change in a membership since the step before."""


class Space:
    """The rows `X`, among which centres move by k-means (a `fuzziness` of 1) or by fuzzy c-means."""

    def __init__(self, X: np.ndarray, fuzziness: float, stop: StopFlag | None = None) -> None:
        if fuzziness < 1:
            raise ValueError("fuzziness must be above 1.")
        self.X = X
        self.columns = np.ascontiguousarray(X.T)
        self.fuzziness = float(fuzziness)
        self.stop = stop or StopFlag()
        self._memberships = np.zeros((0, len(X)))

    def step(self, centres: np.ndarray) -> Step:
        """Share the rows among the centres, and find the weighted mean of each centre's rows."""
        self.stop.check()
        if centres.shape[1:] != self.X.shape[1:]:
            raise ValueError("The centres must have the table's columns.")
        if len(self._memberships) != len(centres):
            self._memberships = np.zeros((len(centres), len(self.X)))
        centres = np.ascontiguousarray(centres, dtype=float)
        return Step(*step(self.columns, centres, self.fuzziness, self._memberships))

    def memberships(self, centres: np.ndarray) -> np.ndarray:
        """Return each row's share in each cluster, as rows × centres."""
        self.step(centres)
        return self._memberships.T.copy()

    def settle(
        self, centres: np.ndarray, tolerance: float = TOLERANCE, most: int = 300, leaps: bool = True
    ) -> Settled:
        """Take up to `most` steps, until no membership changes by more than `tolerance`.

        With `leaps`, fuzzy centres that only creep are extrapolated.
        """
        objective, following, _ = self.step(centres)
        for iteration in range(1, most + 1):  # noqa: B007
            earlier = centres
            centres = following
            objective, following, change = self.step(centres)
            if change <= tolerance:
                break
            if leaps and self.fuzziness != HARD and change < CREEPING:
                centres, landed = self._leap(earlier, centres, following, objective)
                objective = landed.objective
                following = landed.next_centres
        return Settled(objective, centres, iteration)

    def _leap(
        self, first: np.ndarray, second: np.ndarray, third: np.ndarray, objective: float
    ) -> tuple[np.ndarray, Step]:
        """Return where three successive sets of centres are heading, and the step from there.

        This is SQUAREM (Varadhan and Roland, 2008). If that place is worse than `objective`, which is
        `second`'s, the search goes on from `third` instead.
        """
        move = second - first
        bend = third - 2 * second + first
        length = np.clip(np.linalg.norm(move) / (np.linalg.norm(bend) + 1e-300), 1, LONGEST_LEAP)
        extrapolated = first + 2 * length * move + length**2 * bend
        landed = self.step(extrapolated)
        if landed.objective <= objective:
            return extrapolated, landed
        return third, self.step(third)

    def starts(
        self, k: int, count: int, rng: np.random.Generator, tolerance: float = TOLERANCE
    ) -> list[Settled]:
        """Return `count` runs with `k` centres, each from a k-means++ start, best first."""
        runs = []
        for seed in rng.integers(2**31, size=count).tolist():
            centres, _ = kmeans_plusplus(self.X, k, random_state=seed)
            runs.append(self.settle(centres, tolerance))
        return sorted(runs, key=lambda run: run.objective)

    def classes_of(self, centres: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Match the centres one to one with the classes, so that the most rows are right.

        Return each centre's class, and the class of each row's nearest centre.
        """
        k = len(centres)
        nearest = self.memberships(centres).argmax(axis=1)
        centres_by_classes = np.bincount(nearest * k + y, minlength=k * k).reshape(k, k)
        _, owners = linear_sum_assignment(centres_by_classes, maximize=True)
        return owners, owners[nearest]
