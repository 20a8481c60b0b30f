"""Fitting one clusterer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from workbench.analyses.cluster.partition import NOISE, Partition
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice, note
from workbench.engine import StopFlag
from workbench.errors import Refusal, exit_refused
from workbench.evaluation.outputs import checked_labels, checked_probabilities
from workbench.evaluation.preparation import Preparer
from workbench.registry import Clusterer, Configured, Context
from workbench.wording import count


@dataclass(frozen=True, eq=False)
class Clustering:
    """A fitted clusterer, and what it made of the rows."""

    partition: Partition
    space: np.ndarray
    """The rows as the clusterer saw them."""
    estimator: Any
    context: Context
    notices: tuple[Notice, ...] = ()


def blind_preparer(matrix: Matrix, seed: int, stop: StopFlag) -> Preparer:
    """Return a preparer of all rows that has neither the outcome nor the groups, so that no step can use them."""
    unlabelled = replace(matrix, y=np.zeros(len(matrix), np.intp), classes=("",), groups=None, positive=None)
    return Preparer(unlabelled, matrix.X[:0], seed, stop)


def prepared_for(model: Configured, preparer: Preparer) -> Matrix:
    """Return the rows after the model's steps, in the form that its plugin takes."""
    return preparer.suited(preparer.after(model.steps), model.plugin.takes).train


@exit_refused()
def find_clusters(matrix: Matrix, model: Configured, seed: int, stop: StopFlag) -> Clustering:
    """Fit the clusterer. If it takes only so many rows, each of the others joins its nearest among those."""
    plugin = model.plugin
    assert isinstance(plugin, Clusterer)
    preparer = blind_preparer(matrix, seed, stop)
    table = prepared_for(model, preparer)
    wanted = model.settings.get(plugin.count or "", 1)
    if wanted > len(table):
        raise Refusal(f"{count(len(table), 'row')} cannot make {wanted:,} clusters.")

    sample = _sample(table, plugin.most_rows, seed)
    context = preparer.context(sample)
    estimator = model.make(context)
    answer = estimator.fit_predict(sample.X, **preparer.fit_arguments(plugin.takes, sample))
    labels = checked_labels(answer, len(sample), np.arange(NOISE, len(sample) + 1), "fit_predict")

    notices = []
    if sample is not table:
        labels = labels[pairwise_distances_argmin(table.X, sample.X)]
        notices.append(
            note(
                f"it ran on a random sample of {len(sample):,} rows. Each other row joined its nearest in that."
            )
        )
    partition = Partition.by_size(labels, _memberships(estimator, table.X, labels))
    return Clustering(partition, table.X, estimator, context, tuple(notices))


def _sample(table: Matrix, most_rows: int | None, seed: int) -> Matrix:
    """Return the table itself if it is small enough, and otherwise some of its rows, in their order."""
    if not most_rows or len(table) <= most_rows:
        return table
    shuffled = np.random.default_rng(seed).permutation(len(table))
    return table.take(np.sort(shuffled[:most_rows]))


def _memberships(estimator: Any, X: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
    if not hasattr(estimator, "predict_proba"):
        return None
    answer = estimator.predict_proba(X)
    # A cluster may be no row's likeliest, so there may be more columns than the labels show.
    columns = np.shape(answer)[1] if np.ndim(answer) == 2 else 0
    cluster_count = max(columns, int(labels.max()) + 1)
    return checked_probabilities(answer, (len(X), cluster_count))
