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
    """Classifies by centres, each of which belongs to a class. It expects columns scaled to [0, 1].

    The rows are clustered into as many clusters as classes, by k-means (`fuzziness` 1) or fuzzy c-means. Each
    class gets its matching centre, and another at the mean of its rows that fell elsewhere. TLBO then moves the
    centres to minimise the class-balanced mean of a / (a + b), where a and b are a row's squared distances to
    the nearest centre of its own and of another class. A `fuzziness` of "auto" is 2, or lower if the clusters'
    centres would coincide.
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
        rng, classes = np.random.default_rng(self.random_state), len(self.classes_)
        if len(y) > MOST_ROWS:
            rows = np.concatenate(
                [
                    rng.permutation(np.flatnonzero(y == own))[: MOST_ROWS // classes + 1]
                    for own in range(classes)
                ]
            )
            X, y = X[rows], y[rows]

        self.fuzziness_ = chosen_fuzziness(self.fuzziness, X, classes, stop)
        space = Space(X, self.fuzziness_, stop)
        centres = space.starts(classes, 3, rng, tolerance=1e-3)[0].centres
        owners, matched = space.classes_of(centres, y)
        strays = np.unique(y[matched != y])
        start = np.vstack([centres, *(X[(y == own) & (matched != y)].mean(axis=0) for own in strays)])
        self.owners_ = np.append(owners, strays).astype(np.int64)

        bounds, weights = (X.min(axis=0), X.max(axis=0)), 1 / np.bincount(y)[y] / classes
        learners = np.clip(
            start + rng.normal(0, SCATTER, (self.learners, *start.shape)) * np.ptp(X, axis=0), *bounds
        )
        learners[0] = start
        _, self.centres_, self.history_ = tlbo(
            lambda learners: relative_distances(space.columns, y, weights, learners, self.owners_),
            learners,
            bounds,
            self.generations,
            rng,
            teaching_factor=self.teaching_factor,
            stop=stop,
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """With k-means, the nearness of each class's nearest centre; else the memberships, summed by class."""
        check_is_fitted(self)
        X, owned = (
            validate_data(self, X, dtype=np.float64, reset=False),
            self.owners_ == np.arange(len(self.classes_))[:, None],
        )
        if self.fuzziness != HARD:
            fuzziness = self.fuzziness_ if self.fuzziness == AUTO else float(self.fuzziness)
            return Space(X, fuzziness).memberships(self.centres_) @ owned.T
        distances = cdist(X, self.centres_, "sqeuclidean") + TINY
        nearness = np.column_stack([1 / distances[:, own].min(axis=1) for own in owned])
        return nearness / nearness.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
