"""One model's predictions beside the truth. Every score is derived from these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from workbench.evaluation.tested import TestedRows

Prediction: TypeAlias = Any
"""A named tuple of arrays, each with an entry for every row. Each kind of outcome declares its own."""


@dataclass(frozen=True, eq=False)
class Scores:
    tested: TestedRows
    prediction: Prediction

    def among(self, chosen: np.ndarray) -> Self:
        """Return the scores of just the chosen entries."""
        return replace(self, tested=replace(self.tested, chosen=chosen))


def joined_predictions(predictions: Sequence[Prediction]) -> Prediction:
    """Return the predictions for several parts as one, in their order."""
    return predictions[0]._make(map(np.concatenate, zip(*predictions, strict=True)))


def prediction_for(prediction: Prediction, rows: slice) -> Prediction:
    return prediction._make(array[rows] for array in prediction)
