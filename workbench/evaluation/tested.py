"""Which rows a run predicts, and what their true classes are."""

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.matrix import to_matrix
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.folds import Split
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.scores import Tested


def tested_folds(cohort: Cohort, splits: list[Split], validation: Validation) -> Tested:
    rows, sizes = np.concatenate([split.test for split in splits]), [len(split.test) for split in splits]
    return Tested(
        cohort.rows[rows],
        np.repeat(np.arange(len(splits)), sizes),
        np.repeat([split.repeat for split in splits], sizes),
        cohort.matrix.y[rows],
        None if cohort.matrix.groups is None else cohort.matrix.groups[rows],
        ranked=validation.method is not Method.LEAVE_ONE_OUT and max(sizes) > 1,
        weights=None if cohort.weights is None else _unless_ones(cohort.weights[rows]),
    )


def tested_new(test: Dataset) -> Tested:
    zeros = np.zeros(len(test), np.intp)
    matrix = to_matrix(test, [])
    weights = None if matrix.weights is None else _unless_ones(matrix.weights)
    return Tested(np.arange(len(test)), zeros, zeros, matrix.y, matrix.groups, weights=weights)


def _unless_ones(weights: np.ndarray) -> np.ndarray | None:
    """Return the weights, or `None` if all are 1, as in a test file that lacks the training table's weights."""
    return None if (weights == 1).all() else weights
