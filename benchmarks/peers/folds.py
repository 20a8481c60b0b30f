"""Peers get our folds. With their own they would be tested on copies of training rows, and score too well."""

import numpy as np

from workbench.api import Dataset, Validation
from workbench.outcomes.kinds import cohort_of


def fold_numbers(data: Dataset) -> np.ndarray:
    """Return the fold in which each row is tested by default."""
    cohort = cohort_of(data)
    numbers = np.zeros(len(data), int)
    for number, split in enumerate(Validation().splits(cohort.matrix, seed=1)[0]):
        numbers[cohort.rows[split.test]] = number
    return numbers
