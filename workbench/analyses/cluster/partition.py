"""How good a division of rows into clusters is, by itself and against known classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from workbench.outcomes.classes.confusion import confusion_matrix, overall_scores

NOISE = -1
SILHOUETTE_ROWS = 5_000
"""The silhouette compares every pair of rows, so a larger table is sampled."""


@dataclass(frozen=True, eq=False)
class Partition:
    labels: np.ndarray
    """Each row's cluster, or `NOISE`. The clusters are numbered from the largest down."""
    memberships: np.ndarray | None = None
    """How much each row belongs to each cluster, if the clusterer tells."""

    @classmethod
    def by_size(cls, labels: np.ndarray, memberships: np.ndarray | None) -> "Partition":
        """Return a clusterer's answer with its clusters renumbered, so that the largest is 0."""
        fewest_clusters = 0 if memberships is None else memberships.shape[1]
        sizes = np.bincount(labels[labels != NOISE], minlength=fewest_clusters)
        largest_first = np.argsort(-sizes, kind="stable")
        new_numbers = np.append(np.argsort(largest_first), NOISE)  # `NOISE` picks the last entry
        if memberships is not None:
            memberships = memberships[:, largest_first]
        return cls(new_numbers[labels], memberships)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of rows in each cluster."""
        return np.bincount(self.labels[self.labels != NOISE])

    @property
    def has_noise(self) -> bool:
        return bool((self.labels == NOISE).any())

    def internal_scores(self, X: np.ndarray) -> dict[str, float]:
        """Return the scores that need no classes. Rows that are noise take no part.

        The silhouette and the Davies-Bouldin index are scikit-learn's. The partition coefficient is Σ u² / n, over
        the memberships u of n rows.
        """
        scores = dict.fromkeys(("silhouette", "davies_bouldin", "partition_coefficient"), np.nan)
        clustered = np.flatnonzero(self.labels != NOISE)
        sample = np.random.default_rng(0).permutation(clustered)[:SILHOUETTE_ROWS]
        if 1 < len(np.unique(self.labels[sample])) < len(sample):
            scores["silhouette"] = float(metrics.silhouette_score(X[sample], self.labels[sample]))
            scores["davies_bouldin"] = float(
                metrics.davies_bouldin_score(X[clustered], self.labels[clustered])
            )
        if self.memberships is not None:
            scores["partition_coefficient"] = float(np.square(self.memberships).sum() / len(X))
        return scores


@dataclass(frozen=True, eq=False)
class Matching:
    """The one-to-one pairing of classes with clusters that puts the most rows in their class's cluster."""

    partition: Partition
    y: np.ndarray
    """Each row's class, or -1 if that is not known."""
    class_count: int

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows of each class (down) in each cluster (across). The last column is that of noise."""
        counts = np.zeros((self.class_count, len(self.partition.sizes) + 1), np.intp)
        np.add.at(counts, self._known_classes_and_clusters, 1)
        return counts

    @cached_property
    def class_of(self) -> np.ndarray:
        """The class of each column of `counts`. It is `class_count` for a column that got none."""
        present = np.flatnonzero(self.counts.any(axis=1))
        classes, clusters = linear_sum_assignment(self.counts[present, :NOISE], maximize=True)
        class_of = np.full(self.counts.shape[1], self.class_count)
        class_of[clusters] = present[classes]
        return class_of

    @property
    def confusion(self) -> np.ndarray:
        """The actual classes (down) against the matched ones. A last column has any rows of unmatched clusters."""
        of_classes = self._square_confusion[:-1]
        has_unmatched_rows = of_classes[:, -1].any()
        return of_classes if has_unmatched_rows else of_classes[:, :-1]

    def scores(self, positive: int | None) -> dict[str, float]:
        """Return how well the clusters agree with the classes. Rows of an unmatched cluster count as errors."""
        overall = overall_scores(self._square_confusion, positive)
        classes, clusters = self._known_classes_and_clusters
        return {
            "accuracy": float(overall["accuracy"]),
            "ppv": float(overall["ppv"]),
            "ari": float(metrics.adjusted_rand_score(classes, clusters)),
            "nmi": float(metrics.normalized_mutual_info_score(classes, clusters)),
        }

    @cached_property
    def _known_classes_and_clusters(self) -> tuple[np.ndarray, np.ndarray]:
        is_known = self.y >= 0
        return self.y[is_known], self.partition.labels[is_known]

    @cached_property
    def _square_confusion(self) -> np.ndarray:
        """The confusion matrix in which "unmatched" is one more class."""
        classes, clusters = self._known_classes_and_clusters
        return confusion_matrix(classes, self.class_of[clusters], self.class_count + 1)
