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
    """Each row's cluster, numbered from the largest down; or `NOISE`."""
    memberships: np.ndarray | None = None

    @classmethod
    def by_size(cls, labels: np.ndarray, memberships: np.ndarray | None) -> "Partition":
        sizes = np.bincount(
            labels[labels != NOISE], minlength=0 if memberships is None else memberships.shape[1]
        )
        order = np.argsort(-sizes, kind="stable")
        return cls(
            np.append(np.argsort(order), NOISE)[labels],
            None if memberships is None else memberships[:, order],
        )

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labels != NOISE])

    def internal_scores(self, X: np.ndarray) -> dict[str, float]:
        """Rows that are noise take no part."""
        rows, scores = (
            np.flatnonzero(self.labels != NOISE),
            dict.fromkeys(("silhouette", "davies_bouldin"), np.nan),
        )
        sample = np.random.default_rng(0).permutation(rows)[:SILHOUETTE_ROWS]
        if 1 < len(np.unique(self.labels[sample])) < len(sample):
            scores["silhouette"] = float(metrics.silhouette_score(X[sample], self.labels[sample]))
            scores["davies_bouldin"] = float(metrics.davies_bouldin_score(X[rows], self.labels[rows]))
        fuzzy = np.nan if self.memberships is None else float(np.square(self.memberships).sum() / len(X))
        return scores | {"partition_coefficient": fuzzy}


@dataclass(frozen=True, eq=False)
class Matching:
    """Classes to clusters: each class gets the one cluster that makes the most rows right in all."""

    partition: Partition
    y: np.ndarray
    classes: int

    @cached_property
    def counts(self) -> np.ndarray:
        """A row for each class, and a column for each cluster and then for noise."""
        columns, known = len(self.partition.sizes) + 1, self.y >= 0
        cells = self.y[known] * columns + self.partition.labels[known] % columns
        return np.bincount(cells, minlength=self.classes * columns).reshape(self.classes, columns)

    @cached_property
    def class_of(self) -> np.ndarray:
        """The class of each column of `counts`; `classes` where it has none."""
        present, matched = (
            np.flatnonzero(self.counts.any(axis=1)),
            np.full(self.counts.shape[1], self.classes),
        )
        rows, clusters = linear_sum_assignment(self.counts[present, :-1], maximize=True)
        matched[clusters] = present[rows]
        return matched

    @cached_property
    def confusion(self) -> np.ndarray:
        """It has one more row and column than there are classes, for the rows of unmatched clusters."""
        known = self.y >= 0
        return confusion_matrix(self.y[known], self.class_of[self.partition.labels[known]], self.classes + 1)

    def scores(self, positive: int | None) -> dict[str, float]:
        overall, known = overall_scores(self.confusion, positive), self.y >= 0
        pair = self.y[known], self.partition.labels[known]
        return {
            "accuracy": float(overall["accuracy"]),
            "ppv": float(overall["ppv"]),
            "ari": float(metrics.adjusted_rand_score(*pair)),
            "nmi": float(metrics.normalized_mutual_info_score(*pair)),
        }
