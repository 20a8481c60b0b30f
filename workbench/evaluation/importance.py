"""Permutation importance: how much worse a model ranks held-out rows once an input is shuffled among them."""

from statistics import fmean

import numpy as np

from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.evaluation.model import Model
from workbench.outcomes.classes.curves import auc

MOST_ROWS = 2_000
SHUFFLES = 5
CELLS_AT_ONCE = 2_000_000


def permutation_drops(model: Model, test: Matrix, seed: int, stop: StopFlag) -> np.ndarray:
    """Each input's drop in AUC, averaged over classes and shuffles. NaN unless the rows have two classes."""
    rng = np.random.default_rng(seed)
    counts = test.y >= 0
    if test.weights is not None:
        counts &= test.weights > 0
    test = test.take(rng.permutation(np.flatnonzero(counts))[:MOST_ROWS])
    (rows, columns), labels = test.X.shape, np.unique(test.y)
    if len(labels) < 2:
        return np.full(columns, np.nan)

    def area(risks: np.ndarray) -> float:
        return fmean(auc(test.y == label, risks[:, label], test.weights) for label in labels)

    # A shuffled value is drawn as its row counts, or light rows would lend their values too often.
    chances = None if test.weights is None else test.weights / test.weights.sum()

    def shuffled_values(values: np.ndarray) -> np.ndarray:
        return rng.permutation(values) if chances is None else rng.choice(values, len(values), p=chances)

    # Many shuffled copies go to the model at once, since a call costs more than a few rows do.
    plan = np.repeat(np.arange(columns), SHUFFLES)
    areas: list[float] = []
    at_once = max(CELLS_AT_ONCE // test.X.size, 1)
    for start in range(0, len(plan), at_once):
        stop.check()
        copies = np.tile(test.X, (len(shuffled := plan[start : start + at_once]), 1, 1))
        for copy, column in zip(copies, shuffled, strict=True):
            copy[:, column] = shuffled_values(copy[:, column])
        risks = model.predict(copies.reshape(-1, columns)).probabilities
        areas += map(area, risks.reshape(len(copies), rows, -1))
    return area(model.predict(test.X).probabilities) - np.reshape(areas, (columns, SHUFFLES)).mean(axis=1)
