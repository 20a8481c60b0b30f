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


class CentreClusterer(ClusterMixin, BaseEstimator):
    """Sets `fuzziness_`, `cluster_centers_`, `labels_` and `objective_`, and leaves the search to `_search`.

    A `fuzziness` of "auto" is 2, or lower if the centres would coincide.
    """

    n_clusters: int
    fuzziness: float | str
    random_state: Any

    def fit(self, X: Any, y: Any = None, stop: StopFlag | None = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        self.fuzziness_ = chosen_fuzziness(self.fuzziness, X, self.n_clusters, stop)
        space = Space(X, self.fuzziness_, stop)
        self.objective_, self.cluster_centers_, self.n_iter_ = self._search(
            space, np.random.default_rng(self.random_state)
        )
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
    """Bezdek's fuzzy c-means: minimises Σ uᵐ d² over the memberships u, where m is the `fuzziness`.

    It keeps the best of `starts` runs, or runs once from the centres `init`. A run ends when no membership
    changes by more than `tolerance`. Slow runs are extrapolated, which now and then finds another optimum; a run
    from `init` takes Bezdek's steps only.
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
    """TLBO over sets of centres: TLBO-KM with a `fuzziness` of 1, and TLBO-FCM above that.

    The learners start as the best runs of the base algorithm, and each move is polished by two of its steps.
    So the result is never worse than the best of those runs. `history_` holds the objective by generation.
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
        runs = space.starts(self.n_clusters, self.learners * (4 if len(space.X) <= SMALL_TABLE else 1), rng)
        # Moves subtract one learner from another, which makes sense only if their centres correspond.
        seeds = [
            run.centres[linear_sum_assignment(cdist(runs[0].centres, run.centres))[1]]
            for run in runs[: self.learners]
        ]
        outcome = tlbo(
            lambda learners: np.array([space.step(centres)[0] for centres in learners]),
            np.array(seeds),
            (space.X.min(axis=0), space.X.max(axis=0)),
            self.generations,
            rng,
            teaching_factor=self.teaching_factor,
            polish=lambda learners: np.array([space.step(space.step(centres)[1])[1] for centres in learners]),
        )
        settled = space.settle(outcome.best, tolerance=1e-8, most=2000)
        self.history_ = np.append(outcome.history[:-1], settled.objective)
        return settled
