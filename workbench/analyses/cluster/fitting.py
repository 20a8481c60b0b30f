"""Fitting one clusterer, as a task for an engine."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from workbench.analyses.cluster.partition import NOISE, Partition
from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.errors import Refusal, exit_refused
from workbench.evaluation.outputs import checked_labels, checked_probabilities
from workbench.evaluation.preparation import Preparer
from workbench.registry import Clusterer, Configured, Context
from workbench.wording import count


@dataclass(frozen=True, eq=False)
class Clustering:
    partition: Partition
    space: np.ndarray
    """The rows as the clusterer saw them."""
    estimator: Any
    context: Context
    notices: tuple[str, ...] = ()


def unlabelled(matrix: Matrix) -> Matrix:
    """Without the class and the groups, so that nothing can use them."""
    return replace(matrix, y=np.zeros(len(matrix), np.intp), classes=("",), groups=None, positive=None)


@exit_refused()
def find_clusters(matrix: Matrix, model: Configured, seed: int, stop: StopFlag) -> Clustering:
    plugin, fold = model.plugin, Preparer(unlabelled(matrix), matrix.X[:0], seed, stop)
    assert isinstance(plugin, Clusterer)
    table = fitted_on = fold.suited(fold.after(model.steps), plugin.takes).train
    if (wanted := model.settings.get(plugin.count or "", 1)) > len(table):
        raise Refusal(f"{count(len(table), 'row')} cannot make {wanted:,} clusters.")
    notices: tuple[str, ...] = ()
    if plugin.most_rows and len(table) > plugin.most_rows:
        fitted_on = table.take(
            np.sort(np.random.default_rng(seed).permutation(len(table))[: plugin.most_rows])
        )
        notices = (
            f"it ran on a random sample of {plugin.most_rows:,} rows. Each other row joined its nearest in that.",
        )

    context = fold.context(fitted_on)
    estimator = model.make(context)
    answer = estimator.fit_predict(fitted_on.X, **fold.fit_arguments(plugin.takes, fitted_on))
    labels = checked_labels(answer, len(fitted_on), np.arange(NOISE, len(fitted_on) + 1), "fit_predict")
    if fitted_on is not table:
        labels = labels[pairwise_distances_argmin(table.X, fitted_on.X)]
    memberships = None
    if hasattr(estimator, "predict_proba"):
        answer = estimator.predict_proba(table.X)
        # A cluster may be no row's likeliest, so there may be more columns than the labels show.
        columns = np.shape(answer)[1] if np.ndim(answer) == 2 else 0
        memberships = checked_probabilities(answer, (len(table), max(columns, int(labels.max()) + 1)))
    return Clustering(Partition.by_size(labels, memberships), table.X, estimator, context, notices)
