"""Permutation importance: how much worse a model does on held-out rows once an input is shuffled among them."""

import numpy as np

from workbench.data.matrix import Matrix, is_known
from workbench.engine import StopFlag
from workbench.evaluation.model import Model
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.scores import prediction_for

MOST_ROWS = 2_000
SHUFFLES = 5
CELLS_AT_ONCE = 2_000_000


def permutation_drops(outcome: Outcome, model: Model, test: Matrix, seed: int, stop: StopFlag) -> np.ndarray:
    """Return each input's mean drop in the outcome's `importance_metric`, or NaN if these rows have none."""
    rng = np.random.default_rng(seed)
    counts = is_known(test.y)
    if test.weights is not None:
        counts &= test.weights > 0
    test = test.take(rng.permutation(np.flatnonzero(counts))[:MOST_ROWS])
    rows, columns = test.X.shape
    score = outcome.importance_scorer(model, test)
    if score is None:
        return np.full(columns, np.nan)

    # A shuffled value is drawn as its row counts, or light rows would lend their values too often.
    chances = None if test.weights is None else test.weights / test.weights.sum()

    def shuffled(values: np.ndarray) -> np.ndarray:
        return rng.permutation(values) if chances is None else rng.choice(values, len(values), p=chances)

    # Many shuffled copies go to the model at once, since a call costs more than a few rows do.
    shuffled_columns = np.repeat(np.arange(columns), SHUFFLES)
    at_once = max(CELLS_AT_ONCE // test.X.size, 1)
    shuffled_scores: list[float] = []
    for start in range(0, len(shuffled_columns), at_once):
        stop.check()
        batch = shuffled_columns[start : start + at_once]
        copies = np.tile(test.X, (len(batch), 1, 1))
        for copy, column in zip(copies, batch, strict=True):
            copy[:, column] = shuffled(copy[:, column])
        prediction = model.predict(copies.reshape(-1, columns))
        for first_row in range(0, len(batch) * rows, rows):
            shuffled_scores.append(score(prediction_for(prediction, slice(first_row, first_row + rows))))
    return score(model.predict(test.X)) - np.reshape(shuffled_scores, (columns, SHUFFLES)).mean(axis=1)
