"""The TLBO-KM and TLBO-FCM classifiers."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine import StopFlag
from workbench_plugins.estimators.centres.fuzziness import AUTO, chosen_fuzziness
from workbench_plugins.estimators.centres.optimiser import tlbo
from workbench_plugins.estimators.centres.space import Space
from workbench_plugins.estimators.centres.steps import HARD, TINY, relative_distances

MOST_ROWS = 3_000
"""TLBO values thousands of learners, so on a larger table it does that on a sample of each class."""
SCATTER = 0.25
"""How far the learners start from the clusters' centres, as a share of each column's range."""


class TlboClassifier(ClassifierMixin, BaseEstimator):
    """TLBO-KM and TLBO-FCM as classifiers: each centre belongs to a class. Columns must run from 0 to 1.

    The rows are clustered into as many clusters as classes. Each class gets its matching centre, and another at
    the mean of its rows that fell elsewhere. TLBO then moves the centres to minimise the class-balanced mean of
    a / (a + b), where a and b are a row's squared distances to the nearest centre of its own and of another class.

    Args:
        fuzziness: 1 builds on k-means, and a higher value on fuzzy c-means. "auto" is 2, or lower if the
            clusters' centres would coincide.
        learners: The number of sets of centres that learn from one another.
        generations: The number of rounds of teaching and learning.
        teaching_factor: TF in `tlbo`. With `None`, it is 1 or 2 at random.
        random_state: The seed of the starts and the moves.

    Attributes:
        centres_: The centres, as centres × columns.
        owners_: Each centre's class, as a position in `classes_`.
        history_: The lowest cost at the start and after each generation.

    References:
        Dubey, Gupta and Jain (2022), Computers, Materials & Continua 70(3), which gives no way to classify a new
        row. The added centres and the cost are ours.
    """

    def __init__(
        self,
        fuzziness: float | str = HARD,
        learners: int = 30,
        generations: int = 50,
        teaching_factor: int | None = 1,
        random_state: Any = None,
    ) -> None:
        self.fuzziness = fuzziness
        self.learners = learners
        self.generations = generations
        self.teaching_factor = teaching_factor
        self.random_state = random_state

    def fit(self, X: Any, y: Any, stop: StopFlag | None = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        rng = np.random.default_rng(self.random_state)
        classes = len(self.classes_)
        if len(y) > MOST_ROWS:
            rows = _sample_of_each_class(y, classes, rng)
            X = X[rows]
            y = y[rows]

        self.fuzziness_ = chosen_fuzziness(self.fuzziness, X, classes, stop)
        space = Space(X, self.fuzziness_, stop)
        start, self.owners_ = _first_centres(space, y, classes, rng)

        bounds = (X.min(axis=0), X.max(axis=0))
        offsets = rng.normal(0, SCATTER, (self.learners, *start.shape)) * np.ptp(X, axis=0)
        population = np.clip(start + offsets, *bounds)
        population[0] = start  # so that the result is never worse than the start
        balancing_weights = 1 / np.bincount(y)[y] / classes

        def costs(learners: np.ndarray) -> np.ndarray:
            return relative_distances(space.columns, y, balancing_weights, learners, self.owners_)

        optimised = tlbo(
            costs, population, bounds, self.generations, rng, teaching_factor=self.teaching_factor, stop=stop
        )
        self.centres_ = optimised.best
        self.history_ = optimised.history
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return scores that sum to 1 for each row. They rank the rows, but are no risks.

        With k-means a class scores 1 / d², for its nearest centre. Otherwise it scores the sum of the row's
        memberships of its centres.
        """
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        owns_centre = self.owners_ == np.arange(len(self.classes_))[:, None]  # classes × centres
        if self.fuzziness != HARD:
            fuzziness = self.fuzziness_ if self.fuzziness == AUTO else float(self.fuzziness)
            return Space(X, fuzziness).memberships(self.centres_) @ owns_centre.T
        distances = cdist(X, self.centres_, "sqeuclidean") + TINY
        nearness = np.column_stack([1 / distances[:, owned].min(axis=1) for owned in owns_centre])
        return nearness / nearness.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _sample_of_each_class(y: np.ndarray, classes: int, rng: np.random.Generator) -> np.ndarray:
    """Return random rows, with no class taking more than its equal part of `MOST_ROWS`."""
    most_per_class = MOST_ROWS // classes + 1
    shuffled = [rng.permutation(np.flatnonzero(y == label)) for label in range(classes)]
    return np.concatenate([rows[:most_per_class] for rows in shuffled])


def _first_centres(
    space: Space, y: np.ndarray, classes: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres that TLBO starts from, and the class of each."""
    cluster_centres = space.starts(classes, count=3, rng=rng, tolerance=1e-3)[0].centres
    owners, matched = space.classes_of(cluster_centres, y)
    is_stray = matched != y
    classes_with_strays = np.unique(y[is_stray])
    stray_centres = [space.X[is_stray & (y == label)].mean(axis=0) for label in classes_with_strays]
    centres = np.vstack([cluster_centres, *stray_centres])
    return centres, np.append(owners, classes_with_strays).astype(np.int64)
