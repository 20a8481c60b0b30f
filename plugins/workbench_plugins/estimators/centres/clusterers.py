"""Fuzzy c-means, TLBO-KM and TLBO-FCM as scikit-learn clusterers."""

from typing import Any, Self

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine import StopFlag
from workbench_plugins.estimators.centres.fuzziness import AUTO, chosen_fuzziness
from workbench_plugins.estimators.centres.optimiser import tlbo
from workbench_plugins.estimators.centres.space import Settled, Space
from workbench_plugins.estimators.centres.steps import HARD

SMALL_TABLE = 5_000
RUNS_PER_LEARNER = 4
"""On a small table there is time to pick the learners from so many times as many runs."""


class CentreClusterer(ClusterMixin, BaseEstimator):
    """A clusterer that puts each row with its nearest centre. A subclass finds the centres in `_search`.

    Attributes:
        fuzziness_: The fuzziness that was used. For "auto" it is 2, or lower if the centres would coincide.
        cluster_centers_: The centres, as clusters × columns.
        labels_: Each training row's cluster.
        objective_: Σ uᵐ d² at the centres, which for a fuzziness of 1 is the sum of squares of k-means.
        n_iter_: The number of steps in the run that gave the centres.
    """

    n_clusters: int
    fuzziness: float | str
    random_state: Any

    def fit(self, X: Any, y: Any = None, stop: StopFlag | None = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        self.fuzziness_ = chosen_fuzziness(self.fuzziness, X, self.n_clusters, stop)
        space = Space(X, self.fuzziness_, stop)
        settled = self._search(space, np.random.default_rng(self.random_state))
        self.objective_ = settled.objective
        self.cluster_centers_ = settled.centres
        self.n_iter_ = settled.iterations
        self.labels_ = space.memberships(self.cluster_centers_).argmax(axis=1)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._memberships(X).argmax(axis=1)

    @available_if(lambda self: self.fuzziness != HARD)
    def predict_proba(self, X: Any) -> np.ndarray:
        return self._memberships(X)

    def _memberships(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return Space(X, self.fuzziness_).memberships(self.cluster_centers_)

    def _search(self, space: Space, rng: np.random.Generator) -> Settled:
        raise NotImplementedError


class FuzzyCMeans(CentreClusterer):
    """Fuzzy c-means, which shares each row among all clusters.

    It minimises Σ uᵐ d², where u is a row's membership of a cluster and d is its distance to that cluster's
    centre. The memberships u ∝ d^(−2/(m−1)) and the centres Σ uᵐ x / Σ uᵐ are updated in turn. Slow runs are
    extrapolated, which now and then finds another optimum.

    Args:
        n_clusters: The number of clusters.
        fuzziness: m, above 1. "auto" is 2, or lower if the centres would coincide.
        tolerance: A run ends once no membership changes by more.
        starts: The number of runs to keep the best of.
        init: Centres for a single run, which is then never extrapolated.
        random_state: The seed of the starts.

    References:
        Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms, Plenum.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        fuzziness: float | str = AUTO,
        tolerance: float = 2e-5,
        starts: int = 1,
        init: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.tolerance = tolerance
        self.starts = starts
        self.init = init
        self.random_state = random_state

    def _search(self, space: Space, rng: np.random.Generator) -> Settled:
        if self.init is not None:
            return space.settle(np.asarray(self.init), self.tolerance, leaps=False)
        return space.starts(self.n_clusters, self.starts, rng, self.tolerance)[0]


class TlboClusterer(CentreClusterer):
    """TLBO-KM and TLBO-FCM, in which several runs of k-means or fuzzy c-means learn from one another.

    A learner is a set of centres, and its cost is Σ uᵐ d², as in `FuzzyCMeans`. The learners start as the best
    runs of the base algorithm, and each move is polished by two of its steps, so the result is never worse than
    the best of those runs. `history_` holds the lowest cost at the start and after each generation.

    Args:
        n_clusters: The number of clusters.
        fuzziness: m. 1 builds on k-means, and a higher value or "auto" on fuzzy c-means.
        learners: The number of sets of centres.
        generations: The number of rounds of teaching and learning.
        teaching_factor: TF in `tlbo`. With `None`, it is 1 or 2 at random.
        random_state: The seed of the starts and the moves.

    References:
        Dubey, Gupta and Jain (2022), Computers, Materials & Continua 70(3), whose procedure needs the classes.
        This form without them is ours.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        fuzziness: float | str = HARD,
        learners: int = 10,
        generations: int = 20,
        teaching_factor: int | None = 1,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.learners = learners
        self.generations = generations
        self.teaching_factor = teaching_factor
        self.random_state = random_state

    def _search(self, space: Space, rng: np.random.Generator) -> Settled:
        def objectives(learners: np.ndarray) -> np.ndarray:
            return np.array([space.step(centres).objective for centres in learners])

        def stepped(learners: np.ndarray) -> np.ndarray:
            return np.array([space.step(centres).next_centres for centres in learners])

        optimised = tlbo(
            objectives,
            population=self._first_learners(space, rng),
            bounds=(space.X.min(axis=0), space.X.max(axis=0)),
            generations=self.generations,
            rng=rng,
            teaching_factor=self.teaching_factor,
            polish=lambda learners: stepped(stepped(learners)),
        )
        settled = space.settle(optimised.best, tolerance=1e-8, most=2000)
        self.history_ = np.append(optimised.history[:-1], settled.objective)
        return settled

    def _first_learners(self, space: Space, rng: np.random.Generator) -> np.ndarray:
        """Return the centres of the best runs, each in the order that matches the very best run's.

        Moves subtract one learner from another, which makes sense only if their centres correspond.
        """
        run_count = self.learners
        if len(space.X) <= SMALL_TABLE:
            run_count *= RUNS_PER_LEARNER
        runs = space.starts(self.n_clusters, run_count, rng)
        learners = []
        for run in runs[: self.learners]:
            _, order = linear_sum_assignment(cdist(runs[0].centres, run.centres))
            learners.append(run.centres[order])
        return np.array(learners)
